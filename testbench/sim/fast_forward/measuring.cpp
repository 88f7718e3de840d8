// What fast-forward learns from the packets that it does simulate.

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <map>

#include "fast_forward/fast_forward.hpp"
#include "plan/idle_path.hpp"
#include "weft/congestion/congestion_control.hpp"

namespace weft {
namespace {

/// A window's ends are uncertain by a packet on each port.
constexpr int kPacketsForEachPort = 32;
constexpr int kLeastPackets = 128;
constexpr int kPacketsForARate = 256;
/// Congestion control takes many round trips to settle.
constexpr int kRoundTripsUnderCongestion = 64;
/// So many of a link's losses fall within a window, on average.
constexpr double kLossesInAWindow = 32;
/// A steady rate counts as the one before if it is this close.
constexpr double kConfirmedWithin = 0.01;
/// A queue pair has at least so many, in a round trip.
constexpr double kMessagesUnderWay = 4;
/// A share above this part of a stream's own limit may be more than it can use. Two such shares,
/// limits or crowds are one situation if they are alike.
constexpr double kNearItsLimit = 0.8;
constexpr double kAlikeWithin = 0.05;

int step_of(double value) { return static_cast<int>(std::lround(std::log(value) / kAlikeWithin)); }

/// The chance that the worst link of a network loses or damages a full packet.
double worst_harm(const Plan& plan, int network) {
  double worst = 0;
  for (const Topology::Link& link : plan.topology.links()) {
    if (link.network == network)
      worst = std::max(worst, link.spec.chance_of_harm(plan.nic_spec_on(network).largest_packet()));
  }
  return worst;
}

}  // namespace

void FastForward::make_meters() {
  std::map<int, double> harms;
  for (const int network : plan_.networks()) harms[network] = worst_harm(plan_, network);
  std::map<std::tuple<int, int, std::uint64_t>, int> numbers;
  for (int number = 0; const StreamPlan& planned : plans_) {
    Stream& stream = streams_[number++];
    const NicSpec& nic = *planned.nic;
    const auto [entry, is_new] =
        numbers.try_emplace({planned.from, planned.network, planned.activity}, meters_.size());
    stream.meter = entry->second;
    if (!is_new) continue;

    const bool has_control = CongestionControls::get(nic.congestion).make != nullptr;
    const Time congested = kRoundTripsUnderCongestion * plan_.round_trip;
    const Time packet =
        plan_.topology.rate_of(planned.from, planned.network).time_of(nic.largest_packet());
    const std::int64_t packets = std::max(kLeastPackets, kPacketsForEachPort * nic.ports);
    const double harm = harms[planned.network];
    const auto for_rate = static_cast<std::int64_t>(
        std::clamp<double>(harm > 0 ? kLossesInAWindow / harm : 0, kPacketsForARate, 1e9));
    meters_.push_back({EfficiencyMeter({packets * nic.payload, plan_.round_trip, congested,
                                        2 * packet * nic.ports, has_control},
                                       pools_[planned.activity]),
                       {for_rate * nic.payload, has_control ? congested : 16 * plan_.round_trip,
                        2 * packet * nic.ports},
                       harm == 0});
  }
}

/// When the last bit of a message arrives, after its bytes have had their time at the stream's
/// rate.
void FastForward::find_latencies(Time from) {
  for (int number = 0; const StreamPlan& planned : plans_) {
    const int length = planned.nic->largest_packet();
    const PathBounds path = path_bounds(plan_, planned.from, planned.to, length, {from, from});
    const double rate = shares_.lone_rate(number);
    Time& latency = streams_[number++].latency;
    if (path.quickest == kNever) continue;
    // The last packet has only one link of those that share the stream.
    const Time at_rate{rate > 0 ? std::llround(planned.nic->payload / rate) : 0};
    latency = path.quickest + std::max(Rate(path.one_link).time_of(length) - at_rate, Time{});
  }
}

Situation FastForward::situation_of(int number) const {
  const Stream& stream = streams_[number];
  const NicSpec& nic = *plans_[number].nic;
  const double payload = nic.payload;
  const double share = shares_.rate(number);
  const double round_trip =
      2 * static_cast<double>((stream.latency + 2 * nic.idle_time()).count()) +
      payload / shares_.lone_rate(number);
  double most = std::min(payload / static_cast<double>(nic.clock.time_of(kRequeue).count()),
                         kMessagesUnderWay * static_cast<double>(stream.latest_post) / round_trip);
  if (nic.window != 0) most = std::min(most, nic.window * payload / round_trip);

  std::size_t limits = shares_.collisions(number);
  if (share > kNearItsLimit * most) {
    for (const double rate : {share, most}) boost::hash_combine(limits, step_of(rate));
  }
  // A switch serves its inputs in turn, and not their streams, so it matters how they merge.
  const double crowd = shares_.crowd(number);
  const double doublings = std::ceil(std::log2(shares_.blocking(number) / (1 + kAlikeWithin)));
  return {limits, shares_.rivals(number), crowd == 0 ? 0 : 1 + step_of(crowd),
          static_cast<int>(doublings)};
}

void FastForward::meet_situation(Stream& stream) {
  if (stream.known.meet(stream.situation)) meters_[stream.meter].efficiency.forget(now_);
}

/// A queue that holds half of what its streams have to send serves them in the order in which they
/// came, and no longer by their shares.
bool FastForward::fits_in_a_queue(int number, Time latency) const {
  const Stream& stream = streams_[number];
  const double queued = stream.share * static_cast<double>((latency - stream.latency).count());
  return stream.is_queued() && 2 * queued > static_cast<double>(stream.backlog) &&
         shares_.shares_a_full_link(number);
}

void FastForward::measure(int number, const Event& delivery) {
  Stream& stream = streams_[number];
  if (!plans_[number].can_skip || now_ < measures_from_) return;
  stream.was_slowed |= delivery.met_congestion && shares_.meets_other_hosts(number);
  Meter& meter = meters_[stream.meter];
  if (has_short_message(stream)) {
    stream.rate_meter = {};
    return meter.efficiency.restart(now_);
  }
  const Time wait = delivery.latency - stream.latency;
  stream.queued_for = wait > stream.latency + 4 * meter.for_rates.queue_growth ? wait : Time{};
  stream.longest_wait = std::max(stream.longest_wait, stream.queued_for);
  stream.fits_in_a_queue |= fits_in_a_queue(number, delivery.latency);
  const MeasuredPacket packet{static_cast<int>(delivery.bytes), delivery.latency,
                              delivery.met_congestion,
                              meter.efficiency.has_control() || stream.has_rivals};
  if (const bool was_steady = stream.rate_meter.is_steady();
      stream.rate_meter.add_packet(packet, meter.for_rates, now_)) {
    if (stream.rate_meter.is_steady() && !was_steady) {
      const bool agrees =
          std::abs(stream.last_steady_rate / stream.rate_meter.rate() - 1) < kConfirmedWithin;
      stream.confirmations = agrees ? stream.confirmations + 1 : 0;
    }
    ask_for_review();
  }
  if (!meter.can_explain) return;
  if (!std::exchange(stream.is_in_window, true)) {
    meter.streams.push_back(number);
    meet_situation(stream);
  }
  close_window(meter, meter.efficiency.add_packet(packet, now_));
}

void FastForward::close_window(Meter& meter, EfficiencyMeter::Verdict verdict) {
  using enum EfficiencyMeter::Verdict;
  if (verdict == none) return;
  for (const int number : meter.streams) {
    Stream& stream = streams_[number];
    stream.is_in_window = false;
    if (stream.is_skipped) continue;
    stream.is_unexplained = verdict == unexplained;
    const bool teaches = !std::exchange(stream.fits_in_a_queue, false) && verdict == explained;
    if (verdict == unexplained) {
      stream.known.forget();
    } else {
      stream.known.close_window(teaches ? meter.efficiency.efficiency() : 0, stream.carried);
    }
    list(number);
  }
  meter.streams.clear();
  ask_for_review();
}

}  // namespace weft
