#pragma once

#include <array>
#include <memory>
#include <vector>

#include "weft/base/timetable.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/policy/crossbar_pace.hpp"
#include "weft/policy/ecn_marker.hpp"
#include "weft/policy/route_selector.hpp"
#include "weft/policy/scheduler.hpp"
#include "weft/switch/switch.hpp"

namespace weft {

/// The switch or router at `tlm`: the same policies as the core, called once a packet.
///
/// A packet's whole passage follows from the time of its grant, so it is sent and its credit
/// returned then. A port that is busy gets a timer only if some packet waits for it.
class TlmSwitch final : public Switch {
 public:
  TlmSwitch(const sc_core::sc_module_name& name, const SwitchSpec& spec);

 private:
  struct Input {
    Ring<Ticket> arriving;
    int held_for = -1;  // the output of the first arrival, once it is known to need its tail
    Time free_at{};
    Time credited_at{};
    CrossbarPace pace;
    CreditReturner returner;
  };

  struct Output {
    Output(const SwitchSetup& setup, int port)
        : marker(setup.spec.marking, setup.mark_seed(port)), credits(setup.peers[port]) {}

    int queued = 0;
    bool starved = false;  // only a credit can change what it offers
    Time free_at{};
    EcnMarker marker;
    std::array<std::uint32_t, kMaxLanes> waiting{};
    CreditCounter credits;
  };

  void start() override;
  Time advance(Time until) override;
  void on_packet(int input, const Transmission& arrival) override;
  void on_credit(int output, Time arrival) override;

  void step(Time now);
  void route_arrival(int input, Time now);
  Time due_at(const Transmission& arrival, bool whole) const;
  std::uint32_t load_of(int output, int lane, Time now) const;
  bool can_go_alone(const Crossing& crossing, Time now);
  void enqueue(const Crossing& crossing, Time now);
  void cross(const Crossing& crossing, Time now);
  void allocate(Time now);
  void refresh_output(int output, Time now);
  void set_ready(int output, bool ready);
  LaneSet open_lanes(int output, Time now);

  static int arrival_timer(int input) { return input; }
  int output_timer(int output) const { return spec().ports + output; }

  Time period_;
  std::uint32_t cycles_per_byte_ = 0;
  Time to_grant_;  // from being forwardable
  Time retry_at_ = kNever;
  int ready_outputs_ = 0;
  Timetable timers_;
  RouteSelector selector_{false, 0};
  std::unique_ptr<Scheduler> scheduler_;
  Availability free_;
  std::vector<Input> inputs_;
  std::vector<Output> outputs_;
  std::vector<int> busy_inputs_;
  std::vector<Crossing> routed_;  // in this instant
};

}  // namespace weft
