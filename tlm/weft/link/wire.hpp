#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "weft/base/integer.hpp"
#include "weft/link/protocol.hpp"

namespace weft {

/// A link's new rate from some time on.
struct RateChange {
  Time at{};
  Rate rate;

  bool operator==(const RateChange&) const = default;
};

/// A time for which a link is down.
struct Outage {
  Time from{};
  Time to = kNever;

  bool operator==(const Outage&) const = default;
};

/// A link's rate, delay and faults.
struct LinkSpec {
  Rate rate;
  Time delay = std::chrono::nanoseconds(500);
  std::vector<RateChange> changes;  ///< in order of time; each applies from the next packet
  int pad_to = 1;                   ///< bytes; a UB link sends whole flits

  double loss = 0;              ///< the chance that a packet is lost, each way
  std::vector<Outage> outages;  ///< in order of time
  double bit_error_rate = 0;
  /// The link layers of two routers check each block, and replay. Otherwise an error loses a
  /// packet.
  bool retries = false;

  /// It can lose or damage no packet.
  bool is_sound() const { return loss == 0 && bit_error_rate == 0 && outages.empty(); }
  /// Whether it is down at any moment of a span.
  bool is_cut(Time from, Time to) const {
    const auto outage = std::ranges::upper_bound(outages, from, {}, &Outage::to);
    return outage != outages.end() && outage->from <= to;
  }
  bool is_down(Time time) const { return !outages.empty() && is_cut(time, time); }
  /// When it next goes down or comes up, after `time`.
  Time next_flip(Time time) const {
    const auto outage = std::ranges::upper_bound(outages, time, {}, &Outage::to);
    if (outage == outages.end()) return kNever;
    return outage->from > time ? outage->from : outage->to;
  }

  Rate rate_at(Time time) const {
    if (changes.empty()) return rate;
    const auto later = std::ranges::upper_bound(changes, time, {}, &RateChange::at);
    return later == changes.begin() ? rate : (later - 1)->rate;
  }
  bool changes_within(Time from, Time to) const {
    const auto later = std::ranges::upper_bound(changes, from, {}, &RateChange::at);
    return later != changes.end() && later->at <= to;
  }
  Rate fastest() const {
    Rate most = rate_at(Time{});
    for (const RateChange& change : changes) most = std::max(most, change.rate);
    return most;
  }
  Rate slowest() const {
    Rate least = rate_at(Time{});
    for (const RateChange& change : changes) least = std::min(least, change.rate);
    return least;
  }
  /// That one try to send a packet of `length` is lost or damaged, while the link is up.
  double chance_of_harm(int length) const {
    return 1 - (1 - loss) * std::pow(1 - bit_error_rate, 8.0 * padded(length));
  }
  int padded(int length) const { return pad_to == 1 ? length : divide_up(length, pad_to) * pad_to; }
  bool operator==(const LinkSpec&) const = default;
};

/// One direction of a link. It alone decides when bits move.
class Wire {
 public:
  /// Keeps a reference to `spec`.
  explicit Wire(const LinkSpec& spec) : spec_(&spec) {}

  const LinkSpec& spec() const { return *spec_; }
  /// When the last bit given to it leaves the sender.
  Time free_at() const { return free_at_; }
  Time start_for(Time earliest) const { return std::max(earliest, free_at_); }

  /// Takes the wire for a packet, as soon as it can. Returns when that starts.
  Time transmit(int length, Time earliest, Rate rate) {
    // Packets back to back carry the fraction of a picosecond on, so a stream does not drift.
    if (earliest > free_at_) fraction_ = 0;
    const Time start = start_for(earliest);
    free_at_ = start + rate.time_of(spec_->padded(length), fraction_);
    return start;
  }

 private:
  Time free_at_{};
  std::uint64_t fraction_ = 0;
  const LinkSpec* spec_;
};

}  // namespace weft
