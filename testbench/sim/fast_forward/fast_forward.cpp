#include "fast_forward/fast_forward.hpp"

#include <algorithm>

#include "fast_forward/footprints.hpp"
#include "weft/congestion/congestion_control.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

/// The time of a shorter message is mostly latency, which only packets can show.
constexpr int kLeastPacketsToSkip = 8;
/// A NIC that needs grants takes each message a round trip early, and sends it by turns with the
/// last.
constexpr double kLeastRoundTripsToSkip = 3;

}  // namespace

FastForward::FastForward(const Plan& plan, Measurements& measurements, Hosts hosts)
    : plan_(plan),
      measurements_(measurements),
      hosts_(std::move(hosts)),
      plans_(streams_of(plan)),
      streams_(plans_.size()),
      lookaheads_(plan.topology.hosts(), kNever),
      shares_(footprints_at(plan, plans_, Time{})),
      review_period_(std::max<Time>(plan.round_trip / 8, 500ns)),
      link_reached_in_(shares_.links()),
      settling_(std::max<Time>(8 * plan.round_trip, 20us)),
      faults_(times_of_faults(plan)) {
  set_lookahead(Time{1});
  std::erase(faults_, Time{});
  for (int host = 0; host < plan.topology.hosts(); ++host) {
    for (int port = 0; port < std::ssize(plan.topology.device(host).ports); ++port)
      lookaheads_[host] = std::min(lookaheads_[host], plan.topology.link_at(host, port).delay);
  }
  make_meters();
  make_budgets();
  find_latencies(Time{});
  const Time first = plan.traffic.first_start();
  for (int number = 0; const StreamPlan& planned : plans_) {
    if (planned.start != kNever && planned.start > first)
      starts_.emplace_back(planned.start, number);
    ++number;
  }
  std::ranges::sort(starts_, std::greater{});
}

void FastForward::add_source(int stream, StreamSource& source, int queue) {
  streams_[stream].source = &source;
  streams_[stream].queue = queue;
}

Time FastForward::wake(int host, Time due) const {
  const Time at = std::max(due, kernel_time() + lookaheads_[host]);
  hosts_.wake(host, at);
  return at;
}

bool FastForward::is_short(int number, std::int64_t bytes) const {
  const NicSpec& nic = *plans_[number].nic;
  if (bytes < kLeastPacketsToSkip * nic.payload) return true;
  const auto round_trip = static_cast<double>(nic.round_trip.count());
  return ungranted_packets(nic) == 0 && static_cast<double>(bytes) < kLeastRoundTripsToSkip *
                                                                         round_trip *
                                                                         shares_.lone_rate(number);
}

void FastForward::posted(int number, std::int64_t bytes, Time at) {
  Stream& stream = streams_[number];
  const NicSpec& nic = *plans_[number].nic;
  const bool was_idle = stream.posted == stream.carried;
  stream.posted += bytes;
  // One short message behind a long one changes little.
  if (is_short(number, bytes) && (was_idle || is_short(number, stream.latest_post))) {
    stream.short_until = stream.posted;
    if (stream.is_skipped && !stream.is_active) end_skip(number);
  }
  stream.latest_post = bytes;
  stream.backlog = stream.posted - stream.carried;
  // Packets are measured as they arrive, so their offers count from when they could.
  const Time on_the_way = stream.is_skipped ? Time{} : stream.latency + nic.idle_time();
  stream.offered_at = std::max(stream.offered_at, at + time_to_start(number) + on_the_way);
  due_.push({.at = stream.offered_at,
             .stream = number,
             .kind = Event::Kind::offer,
             .bytes = stream.posted});
  wake_by(stream.offered_at);
}

void FastForward::delivered(int number, const Transmission& transmission) {
  const Header& header = transmission.packet.header;
  const Time at = transmission.tail + plans_[number].nic->idle_time();
  seen_.push({at, number, Event::Kind::delivery, header.marked || header.cause != Cause::none,
              header.payload, transmission.tail - transmission.packet.metadata.sent});
  wake_by(at + review_period_);
}

void FastForward::departed(int number, int bytes, Time at) {
  seen_.push({.at = at + streams_[number].latency + 2 * plans_[number].nic->idle_time(),
              .stream = number,
              .kind = Event::Kind::delivery,
              .bytes = bytes});
}

void FastForward::begin_size(int job) {
  for (int number = 0; number < std::ssize(streams_); ++number) {
    if (plans_[number].job != job) continue;
    Stream& stream = streams_[number];
    if (stream.is_skipped && !stream.is_active) end_skip(number);
    stream.known.forget();
    meters_[stream.meter].efficiency.forget(now_);
  }
}

Time FastForward::advance(Time until) {
  const auto first_of = [](const std::priority_queue<Event>& events) {
    return events.empty() ? kNever : events.top().at;
  };
  for (Time next{}; (next = std::min({first_of(seen_), first_of(due_), review_at_, next_fault(),
                                      next_start()})) < until;) {
    now_ = std::max(now_, next);
    if (next_fault() <= now_) pass_fault();
    while (next_start() <= now_) expect_start();
    for (std::priority_queue<Event>* events : {&seen_, &due_}) {
      while (first_of(*events) <= now_) {
        const Event event = events->top();
        events->pop();
        handle(event);
      }
    }
    apply_shares();
    if (review_at_ <= now_) review();
  }
  return next_wake();
}

