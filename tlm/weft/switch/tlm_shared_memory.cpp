#include <algorithm>
#include <vector>

#include "weft/base/time_grid.hpp"
#include "weft/policy/banks.hpp"
#include "weft/policy/packet_pace.hpp"
#include "weft/switch/tlm_crossing.hpp"

namespace weft {
namespace {

/// An output books its packet's bank as it is matched, for the first gap that is long enough. The
/// core's banks serve the outputs in turn instead, so a wait can fall to another packet there.
class TlmSharedMemory final : public TlmCrossing {
 public:
  explicit TlmSharedMemory(const SwitchSpec& spec)
      : cell_bytes_(spec.beat_bytes()),
        period_(spec.clock.period()),
        banks_(spec.ports, SharedLayout(spec)),
        readers_(spec.ports, Reader(SharedLayout(spec))),
        bookings_(SharedLayout(spec).banks) {}

  bool begin_packet(int input, const Transmission& arrival, Time now) override {
    const bool has_room = banks_.start_writing(input, cycle(now));
    banks_.stop_writing(input, cycle(arrival.last_beat(cell_bytes_)) + kSwitchAdmitted);
    return has_room;
  }

  void keep(CrossbarRequest& request, Time now) override {
    request.bank = static_cast<std::uint16_t>(banks_.bank_of(request.input));
    banks_.fill(request.bank, cells_of(request), cycle(now));
  }

  Passage cross(const CrossbarRequest& request, const Transmission& arrival, Time now) override {
    Reader& reader = readers_[request.output];
    const Booking read = book(bookings_[request.bank], now,
                              std::max(now + kGrantToBank * period_, reader.read.until),
                              (cells_of(request) + kBankTurnCycles) * period_,
                              arrival.tail + (kSharedThrough - 1) * period_);
    banks_.empty(request.bank, cells_of(request), cycle(read.until));
    // It holds two descriptors, so the next needs the place of the last.
    const Time free_at =
        std::max(now + reader.pace.next_gap() * period_, reader.read.from + 2 * period_);
    reader.read = read;
    return {now + period_, free_at, now, read.from + kBankToWire * period_};
  }

 private:
  struct Booking {
    Time from{};
    Time until{};
  };
  struct Reader {
    explicit Reader(const SharedLayout& layout) : pace(layout) {}

    PacketPace pace;
    Booking read;  // its latest
  };

  /// It lasts for `length`, and at least until `tail`.
  static Booking book(std::vector<Booking>& bookings, Time now, Time from, Time length, Time tail) {
    if (!bookings.empty() && bookings.back().until <= now) {
      bookings.resize(1);
      return bookings.front() = {from, std::max(from + length, tail)};
    }
    std::erase_if(bookings, [&](const Booking& booking) { return booking.until <= now; });
    auto next = bookings.begin();
    for (; next != bookings.end() && next->from < std::max(from + length, tail); ++next)
      from = std::max(from, next->until);
    return *bookings.insert(next, {from, std::max(from + length, tail)});
  }

  Cycle cycle(Time now) const { return edges_.steps_in(now); }
  int cells_of(const CrossbarRequest& request) const {
    return divide_up<int>(request.length, cell_bytes_);
  }

  int cell_bytes_;
  Time period_;
  TimeGrid edges_{period_};
  Banks banks_;
  std::vector<Reader> readers_;
  std::vector<std::vector<Booking>> bookings_;  // by bank, in order of time
};

}  // namespace

std::unique_ptr<TlmCrossing> make_tlm_shared_memory(const SwitchSetup& setup) {
  return std::make_unique<TlmSharedMemory>(setup.spec);
}

}  // namespace weft
