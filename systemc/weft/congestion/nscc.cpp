// Ultra Ethernet's sender-side control, with the rules and constants of its reference simulator,
// uet-htsim. Each acknowledgement moves the window by its mark and its queueing delay. Those rules
// are made for windows of dozens of packets; docs/stacks.md lists what we change for smaller ones.

#include <algorithm>
#include <cmath>

#include "weft/congestion/firmware.hpp"

namespace weft {
namespace {

constexpr double kWindowInBdps = 1.5;
// The gains are given for 100 Gb/s and 12 us, and scale with the network.
constexpr double kReferenceBdp = 150'000;
constexpr double kReferenceTrip = 12e6;
constexpr double kDelayGain = 0.0125;
constexpr double kMostDelayGain = 0.25;
constexpr double kDecreaseGain = 0.8;
constexpr double kEmptyDelay = 1e6;
constexpr int kPacketsAnAdjustment = 8;
// Below a window of one packet, the gap between packets is counted in round trips.
constexpr double kLongestGap = 256;
constexpr double kGapForATrim = 1;
constexpr double kGapAfterAnAck = 0.75;
constexpr double kGapIfQueuesAreEmpty = 0.25;
// Steps of the golden ratio spread evenly over 16 bits.
constexpr std::uint16_t kGoldenStep = 40503;

double in_ps(Time time) { return static_cast<double>(time.count()); }

std::vector<Tunable> tunables(const NicSpec& spec, Rate /*line_rate*/) {
  const double target = std::round(in_ps(spec.round_trip) * (spec.fabric_trims ? 0.75 : 1));
  return {{"target_delay", Tunable::Unit::picoseconds, target, 1000, 1e15,
           "The queueing delay that it aims at.",
           "0.75 of the round trip if the fabric trims, and otherwise all of it"}};
}

/// A connection may have only some of a NIC's ports, and its window then says so.
double bdp_of(const Firmware& firmware) {
  const NicSpec& spec = firmware.spec();
  return std::min(static_cast<double>(firmware.line_rate().bytes_in(spec.round_trip)),
                  spec.window / kWindowInBdps * spec.largest_packet());
}

/// Ultra Ethernet's NSCC, which sets a window from ECN marks and queueing delay. Sizes are in bytes
/// on the wire, and times in picoseconds.
class Nscc final : public CongestionControl {
 public:
  explicit Nscc(Firmware& firmware)
      : firmware_(firmware),
        packet_(firmware.spec().largest_packet()),
        payload_(firmware.spec().payload),
        network_trip_(in_ps(firmware.spec().round_trip)),
        network_window_(packet_ * firmware.spec().window),
        target_(firmware.tunable("target_delay")),
        trip_window_(kWindowInBdps * bdp_of(firmware)),
        scale_(bdp_of(firmware) / kReferenceBdp),
        // The mean spans as many round trips in a small network as in the reference.
        delay_gain_(std::min(kDelayGain / std::min(scale_, 1.0), kMostDelayGain)),
        empty_delay_(std::min(kEmptyDelay, target_ / 4)) {}

  void on_event(const Event& event, Time at) override {
    Flow& flow = state_of(flows_, event.connection);
    const double now = in_ps(at);
    if (event.kind == EventKind::opened) {
      flow = {.window = network_window_,
              .most = network_window_,
              .base_trip = network_trip_,
              .adjusted_at = now,
              .decreased_at = now,
              .packets = firmware_.spec().window,
              .phase = event.entropy};
      return;
    }
    const double trip = event.trip * in_ps(firmware_.spec().clock.period());
    // A returned header counts too: behind a standing queue, only it shows the base round trip.
    if (event.kind != EventKind::timeout && trip < flow.base_trip) {
      flow.base_trip = trip;
      const double spare = trip_window_ * (1 - trip / network_trip_);
      flow.most = packet_ * std::ceil((network_window_ - spare) / packet_);
    }
    flow.least = std::min(flow.window, packet_);
    const bool was_paced = flow.window < packet_;
    if (event.kind == EventKind::acked) on_ack(flow, event, trip, now);
    if (event.kind == EventKind::lost) on_loss(flow, event, now);
    if (event.kind == EventKind::timeout) flow.window -= packet_ * std::max(event.pending, 1U);
    bound(flow);

    if (flow.window < packet_) {
      firmware_.set_rate(event, 8e12 * flow.window / flow.base_trip / jitter(flow));
    } else if (was_paced) {
      firmware_.set_rate(event, static_cast<double>(firmware_.line_rate().bits_per_second()));
    }
    const auto packets = static_cast<std::uint32_t>(std::max(flow.window / packet_, 1.0));
    if (std::exchange(flow.packets, packets) != packets) firmware_.set_window(event, packets);
  }

 private:
  struct Flow {
    double window = 0;
    double least = 0;
    double most = 0;
    double base_trip = 0;
    double mean_delay = 0;
    double increase = 0;  // times the window, since the last adjustment
    double unadjusted_bytes = 0;
    double adjusted_at = 0;
    double decreased_at = 0;
    double undelayed_bytes = 0;
    // Quick adapt.
    double achieved_bytes = 0;
    double stale_bytes = 0;  // sent under the window before
    double period_end = 0;
    bool saw_loss = false;
    bool is_fast = false;
    std::uint32_t packets = 0;  // the core's window
    std::uint16_t phase = 0;
  };

