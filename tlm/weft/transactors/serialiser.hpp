#pragma once

#include <optional>

#include "weft/cycle/core.hpp"
#include "weft/link/port.hpp"

namespace weft {

/// Takes a core's beats at the pace of the wire, and holds the core to the rules of its pins: beats
/// in order, none withdrawn, and no gap in a started packet. Throws `Failure`.
///
/// It is ready up to two cycles before a beat's first byte is due. That slack, a PHY's elastic
/// buffer, lets packets follow each other with no idle time whatever their lengths.
class Serialiser {
 public:
  Serialiser(int beat_bytes, Time period, const std::optional<BodySkipping>& skipping)
      : beat_bytes_(beat_bytes),
        skips_bodies_(skipping.has_value()),
        period_(period),
        through_(skipping.value_or(BodySkipping{}).through_cycles * period) {}

  Time ready_at() const { return ready_at_; }
  bool mid_packet() const { return index_ != 0; }

  /// Call with what the core offers, in each cycle from `ready_at` on; true if the beat is taken.
  bool offer(const Beat& beat, Time now) {
    if (!beat.valid()) {
      if (refused_) fail("withdraws a beat before it is taken");
      return false;
    }
    if (beat.index != index_) fail("sends a beat out of turn");
    refused_ = now < ready_at_;
    return !refused_;
  }

  /// Before `begin`, if bodies are skipped: the packet may still be coming in as it leaves.
  void follow(const Transmission& arrival) {
    arrived_at_ = arrival.head;
    arrival_rate_ = arrival.rate;
  }
  /// Call when a first beat has been taken, with its times at the sender.
  void begin(const Header& header, const Departure& departure, Time now) {
    length_ = header.length;
    departure_ = departure;
    needed_at_ = departure.start;
    begun_at_ = now;
  }

  void take(const Beat& beat, Time now) {
    if (now > needed_at_) fail("runs dry in the middle of a packet");
    if (beat.last != is_last_beat(index_, beat_bytes_, length_))
      fail("sends a packet of another length than its header's");
    if (beat.tail != (beat.last && departure_.bad ? Tail::bad : Tail::good))
      fail("marks a sound packet's tail, or fails to mark a damaged one's");
    index_ = beat.last ? 0 : skips_bodies_ ? divide_up(length_, beat_bytes_) - 1 : index_ + 1;
    needed_at_ = beat.last ? departure_.end : start_of(index_);
    ready_at_ = needed_at_ - slack();
    if (skips_bodies_ && index_ > 1)
      ready_at_ = std::max(ready_at_, middle_beat_at(index_ - 1) + period_);
  }

  /// If bodies are skipped: a middle beat is taken at the first edge from this time on. Neither
  /// link is quicker than a beat a cycle, so no beat between it and the first can hold it up more.
  Time middle_beat_at(int beat) const {
    const Time has_come = arrived_at_ + arrival_rate_.time_of(std::int64_t{beat + 1} * beat_bytes_);
    return std::max({begun_at_ + beat * period_, start_of(beat) - slack(), has_come + through_});
  }

 private:
  [[noreturn]] static void fail(const char* what);
  Time slack() const { return 2 * period_ - Time{1}; }
  Time start_of(int beat) const {
    return departure_.start + departure_.rate.time_of(std::int64_t{beat} * beat_bytes_);
  }

  Time ready_at_{};
  int beat_bytes_;
  int index_ = 0;
  int length_ = 0;
  bool skips_bodies_;
  bool refused_ = false;
  Time period_;
  Time through_;
  Time needed_at_{};
  Time begun_at_{};
  Departure departure_;
  Time arrived_at_ = -kNever;
  Rate arrival_rate_;
};

}  // namespace weft
