#include "fabric/border.hpp"

#include <span>
#include <utility>

#include "weft/link/sockets.hpp"

namespace weft {
namespace {

using Phase = LinkProtocol::Phase;

/// It comes before each call's payload.
struct Label {
  std::uint32_t link : 30;  // among those between the two ranks
  std::uint32_t phase : 2;
};

template <class Plain>
void append(Parcel& parcel, const Plain& value) {
  parcel.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class Plain>
Plain take_from(std::string_view& parcel) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  Plain value;
  parcel.remove_prefix(parcel.copy(reinterpret_cast<char*>(&value), sizeof value));
  return value;
}

constexpr std::int32_t kNoBody = -1;

/// A transmission, but for its body, whose bytes follow.
struct Crossing {
  Header header;
  Journey journey;
  Time head;
  Time tail;
  Rate rate;
  Frame frame;
  int error_bit;
  std::int32_t body_bytes;
  Transmission::Fate fate;
  bool bad;
};

void append(Parcel& parcel, const Transmission& transmission) {
  const auto& [packet, head, tail, rate, frame, error_bit, fate] = transmission;
  const auto& [header, journey, bad, body] = packet;
  append(parcel, Crossing{header, journey, head, tail, rate, frame, error_bit,
                          body ? static_cast<std::int32_t>(body->size()) : kNoBody, fate, bad});
  if (body) parcel.append(reinterpret_cast<const char*>(body->data()), body->size());
}

Transmission take_transmission(std::string_view& parcel) {
  const auto [header, journey, head, tail, rate, frame, error_bit, body_bytes, fate, bad] =
      take_from<Crossing>(parcel);
  Body body;
  if (body_bytes != kNoBody) {
    const auto bytes = std::as_bytes(std::span(parcel).first(body_bytes));
    body = std::make_shared<const Bytes>(bytes.begin(), bytes.end());
    parcel.remove_prefix(body_bytes);
  }
  return {{header, journey, bad, std::move(body)}, head, tail, rate, frame, error_bit, fate};
}

}  // namespace

class Border::FarEnd final : public sc_core::sc_module, public LinkEnd {
 public:
  FarEnd(const sc_core::sc_module_name& name, Border& border, int rank)
      : sc_module(name),
        LinkEnd("link"),
        border_(border),
        rank_(rank),
        link_(static_cast<std::uint32_t>(border.ends_[rank].size())) {}

 private:
  void receive(const Transmission& packet) override { keep(Phase::packet, packet, packet.head); }
  void receive(const CreditReturn& credit) override { keep(Phase::credit, credit, credit.arrival); }
  void receive_receipt(const ReceiptReturn& receipt) override {
    keep(Phase::receipt, receipt, receipt.arrival);
  }

  void keep(Phase phase, const auto& payload, Time arrival) {
    append(border_.waiting_[rank_], Label{link_, static_cast<std::uint32_t>(phase)});
    append(border_.waiting_[rank_], payload);
    border_.first_arrival_ = std::min(border_.first_arrival_, arrival);
  }

  Border& border_;
  int rank_;
  std::uint32_t link_;
};

Border::Border(int ranks) : ends_(ranks), waiting_(ranks) {}

Border::~Border() { clear(); }

void Border::clear() {
  // SystemC searches its lists from the end, so any other order takes quadratic time.
  while (!owned_.empty()) owned_.pop_back();
}

void Border::add(Port& port, int far_rank) {
  const std::string name = "border" + std::to_string(owned_.size());
  auto end = std::make_unique<FarEnd>(name.c_str(), *this, far_rank);
  end->bind(port.sockets());
  ends_[far_rank].push_back(owned_.emplace_back(std::move(end)).get());
}

std::vector<Parcel> Border::take() {
  first_arrival_ = kNever;
  std::vector<Parcel> parcels = std::exchange(waiting_, std::vector<Parcel>(waiting_.size()));
  for (std::size_t rank = 0; rank < parcels.size(); ++rank)
    waiting_[rank].reserve(parcels[rank].size() * 5 / 4);
  return parcels;
}

void Border::deliver(int rank, std::string_view parcel) {
  while (!parcel.empty()) {
    const auto label = take_from<Label>(parcel);
    FarEnd& end = *ends_[rank][label.link];
    switch (static_cast<Phase>(label.phase)) {
      case Phase::packet:
        end.send(take_transmission(parcel));
        break;
      case Phase::credit:
        end.send(take_from<CreditReturn>(parcel));
        break;
      case Phase::receipt:
        end.send(take_from<ReceiptReturn>(parcel));
        break;
    }
  }
}

}  // namespace weft
