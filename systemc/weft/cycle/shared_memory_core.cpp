// The twin of rtl/shared.

#include "weft/cycle/cores.hpp"
#include "weft/cycle/switch_pipeline.hpp"
#include "weft/policy/banks.hpp"
#include "weft/policy/packet_pace.hpp"

namespace weft {
namespace {

/// From a match until its packet counts against the output's staging.
constexpr Cycle kGrantToStaging = 2;
/// From the admission of a tail that takes the bypass until its output can read another packet.
constexpr Cycle kTailToNextRead = 6;

/// The `cycle` model of weft_shared_switch. A match gives an output a packet's descriptor. The
/// output then waits for the packet's bank, and has that for a cycle a cell.
class CycleSharedMemory final : public SwitchPipeline {
 public:
  CycleSharedMemory() : SwitchPipeline(kSharedThrough) {}

  void reset(const SwitchSetup& setup) override;

 private:
  struct Reader {
    explicit Reader(const SharedLayout& layout) : pace(layout) {}

    DelayLine<CrossbarRequest> unread;
    PacketPace pace;
    Cycle paced_until = 0;
    Cycle started_at = 0;  // when it last got a bank
    Cycle free_at = 0;     // kNoCycle until the tail has come
  };
  struct ReadPort {
    Cycle free_at = 0;
    int next_reader = 0;
    int winner = -1;  // of those that ask in this cycle
  };

  bool begin_packet(int input, Cycle now) override { return banks_->start_writing(input, now); }
  void end_packet(int input, Cycle now) override { banks_->stop_writing(input, now); }
  bool keep(CrossbarRequest& request, Cycle now) override;
  void note_tail(const CrossbarRequest& request, Cycle now) override;
  void find_free_ports(Cycle now) override;
  void move_packets(Cycle now) override;
  void foresee_room(int output, Cycle now) override;
  void connect(const CrossbarRequest& request, Cycle now) override;
  void find_wake(Cycle now) override;

  int cells_of(const CrossbarRequest& request) const {
    return divide_up<int>(request.length, spec().beat_bytes());
  }
  Cycle next_match_of(int output) const;
  Cycle next_read_of(int output) const;
  void ask_for_bank(int output);
  void start_reading(int output, Cycle now);
  void end_reading(const CrossbarRequest& request);

  std::optional<Banks> banks_;
  std::vector<Reader> readers_;
  std::vector<ReadPort> read_ports_;  // by bank
  std::vector<int> asked_banks_;
  DelayLine<CrossbarRequest> crossing_;
  ActivePorts unread_;   // outputs with a descriptor
  ActivePorts closing_;  // outputs whose room has changed, or will at a known time
};

void CycleSharedMemory::reset(const SwitchSetup& setup) {
  SwitchPipeline::reset(setup);
  const SharedLayout layout(setup.spec);
  banks_.emplace(setup.spec.ports, layout);
  readers_.assign(setup.spec.ports, Reader(layout));
  read_ports_.assign(layout.banks, {});
  crossing_ = {};
  unread_ = closing_ = {};
}

bool CycleSharedMemory::keep(CrossbarRequest& request, Cycle now) {
  request.bank = static_cast<std::uint16_t>(banks_->bank_of(request.input));
  banks_->fill(request.bank, cells_of(request), now);
  return false;
}

void CycleSharedMemory::note_tail(const CrossbarRequest& request, Cycle /*now*/) {
  if (packet_of(request).first_out_at != kNoCycle) end_reading(request);
}

Cycle CycleSharedMemory::next_match_of(int output) const {
  const Reader& reader = readers_[output];
  if (reader.unread.size() >= kUnreadPackets) return kNoCycle;
  return std::max({reader.paced_until, room_from(output),
                   reader.unread.empty() ? 0 : reader.started_at + kBankToSlot});
}

void CycleSharedMemory::find_free_ports(Cycle now) {
  closing_.for_each([&](int output) {
    const Cycle from = next_match_of(output);
    free_.outputs.set(output, from <= now);
    soon_.outputs.set(output, from <= now + 1);
    closing_.set(output, from > now && from != kNoCycle);
  });
}

void CycleSharedMemory::foresee_room(int output, Cycle now) {
  soon_.outputs.set(output, next_match_of(output) <= now + 1);
  closing_.add(output);
}

Cycle CycleSharedMemory::next_read_of(int output) const {
  const Reader& reader = readers_[output];
  return std::max(
      {reader.unread.next(), reader.free_at, read_ports_[reader.unread[0].item.bank].free_at});
}

void CycleSharedMemory::move_packets(Cycle now) {
  crossing_.drain(now, [&](const CrossbarRequest& request) { promise_staging(request, now); });
  unread_.for_each([&](int output) {
    if (next_read_of(output) <= now) ask_for_bank(output);
  });
  for (const int bank : asked_banks_)
    start_reading(std::exchange(read_ports_[bank].winner, -1), now);
  asked_banks_.clear();
}

/// Round robin.
void CycleSharedMemory::ask_for_bank(int output) {
  const int bank = readers_[output].unread[0].item.bank;
  ReadPort& port = read_ports_[bank];
  const auto rank = [&](int reader) {
    return reader < port.next_reader ? reader + kMaxPorts : reader;
  };
  if (port.winner < 0) asked_banks_.push_back(bank);
  if (port.winner < 0 || rank(output) < rank(port.winner)) port.winner = output;
}

void CycleSharedMemory::start_reading(int output, Cycle now) {
  Reader& reader = readers_[output];
  const CrossbarRequest request = reader.unread.pop();
  unread_.set(output, !reader.unread.empty());
  reader.started_at = now;
  reader.free_at = kNoCycle;
  ReadPort& port = read_ports_[request.bank];
  port.next_reader = output + 1;
  port.free_at = now + cells_of(request) + kBankTurnCycles;
  banks_->empty(request.bank, cells_of(request), port.free_at);
  packet_of(request).first_out_at = now + kBankToWire;
  if (packet_of(request).beats != 0) end_reading(request);
  stage(request);
  foresee_room(output, now);
}

void CycleSharedMemory::end_reading(const CrossbarRequest& request) {
  const StoredPacket& packet = packet_of(request);
  Reader& reader = readers_[request.output];
  reader.free_at = std::max(reader.started_at + packet.beats + kBankTurnCycles,
                            packet.written_at + kTailToNextRead);
}

void CycleSharedMemory::connect(const CrossbarRequest& request, Cycle now) {
  Reader& reader = readers_[request.output];
  reader.paced_until = now + reader.pace.next_gap();
  reader.unread.push(now + kGrantToBank, request);
  unread_.add(request.output);
  foresee_room(request.output, now);
  crossing_.push(now + kGrantToStaging, request);
  release_later(request, now);
}

void CycleSharedMemory::find_wake(Cycle now) {
  wake_at(crossing_.next());
  unread_.for_each([&](int output) { wake_at(next_read_of(output)); });
  if (!has_queued()) return;
  closing_.for_each([&](int output) {
    if (const Cycle from = next_match_of(output); from > now + 1) wake_for(from, now);
  });
}

}  // namespace

std::unique_ptr<SwitchCore> make_shared_memory_core() {
  return std::make_unique<CycleSharedMemory>();
}

}  // namespace weft
