#include "fabric/partition_boundary.hpp"

#include <span>
#include <utility>

#include "weft/link/sockets.hpp"

namespace weft {
namespace {

using Phase = LinkProtocol::Phase;

/// The header before the payload of each call that crosses.
struct Label {
  std::uint32_t link : 30;  // among those between the two processes
  std::uint32_t phase : 2;
};

template <class Plain>
void append(ProcessMessage& message, const Plain& value) {
  message.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class Plain>
Plain take_from(std::string_view& message) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  Plain value;
  message.remove_prefix(message.copy(reinterpret_cast<char*>(&value), sizeof value));
  return value;
}

constexpr std::int32_t kNoBody = -1;

/// A transmission, but for its body, whose bytes follow.
struct BoundaryRecord {
  Header header;
  PacketMetadata metadata;
  Time head;
  Time tail;
  Rate rate;
  Frame frame;
  int error_bit;
  std::int32_t body_bytes;
  Transmission::Fate fate;
  bool bad;
};

void append(ProcessMessage& message, const Transmission& transmission) {
  const auto& [packet, head, tail, rate, frame, error_bit, fate] = transmission;
  const auto& [header, metadata, bad, body] = packet;
  append(message,
         BoundaryRecord{header, metadata, head, tail, rate, frame, error_bit,
                        body ? static_cast<std::int32_t>(body->size()) : kNoBody, fate, bad});
  if (body) message.append(reinterpret_cast<const char*>(body->data()), body->size());
}

Transmission take_transmission(std::string_view& message) {
  const auto [header, metadata, head, tail, rate, frame, error_bit, body_bytes, fate, bad] =
      take_from<BoundaryRecord>(message);
  Body body;
  if (body_bytes != kNoBody) {
    const auto bytes = std::as_bytes(std::span(message).first(body_bytes));
    body = std::make_shared<const Bytes>(bytes.begin(), bytes.end());
    message.remove_prefix(body_bytes);
  }
  return {{header, metadata, bad, std::move(body)}, head, tail, rate, frame, error_bit, fate};
}

}  // namespace

/// The end of a link that stands for a device in another process.
class PartitionBoundary::FarEnd final : public sc_core::sc_module, public LinkEnd {
 public:
  FarEnd(const sc_core::sc_module_name& name, PartitionBoundary& boundary, int process)
      : sc_module(name),
        LinkEnd("link"),
        boundary_(boundary),
        process_(process),
        link_(static_cast<std::uint32_t>(boundary.ends_[process].size())) {}

 private:
  void receive(const Transmission& packet) override { keep(Phase::packet, packet, packet.head); }
  void receive(const CreditReturn& credit) override { keep(Phase::credit, credit, credit.arrival); }
  void receive_receipt(const ReceiptReturn& receipt) override {
    keep(Phase::receipt, receipt, receipt.arrival);
  }

  void keep(Phase phase, const auto& payload, Time arrival) {
    append(boundary_.waiting_[process_], Label{link_, static_cast<std::uint32_t>(phase)});
    append(boundary_.waiting_[process_], payload);
    boundary_.first_arrival_ = std::min(boundary_.first_arrival_, arrival);
  }

  PartitionBoundary& boundary_;
  int process_;
  std::uint32_t link_;
};

PartitionBoundary::PartitionBoundary(int processes) : ends_(processes), waiting_(processes) {}

PartitionBoundary::~PartitionBoundary() { clear(); }

void PartitionBoundary::clear() {
  // SystemC searches its lists from the end, so any other order takes quadratic time.
  while (!owned_.empty()) owned_.pop_back();
}

void PartitionBoundary::add(Port& port, int far_rank) {
  const std::string name = "boundary" + std::to_string(owned_.size());
  auto end = std::make_unique<FarEnd>(name.c_str(), *this, far_rank);
  end->bind(port.sockets());
  ends_[far_rank].push_back(owned_.emplace_back(std::move(end)).get());
}

std::vector<ProcessMessage> PartitionBoundary::take() {
  first_arrival_ = kNever;
  std::vector<ProcessMessage> messages =
      std::exchange(waiting_, std::vector<ProcessMessage>(waiting_.size()));
  for (std::size_t process = 0; process < messages.size(); ++process)
    waiting_[process].reserve(messages[process].size() * 5 / 4);
  return messages;
}

void PartitionBoundary::deliver(int process, std::string_view message) {
  while (!message.empty()) {
    const auto label = take_from<Label>(message);
    FarEnd& end = *ends_[process][label.link];
    switch (static_cast<Phase>(label.phase)) {
      case Phase::packet:
        end.send(take_transmission(message));
        break;
      case Phase::credit:
        end.send(take_from<CreditReturn>(message));
        break;
      case Phase::receipt:
        end.send(take_from<ReceiptReturn>(message));
        break;
    }
  }
}

}  // namespace weft
