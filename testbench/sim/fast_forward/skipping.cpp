// How a stream's messages are carried while it is skipped.

#include <algorithm>
#include <bit>
#include <cmath>

#include "fast_forward/fast_forward.hpp"
#include "weft/congestion/congestion_control.hpp"

namespace weft {
namespace {

/// A steady rate may yet drift, so it is trusted for only so many times as long as it was measured.
/// That doubles each time that packets confirm it.
constexpr int kSkipsForEachMeasurement = 8;
constexpr int kMostConfirmations = 10;
/// Messages that end within a 4,096th of their time of each other end together, which saves finding
/// the shares in between.
constexpr int kRoundingBits = 12;

double ps_of(Time time) { return static_cast<double>(time.count()); }

}  // namespace

Time FastForward::time_to_start(int number) const {
  const NicSpec& nic = *plans_[number].nic;
  if (ungranted_packets(nic) != 0) return nic.idle_time();
  return nic.idle_time() + 2 * (streams_[number].latency + 2 * nic.idle_time()) +
         3 * nic.firmware_latency;
}

void FastForward::begin_skip(int number) {
  Stream& stream = streams_[number];
  const double share = stream.share;
  set_rate(number, 0);
  stream.is_skipped = true;
  stream.fits_in_a_queue = false;
  stream.skipped_from = now_;
  if (stream.is_active && stream.is_queued())
    refilling_ = std::max(refilling_, now_ - stream.measured_from);
  stream.has_steady_rate = stream.is_active && !is_explained(stream);
  skipping_ += stream.is_active ? 1 : 0;
  if (stream.has_steady_rate) {
    const int times = kSkipsForEachMeasurement
                      << std::min(stream.confirmations, kMostConfirmations);
    stream.recheck_at =
        now_ + times * std::min<Time>(stream.rate_meter.steady_for(), kLastTime / times);
    stream.last_steady_rate = stream.rate_meter.rate();
  }
  if (is_explained(stream)) stream.last_known_efficiency = efficiency_of(stream);
  const double rate =
      stream.has_steady_rate ? stream.rate_meter.rate() : share * efficiency_of(stream);

  // Its packets that are still queued keep its links busy for a while. The others are past them.
  const std::int64_t under_way =
      stream.posted - stream.carried - stream.source->hold_back(stream.queue);
  const Time on_the_way = stream.latency + plans_[number].nic->idle_time();
  stream.message = 0;
  stream.left = std::max(static_cast<double>(under_way) - rate * ps_of(on_the_way), 0.0);
  stream.begun_at = stream.left_at = now_;
  if (stream.is_active) return set_rate(number, rate);
  begin_message(number);
}

void FastForward::begin_message(int number) {
  Stream& stream = streams_[number];
  const Time posted_by = now_ - time_to_start(number);
  stream.message = stream.source->begin_message(stream.queue, posted_by);
  stream.left = static_cast<double>(stream.message);
  stream.begun_at = stream.left_at = now_;
  stream.due = kNever;
  stream.unknown_for = {};
  if (stream.message == 0 && std::exchange(stream.unknown_from, kNever) != kNever)
    stream.recheck_at = kNever;
  set_active(number, stream.message != 0);
  if (stream.is_active) return set_rate(number, stream.share);
  // A rate that was steady holds only while the stream goes on.
  if (stream.has_steady_rate) end_skip(number);
}

/// How long before its end a message must be settled. Without acknowledgements its sender learns of
/// the end at once, and a host cannot be woken within its lookahead.
Time FastForward::notice_of(int number) const {
  const StreamPlan& planned = plans_[number];
  return streams_[number].message == 0 || planned.nic->acknowledged() ? Time{}
                                                                      : lookaheads_[planned.from];
}

void FastForward::set_rate(int number, double rate) {
  Stream& stream = streams_[number];
  const double before = std::exchange(stream.share, rate);
  if (!stream.is_skipped) return meters_[stream.meter].efficiency.add_share(rate - before, now_);
  if (rate == before && stream.due != kNever) return;
  stream.left = std::max(stream.left - before * ps_of(now_ - stream.left_at), 0.0);
  stream.left_at = now_;
  stream.due = kNever;
  if (rate == 0) return;
  const Time end = now_ + Time{std::llround(std::min(stream.left / rate, ps_of(2 * kLastTime)))};
  const auto grid = static_cast<std::int64_t>(std::max<std::uint64_t>(
      std::bit_floor(static_cast<std::uint64_t>((end - stream.begun_at).count())) >> kRoundingBits,
      1));
  stream.ends_at = Time{(end.count() + grid / 2) / grid * grid};
  fall_due(number, std::max(stream.ends_at - notice_of(number), now_));
}

void FastForward::fall_due(int number, Time at) {
  Stream& stream = streams_[number];
  stream.due = std::min(at, stream.recheck_at);
  due_.push({stream.due, number, Event::Kind::due});
}

void FastForward::end_message(int number) {
  Stream& stream = streams_[number];
  if (stream.message != 0) {
    const StreamPlan& planned = plans_[number];
    const Time in_nic = planned.nic->idle_time();
    const Time end = std::clamp(stream.ends_at, now_, now_ + notice_of(number));
    const Time last_bit =
        end + stream.latency + (stream.has_steady_rate ? stream.rate_meter.lag() : Time{});
    const Time sent = planned.nic->acknowledged() ? last_bit + stream.latency + 3 * in_nic : end;
    count_skipped(number, stream.message, end);
    measurements_.skipped.last_event = std::max({measurements_.skipped.last_event, last_bit, sent});
    stream.source->end_message(
        stream.queue, {wake(planned.from, sent), last_bit, wake(planned.to, last_bit + in_nic)});
    if (end > now_) {
      stream.message = 0;
      return fall_due(number, end);
    }
  }
  begin_message(number);
  if (stream.is_skipped && stream.is_active) expire(number);
}

/// Of its message. At least one is left, for a packet to end it with.
std::int64_t FastForward::bytes_left(const Stream& stream, Time at) {
  const double left = stream.left - stream.share * ps_of(at - stream.left_at);
  return std::clamp<std::int64_t>(std::llround(left), 1, stream.message);
}

void FastForward::end_skip(int number) {
  Stream& stream = streams_[number];
  const Time at = wake(plans_[number].from, now_);
  // The stream goes on until its packets can take over.
  const Time packets_at = at + time_to_start(number);
  const std::int64_t bytes = stream.message == 0 ? 0 : bytes_left(stream, packets_at);
  count_skipped(number, stream.message - bytes, now_);
  stream.source->resume(stream.queue, bytes, at - stream.skipped_from, at);

  skipping_ -= stream.is_active ? 1 : 0;
  stream.is_skipped = stream.has_steady_rate = false;
  stream.was_cut_short = now_ - stream.skipped_from < plan_.round_trip;
  stream.message = 0;
  stream.share = 0;
  stream.due = stream.recheck_at = stream.unknown_from = kNever;
  stream.rate_meter.restart();
  stream.measured_from = now_;
  meters_[stream.meter].efficiency.restart(now_);
  if (stream.is_active) {
    meet_situation(stream);
    set_rate(number, shares_.rate(number));
  }
  list(number);
  ask_for_review();
  wake_by(review_at_);
}

void FastForward::count_skipped(int number, std::int64_t bytes, Time until) {
  Stream& stream = streams_[number];
  stream.carried += bytes;
  const Span arrival{stream.begun_at + stream.latency, until + stream.latency + Time{1}};
  const NicSpec& nic = *plans_[number].nic;
  const std::int64_t on_the_wire =
      bytes +
      divide_up<std::int64_t>(bytes, nic.payload) *
          (measurements_.wire_bytes(plans_[number].from, nic.largest_packet()) - nic.payload);
  measurements_.skip(arrival, bytes, on_the_wire);
  if (number >= std::ssize(measurements_.flows) || bytes == 0) return;
  FlowProgress& flow = measurements_.flows[number];
  flow.delivered_bytes += bytes;
  flow.parts_in_span += measurements_.parts_within(arrival, bytes);
}

void FastForward::finish() {
  for (int number = 0; number < std::ssize(streams_); ++number) {
    Stream& stream = streams_[number];
    if (stream.message == 0) continue;
    const Time until = std::max(measurements_.stop - stream.latency, stream.left_at);
    count_skipped(number, stream.message - bytes_left(stream, until), until);
    stream.message = 0;
  }
}

}  // namespace weft
