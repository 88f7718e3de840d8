#include "weft/congestion/firmware.hpp"

#include <algorithm>

#include "weft/base/failure.hpp"

namespace weft {
namespace {

/// Any slower, and a long packet's gap would not fit the core's timer.
constexpr double kSlowestPace = 1 << 30;

const bool kAdded = CongestionControls::add("none", {});

}  // namespace

Firmware::Firmware(const NicSetup& setup) : setup_(setup), tuning_(setup.spec.tuning) {
  const CongestionKind& kind = CongestionControls::get(spec().congestion);
  if (kind.make == nullptr) return;
  for (const Tunable& each : kind.tunables(spec(), line_rate()))
    tuning_.emplace(each.name, each.usual);
  events_ = kind.events;
  control_ = kind.make(*this);
}

void Firmware::take(Event event, Time now) {
  ring_alarms(now);
  now_ = now;
  if (event.kind != EventKind::marked && event.kind != EventKind::requested)
    return take_senders(event, now);
  event.connection = setup_.contexts.receiving.of(event.connection);
  control_->on_event(event, now);
}

void Firmware::take_senders(Event& event, Time now) {
  const std::uint16_t connection = event.connection;
  event.connection = setup_.contexts.sending.of(connection);
  Context& context = state_of(contexts_, event.connection);
  if (event.kind != EventKind::notified && event.kind != EventKind::granted) {
    const std::uint64_t backlog =
        divide_up<std::uint64_t>(event.remaining, spec().payload) + event.pending;
    context.backlog += backlog - std::exchange(state_of(backlogs_, connection), backlog);
  }
  context.messages += event.kind == EventKind::opened ? 1 : 0;
  if (context.peer != event.peer) {
    if (event.kind == EventKind::opened) open(context, event, now);
    return;
  }
  event.message = context.first_message;
  event.kind == EventKind::opened ? control_->on_message(event, now)
                                  : control_->on_event(event, now);
}

/// The limits that suited one host say nothing of the way to another.
void Firmware::open(Context& context, const Event& event, Time now) {
  if (std::exchange(context.is_limited, false)) {
    issue(event, CommandOp::window, spec().first_window());
    issue(event, CommandOp::pace, 0);
  }
  context.peer = event.peer;
  context.first_message = event.message;
  if (events_.has(EventKind::opened)) control_->on_event(event, now);
}

void Firmware::close(std::uint16_t connection, Time now) {
  if (!control_) return;
  const std::uint16_t number = setup_.contexts.sending.of(connection);
  Context& context = state_of(contexts_, number);
  context.backlog -= std::exchange(state_of(backlogs_, connection), 0);
  if (--context.messages != 0) return;
  ring_alarms(now);
  now_ = now;
  clear_alarm(number);
  control_->on_idle(number, now);
}

void Firmware::ring_first_alarm() {
  const auto [at, alarm] = *alarms_.begin();
  clear_alarm(alarm);
  now_ = std::max(now_, at);
  control_->on_alarm(alarm, now_);
}

Command Firmware::take_command() {
  const Command command = commands_.front().command;
  commands_.pop();
  return command;
}

void Firmware::set_window(const Event& about, std::uint32_t packets) {
  state_of(contexts_, about.connection).is_limited = true;
  issue(about, CommandOp::window, packets);
}

void Firmware::set_rate(const Event& about, double bits_per_second) {
  state_of(contexts_, about.connection).is_limited = true;
  const double cycles_per_byte =
      8e12 / bits_per_second / static_cast<double>(spec().clock.period().count());
  const bool is_limited = bits_per_second < static_cast<double>(line_rate().bits_per_second());
  const double pace = std::min(cycles_per_byte * (1 << kPaceFractionBits), kSlowestPace);
  issue(about, CommandOp::pace, is_limited ? static_cast<std::uint32_t>(pace) : 0);
}

void Firmware::send(const Event& about, Kind kind, std::uint32_t value) {
  Command& command = issue(about, CommandOp::send, value);
  command.kind = kind;
  command.lane = about.lane;
  command.peer = about.peer;
  command.peer_connection = about.peer_connection;
  command.entropy = about.entropy;
  command.ports = setup_.routes.to(about.peer).mask();
  if (command.ports == 0)
    throw Failure("its firmware has no route to host " + std::to_string(about.peer));
}

void Firmware::set_alarm(int alarm, Time at) {
  clear_alarm(alarm);
  alarms_.emplace(at, alarm);
  alarm_times_.emplace(alarm, at);
}

void Firmware::clear_alarm(int alarm) {
  if (const auto found = alarm_times_.extract(alarm)) alarms_.erase({found.mapped(), alarm});
}

Command& Firmware::issue(const Event& about, CommandOp op, std::uint32_t value) {
  Pending& pending = commands_.extend();
  pending = {now_ + spec().firmware_latency,
             {.valid = true,
              .op = op,
              .message = about.message,
              .connection = about.connection,
              .value = value}};
  return pending.command;
}

}  // namespace weft