Time FastForward::next_wake() {
  const auto is_stale = [&](const Event& event) {
    return event.kind == Event::Kind::due && event.at != streams_[event.stream].due;
  };
  while (!due_.empty() && is_stale(due_.top())) due_.pop();
  return std::min({due_.empty() ? kNever : due_.top().at,
                   seen_.empty() ? kNever : seen_.top().at + review_period_, review_at_,
                   skipping_ > 0 ? std::min(next_fault(), next_start()) : kNever});
}

void FastForward::handle(const Event& event) {
  Stream& stream = streams_[event.stream];
  switch (event.kind) {
    case Event::Kind::due:
      if (event.at != stream.due) return;
      return stream.recheck_at <= now_ ? recheck(event.stream) : end_message(event.stream);
    case Event::Kind::offer:
      stream.offered = std::max(stream.offered, event.bytes);
      if (has_short_message(stream)) {
        stream.needs_packets_until = now_ + settling_;
        if (stream.is_skipped) end_skip(event.stream);
      }
      if (stream.is_active) apply_share(event.stream);
      if (stream.is_skipped && !stream.is_active) begin_message(event.stream);
      break;
    case Event::Kind::delivery:
      if (!stream.is_skipped) measure(event.stream, event);
      stream.carried += event.bytes;
  }
  if (!stream.is_skipped) set_active(event.stream, stream.offered > stream.carried);
}

void FastForward::set_active(int number, bool is_active) {
  Stream& stream = streams_[number];
  if (std::exchange(stream.is_active, is_active) == is_active) return;
  is_active ? shares_.start(number) : shares_.stop(number);
  if (ErrorBudget* budget = budget_of(number)) budget->note_stream(is_active, now_);
  if (Slack* slack = slack_of(number)) slack->note_stream(is_active, now_);
  if (stream.is_skipped) {
    skipping_ += is_active ? 1 : -1;
  } else {
    list(number);
    if (is_active) {
      // Its neighbours were kept as packets only for it to find their queues.
      stream.needs_packets_until = std::min(stream.needs_packets_until, now_ + settling_);
    } else {
      if (!is_predictable(stream)) stream.needs_packets_until = now_ + settling_;
      keep_queues(number);
    }
  }
  if (!unskipped_.empty()) ask_for_review();
  if (is_active) return;
  set_rate(number, 0);
  stream.neighbours = 0;
}

void FastForward::apply_shares() {
  for (const int number : shares_.solve()) apply_share(number);
}

void FastForward::apply_share(int number) {
  Stream& stream = streams_[number];
  const std::pair before{stream.situation, stream.neighbours};
  stream.situation = situation_of(number);
  stream.neighbours = shares_.neighbours(number);
  stream.has_rivals = stream.situation.rivals != 0 || stream.situation.crowd != 0 ||
                      (stream.situation.limits != 0 && shares_.collisions(number) != 0);
  if (before != std::pair(stream.situation, stream.neighbours)) {
    stream.rate_meter = {};
    stream.confirmations = 0;
    stream.measured_from = now_;
    // It would have to find its rate again, and that takes time.
    if (std::exchange(stream.was_slowed, false)) stream.known.forget();
  }
  if (!stream.is_skipped) {
    meet_situation(stream);
    set_rate(number, shares_.rate(number));
  } else if (!stream.has_steady_rate) {
    // It has paid only for the blocking that it had before.
    if (stream.unknown_from != kNever && stream.situation.blocking > before.first.blocking)
      stream.recheck_at = now_;
    skip_at_share(number);
    const bool was_active = before.second != 0;
    if (stream.is_skipped && was_active && before.first.crowd == 0 && stream.situation.crowd != 0)
      enter_overload(number);
  } else if (!stream.rate_meter.is_steady()) {
    end_skip(number);
  }
}

// Skips end ahead of each start and each fault, so that it finds packets and queues in its way.

Time FastForward::next_start() const {
  return starts_.empty() ? kNever : starts_.back().first - settling_ - refilling_;
}

void FastForward::expect_start() {
  const auto [at, number] = starts_.back();
  starts_.pop_back();
  streams_[number].needs_packets_until = at + settling_;
  list(number);
  ask_for_review();
}

Time FastForward::next_fault() const {
  if (faults_passed_ == faults_.size()) return kNever;
  return faults_[faults_passed_] - (is_near_fault_ ? Time{} : settling_ + refilling_);
}

void FastForward::pass_fault() {
  const Time fault = faults_[faults_passed_];
  if (!std::exchange(is_near_fault_, !is_near_fault_)) {
    measures_from_ = fault + plan_.reroute + settling_;
    for (int number = 0; Stream & stream : streams_) {
      if (stream.is_skipped) end_skip(number);
      stream.known.forget();
      stream.rate_meter = {};
      ++number;
    }
    for (Meter& meter : meters_) meter.efficiency.forget(now_);
    return;
  }
  ++faults_passed_;
  shares_ = FairShares(footprints_at(plan_, plans_, fault));
  find_latencies(fault);
  link_reached_in_.assign(shares_.links(), 0);
  for (int number = 0; number < std::ssize(streams_); ++number) {
    if (streams_[number].is_active) shares_.start(number);
  }
}

}  // namespace weft