  /// From 0.5 to 1.5. Without it, flows that were trimmed together would all try again together.
  static double jitter(Flow& flow) {
    flow.phase += kGoldenStep;
    return 0.5 + flow.phase / 65536.0;
  }

  void bound(Flow& flow) const {
    flow.window = std::max(std::min(flow.window, flow.most), flow.least);
  }

  void on_ack(Flow& flow, const Event& ack, double trip, double now) const {
    const double bytes = packet_ * ack.value;
    flow.achieved_bytes += bytes;
    flow.unadjusted_bytes += bytes;
    flow.stale_bytes -= bytes;

    const double delay = trip - flow.base_trip;
    // A long delay with no mark is one bad path, or a queue that is already draining.
    average(flow, !ack.marked && delay > target_ ? flow.base_trip / 4 : delay);
    if (flow.window < packet_) {
      restart_period(flow, now);
      flow.window /= !ack.marked && delay < empty_delay_ ? kGapIfQueuesAreEmpty : kGapAfterAnAck;
      return;
    }
    if (adapts_quickly(flow, ack, delay > 4 * target_, ack.marked, now)) return;

    if (!ack.marked) {
      increase(flow, bytes, delay);
    } else if (delay >= target_) {
      decrease(flow, now);
    }
    bound(flow);
    adjust(flow, now);
  }

  void on_loss(Flow& flow, const Event& loss, double now) const {
    flow.stale_bytes -= packet_;
    flow.saw_loss = true;
    average(flow, network_trip_);  // the delay of a queue that trims
    if (flow.window > packet_) {
      if (!adapts_quickly(flow, loss, true, true, now)) flow.window -= packet_;
      return;
    }
    // A packet a round trip from each of many senders can still be too much; below that it paces.
    restart_period(flow, now);
    if (loss.flight != 0) return;  // it left under a larger window
    flow.window = flow.least =
        packet_ / std::min(packet_ / flow.window + kGapForATrim, kLongestGap);
  }

  void average(Flow& flow, double delay) const {
    flow.mean_delay += delay_gain_ * (delay - flow.mean_delay);
  }

  /// Quick adapt has nothing to take from a window of one packet.
  void restart_period(Flow& flow, double now) const {
    flow.achieved_bytes = flow.stale_bytes = 0;
    flow.saw_loss = false;
    flow.period_end = now + flow.base_trip + target_;
  }

  /// In a heavy incast the window drops at once to what got through in the last period.
  bool adapts_quickly(Flow& flow, const Event& event, bool is_severe, bool is_congested,
                      double now) const {
    bool adapts = flow.stale_bytes > 0 && is_congested;
    if (!adapts && now > flow.period_end) {
      adapts = flow.period_end != 0 && (flow.saw_loss || is_severe) &&
               flow.achieved_bytes < flow.most / 8;
      if (adapts) {
        flow.window = flow.achieved_bytes;
        flow.stale_bytes = packet_ * event.flight;
        flow.saw_loss = false;
      }
      flow.achieved_bytes = 0;
      flow.period_end = now + flow.base_trip + target_;
    }
    if (adapts) flow.increase = flow.unadjusted_bytes = 0;
    return adapts;
  }

  void increase(Flow& flow, double bytes, double delay) const {
    if (delay >= target_) {
      flow.increase += 5 * payload_ * scale_ * bytes;
      return;
    }
    flow.undelayed_bytes = delay < empty_delay_ ? flow.undelayed_bytes + bytes : 0;
    flow.is_fast = delay < empty_delay_ && (flow.is_fast || flow.undelayed_bytes > flow.window);
    if (flow.is_fast) {
      // At least as fast as TCP's slow start, or the last of an incast would leave its link idle.
      flow.window += std::max(scale_ / 4, 1.0) * bytes;
    } else {
      flow.increase += 4 * payload_ * scale_ * bytes * (target_ - delay) / kReferenceTrip;
    }
  }

  void decrease(Flow& flow, double now) const {
    flow.is_fast = false;
    flow.undelayed_bytes = 0;
    if (flow.mean_delay <= target_ || now - flow.decreased_at <= flow.base_trip) return;
    flow.window *= std::max(1 - kDecreaseGain * (flow.mean_delay - target_) / flow.mean_delay, 0.5);
    flow.decreased_at = now;
  }

  void adjust(Flow& flow, double now) const {
    const bool period_is_over = now - flow.adjusted_at > network_trip_;
    if (!period_is_over && flow.unadjusted_bytes <= kPacketsAnAdjustment * packet_) return;
    flow.window += flow.increase / std::max(flow.window, packet_);
    flow.increase = flow.unadjusted_bytes = 0;
    if (!period_is_over) return;
    // While every packet is marked, only this step brings unequal windows together.
    flow.window += 0.15 * payload_ * std::max(scale_, 1.0);
    flow.adjusted_at = now;
  }

  Firmware& firmware_;
  double packet_;
  double payload_;
  double network_trip_;
  double network_window_;
  double target_;
  double trip_window_;  // the part of the window that shrinks with the round trip
  double scale_;
  double delay_gain_;
  double empty_delay_;
  std::vector<Flow> flows_;
};

const bool kAdded = CongestionControls::add(
    "nscc", {.make = make_control<Nscc>,
             .tunables = tunables,
             .events = {EventKind::opened, EventKind::acked, EventKind::lost, EventKind::timeout},
             .window = kWindowInBdps,
             .reads_marks = true});

}  // namespace
}  // namespace weft
