#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "weft/base/port_set.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/base/ring.hpp"
#include "weft/base/time_grid.hpp"
#include "weft/base/timetable.hpp"
#include "weft/policy/bank_ring.hpp"
#include "weft/policy/packet_pace.hpp"
#include "weft/policy/scheduler.hpp"
#include "weft/protocol/transmission.hpp"
#include "weft/spec/pipelines.hpp"

namespace weft {

/// A shared memory's banks at `tlm`. As in the core, a match gives an output a descriptor, and each
/// bank serves in turn the outputs that are ready to read it. Mostly a packet has no rival, and its
/// read follows from its match. Only one that must wait costs an event.
class TlmBanks {
 public:
  struct Descriptor {
    CrossbarRequest request;
    bool mark;
    Time ready_at;  ///< for its bank
    Time tail_at;   ///< the soonest at which its output has its last cell
  };

  explicit TlmBanks(const SwitchSpec& spec) : TlmBanks(spec, SharedLayout(spec)) {}

  /// Before a packet is admitted. False if there is nowhere to store it.
  bool begin_packet(int input, const Transmission& arrival, Time now) {
    const int bank = ring_.start_writing(input, edges_.steps_in(now),
                                         [&](int each) { return fill_of(each, now); });
    ring_.stop_writing(input, edges_.steps_in(arrival.last_beat(cell_bytes_)) + kSwitchAdmitted);
    return fill_of(bank, now) <= fill_limit_;
  }

  /// Its `hold` is then its cells.
  void store(CrossbarRequest& request, Time now) {
    request.bank = static_cast<std::uint16_t>(ring_.bank_of(request.input));
    request.hold = divide_up<std::uint32_t>(request.length, cell_bytes_);
    Bank& bank = banks_[request.bank];
    bank.written_cells = static_cast<std::uint16_t>(request.hold);
    bank.unread_cells += bank.written_cells;
    bank.counted_from = now + kAdmittedToFill * edges_.step();
  }

  /// Returns when its first bit can be out, unless it has to wait for `take_turn`.
  std::optional<Time> match(const CrossbarRequest& request, bool mark, Time tail, Time now) {
    const Time period = edges_.step();
    const Descriptor descriptor{request, mark, now + kGrantToBank * period,
                                tail + (kSharedThrough - 1) * period};
    Reader& reader = readers_[request.output];
    const Bank& bank = banks_[request.bank];
    reader.paced_until = now + reader.pace.next_gap() * period;
    if (reader.unread.empty() && bank.descriptors == 0 &&
        std::max(reader.free_at, bank.free_at) <= descriptor.ready_at) {
      return read(descriptor, descriptor.ready_at);
    }
    await_turn(descriptor);
    return std::nullopt;
  }

  /// The descriptors that wait at an output.
  const Ring<Descriptor>& unread(int output) const { return readers_[output].unread; }

  /// When an output can be matched again, if its staging has room.
  Time next_match_of(int output) const {
    const Reader& reader = readers_[output];
    if (reader.unread.size() == kUnreadPackets) return kNever;
    const Time started_at = reader.unread.empty() ? reader.earlier_start : reader.latest_start;
    return std::max(reader.paced_until, started_at + kBankToSlot * edges_.step());
  }

  Time next_turn() const { return turns_.next_time(); }

  /// At that time. If the bank is free, `send` gets the packet whose turn it is, and the time of
  /// its first bit.
  template <class Send>
  void take_turn(Time now, Send send) {
    const int asker = turns_.next_timer();
    if (next_read_of(asker) > now) return turns_.set(asker, next_read_of(asker));
    const int output = winner_of(unread(asker).front().request.bank, asker, now);
    Reader& reader = readers_[output];
    const Descriptor descriptor = reader.unread.front();
    reader.unread.pop();
    --banks_[descriptor.request.bank].descriptors;
    const Time first_bit_at = read(descriptor, now);
    waiting_.set(output, !reader.unread.empty());
    turns_.set(output, reader.unread.empty() ? kNever : next_read_of(output));
    send(descriptor, first_bit_at);
  }

  void prefetch() const {
    prefetch_items(readers_, banks_);
    ring_.prefetch();
  }

 private:
  struct Bank {
    Time free_at{};
    Time counted_from{};  // when its latest packet shows in its fill
    int unread_cells = 0;
    std::uint16_t written_cells = 0;  // of that packet
    std::uint16_t read_cells = 0;     // of its latest read
    int next_reader = 0;
    int descriptors = 0;  // that wait for it
  };
  struct Reader {
    PacketPace pace;
    Time paced_until{};
    Time free_at{};
    Time latest_start = -kNever;  // of a read
    Time earlier_start = -kNever;
    Ring<Descriptor> unread;
  };

  TlmBanks(const SwitchSpec& spec, const SharedLayout& layout)
      : cell_bytes_(spec.beat_bytes()),
        fill_limit_(layout.fill_limit),
        edges_(spec.clock.period()),
        ring_(spec.ports, layout.banks),
        turns_(spec.ports),
        readers_(spec.ports, {PacketPace(layout)}),
        banks_(layout.banks) {}

  /// As the ring sees it.
  int fill_of(int number, Time now) const {
    const Bank& bank = banks_[number];
    return bank.unread_cells + (bank.free_at >= now ? bank.read_cells : 0) -
           (bank.counted_from > now ? bank.written_cells : 0);
  }

  [[gnu::noinline]] void await_turn(const Descriptor& descriptor) {
    const int output = descriptor.request.output;
    readers_[output].unread.push(descriptor);
    ++banks_[descriptor.request.bank].descriptors;
    waiting_.add(output);
    turns_.set(output, next_read_of(output));
  }

  Time next_read_of(int output) const {
    const Reader& reader = readers_[output];
    const Descriptor& first = reader.unread.front();
    return std::max({first.ready_at, reader.free_at, banks_[first.request.bank].free_at});
  }

  /// Round robin.
  int winner_of(int bank, int asker, Time now) const {
    if (banks_[bank].descriptors == 1) return asker;
    PortSet askers;
    waiting_.for_each([&](int output) {
      askers.set(output,
                 unread(output).front().request.bank == bank && next_read_of(output) <= now);
    });
    return askers.first_from(banks_[bank].next_reader);
  }

  Time read(const Descriptor& descriptor, Time from) {
    const Time period = edges_.step();
    const CrossbarRequest& request = descriptor.request;
    Reader& reader = readers_[request.output];
    Bank& bank = banks_[request.bank];
    reader.earlier_start = std::exchange(reader.latest_start, from);
    bank.free_at = from + (request.hold + kBankTurnCycles) * period;
    reader.free_at = std::max(bank.free_at, descriptor.tail_at);
    bank.read_cells = static_cast<std::uint16_t>(request.hold);
    bank.unread_cells -= bank.read_cells;
    bank.next_reader = request.output + 1;
    return from + kBankToWire * period;
  }

  int cell_bytes_;
  int fill_limit_;
  TimeGrid edges_;
  BankRing ring_;
  Timetable turns_;  // by output: when its first descriptor may have its bank
  std::vector<Reader> readers_;
  std::vector<Bank> banks_;
  PortSet waiting_;  // outputs with a descriptor
};

}  // namespace weft
