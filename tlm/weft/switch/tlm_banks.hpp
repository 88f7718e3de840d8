#pragma once

#include <algorithm>
#include <vector>

#include "weft/base/prefetch.hpp"
#include "weft/policy/bank_ring.hpp"
#include "weft/policy/packet_pace.hpp"
#include "weft/policy/scheduler.hpp"
#include "weft/switch/tlm_pipeline.hpp"

namespace weft {

/// A shared memory's banks at `tlm`. An output books its packet's bank as it is matched, for the
/// first gap that is long enough. The core's banks serve the outputs in turn instead, so a wait can
/// fall to another packet there.
class TlmBanks {
 public:
  /// Each input has its own part of each queue, and gives out one descriptor a cycle.
  static constexpr bool kServesInputsInTurn = true;

  explicit TlmBanks(const SwitchSetup& setup) : TlmBanks(setup.spec, SharedLayout(setup.spec)) {}

  /// Before a packet is admitted. False if there is nowhere to store it.
  bool begin_packet(int input, const Transmission& arrival, Cycle now) {
    const int bank = ring_.start_writing(input, now, [&](int each) { return fills_[each]; });
    ring_.stop_writing(input, edges_.steps_in(arrival.last_beat(cell_bytes_)) + kSwitchAdmitted);
    return fills_[bank] <= fill_limit_;
  }

  /// Its `hold` is then its cells.
  void keep(CrossbarRequest& request) {
    request.bank = static_cast<std::uint16_t>(ring_.bank_of(request.input));
    request.hold = divide_up<std::uint32_t>(request.length, cell_bytes_);
    fills_[request.bank] += static_cast<int>(request.hold);
  }

  int queued_bytes(const CrossbarRequest& request) const {
    return static_cast<int>(request.hold) * cell_bytes_;
  }

  TlmPassage cross(const CrossbarRequest& request, const Transmission& arrival, Time now) {
    const Time period = edges_.step();
    fills_[request.bank] -= static_cast<int>(request.hold);

    Reader& reader = readers_[request.output];
    const Booking read = book(
        banks_[request.bank], now, std::max(now + kGrantToBank * period, reader.read.until),
        (request.hold + kBankTurnCycles) * period, arrival.tail + (kSharedThrough - 1) * period);
    // It holds two descriptors, so the next needs the place of the last.
    const Time free_at =
        std::max(now + reader.pace.next_gap() * period, reader.read.from + 2 * period);
    reader.read = read;
    return {free_at, now, read.from + kBankToWire * period};
  }

  void prefetch() const {
    prefetch_items(fills_, readers_, banks_);
    ring_.prefetch();
  }

 private:
  struct Booking {
    Time from{};
    Time until{};
  };
  struct Bank {
    Booking last;
    std::vector<Booking> earlier;  // in order of time; some may be over
  };
  struct Reader {
    PacketPace pace;
    Booking read;  // its latest
  };

  TlmBanks(const SwitchSpec& spec, const SharedLayout& layout)
      : cell_bytes_(spec.beat_bytes()),
        fill_limit_(layout.fill_limit),
        edges_(spec.clock.period()),
        ring_(spec.ports, layout.banks),
        fills_(layout.banks),
        readers_(spec.ports, {PacketPace(layout)}),
        banks_(layout.banks) {}

  /// It lasts for `length`, and at least until `tail`.
  static Booking book(Bank& bank, Time now, Time from, Time length, Time tail) {
    if (bank.last.until > now) return book_among_others(bank, now, from, length, tail);
    return bank.last = {from, std::max(from + length, tail)};
  }

  [[gnu::noinline]] static Booking book_among_others(Bank& bank, Time now, Time from, Time length,
                                                     Time tail) {
    std::vector<Booking>& all = bank.earlier;
    std::erase_if(all, [&](const Booking& booking) { return booking.until <= now; });
    all.push_back(bank.last);
    auto next = all.begin();
    for (; next != all.end() && next->from < std::max(from + length, tail); ++next)
      from = std::max(from, next->until);
    const Booking booked = *all.insert(next, {from, std::max(from + length, tail)});
    bank.last = all.back();
    all.pop_back();
    return booked;
  }

  int cell_bytes_;
  int fill_limit_;
  TimeGrid edges_;
  BankRing ring_;
  std::vector<int> fills_;  // by bank: the cells of packets that are yet to be matched
  std::vector<Reader> readers_;
  std::vector<Bank> banks_;
};

}  // namespace weft
