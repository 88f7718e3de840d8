#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "weft/base/ring.hpp"
#include "weft/congestion/congestion_control.hpp"

namespace weft {

/// The processor beside a NIC's core, the same at every fidelity. It runs one congestion control,
/// whose commands reach the core after `NicSpec::firmware_latency`.
class Firmware {
 public:
  /// Keeps a reference to `setup`.
  explicit Firmware(const NicSetup& setup);
  Firmware(const Firmware&) = delete;
  Firmware& operator=(const Firmware&) = delete;
  ~Firmware() = default;

  // For the NIC. Time never goes back.
  void take(Event event, Time now);
  void close(std::uint16_t connection, Time now);
  void note_skip(std::uint16_t connection, Time length) {
    if (control_) control_->on_skip(setup_.contexts.sending.of(connection), length);
  }
  Time next_alarm() const { return alarms_.empty() ? kNever : alarms_.begin()->first; }
  void ring_alarms(Time now) {
    while (next_alarm() <= now) ring_first_alarm();
  }
  Time next_command() const { return commands_.empty() ? kNever : commands_.front().due; }
  Command take_command();

  // For the congestion control. `about` is any event of the context.
  const NicSpec& spec() const { return setup_.spec; }
  /// The most that one connection can send.
  Rate line_rate() const { return setup_.connection_rate; }
  Rate rate_of_all_ports() const { return setup_.line_rate; }
  double tunable(const std::string& name) const { return tuning_.at(name); }
  Time tunable_time(const std::string& name) const {
    return Time{static_cast<std::int64_t>(tunable(name))};
  }
  /// The packets that a context's messages had left to send, at the latest event of each.
  std::uint64_t backlog(int context) const { return contexts_[context].backlog; }
  bool has_messages(int context) const { return contexts_[context].messages != 0; }
  void set_window(const Event& about, std::uint32_t packets);
  void set_rate(const Event& about, double bits_per_second);
  void allow(const Event& about, std::uint32_t packets) { issue(about, CommandOp::grant, packets); }
  void send(const Event& about, Kind kind, std::uint32_t value);
  /// Replaces the alarm of that number.
  void set_alarm(int alarm, Time at);
  void clear_alarm(int alarm);
  bool has_alarm(int alarm) const { return alarm_times_.contains(alarm); }

 private:
  struct Pending {
    Time due;
    Command command;
  };

  struct Context {
    std::optional<Address> peer;
    std::uint64_t backlog = 0;
    int messages = 0;                // that are open
    std::uint8_t first_message = 0;  // to that peer
    bool is_limited = false;         // it has been given a window or a rate
  };

  void take_senders(Event& event, Time now);
  void open(Context& context, const Event& event, Time now);
  void ring_first_alarm();
  Command& issue(const Event& about, CommandOp op, std::uint32_t value);

  const NicSetup& setup_;
  std::map<std::string, double> tuning_;
  EventSet events_;
  Time now_{};
  std::vector<Context> contexts_;
  std::vector<std::uint64_t> backlogs_;  // by connection
  Ring<Pending> commands_;
  std::set<std::pair<Time, int>> alarms_;
  std::map<int, Time> alarm_times_;
  std::unique_ptr<CongestionControl> control_;
};

/// A program's state for one context, made when it is first needed.
template <class State>
State& state_of(std::vector<State>& states, int connection) {
  if (connection >= std::ssize(states)) states.resize(connection + 1);
  return states[connection];
}

template <class Control>
std::unique_ptr<CongestionControl> make_control(Firmware& firmware) {
  return std::make_unique<Control>(firmware);
}

}  // namespace weft
