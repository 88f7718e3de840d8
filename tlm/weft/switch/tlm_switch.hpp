#pragma once

#include <array>
#include <memory>
#include <vector>

#include "weft/base/time_grid.hpp"
#include "weft/base/time_queue.hpp"
#include "weft/base/timetable.hpp"
#include "weft/policy/admission.hpp"
#include "weft/policy/backlog.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/policy/queue_lengths.hpp"
#include "weft/policy/route_stage.hpp"
#include "weft/policy/scheduler.hpp"
#include "weft/switch/switch.hpp"
#include "weft/switch/tlm_crossing.hpp"
#include "weft/switch/tlm_link_layer.hpp"

namespace weft {

/// The switch or router at `tlm`: the same policies as the core, called once a packet.
///
/// A packet's whole passage follows from the time of its grant, so it is sent and its credit
/// returned then. A port that is busy gets a timer only if some packet waits for it.
///
/// A packet is first looked at when it could cross, unless what it finds in the switch decides its
/// port or its fate. Then it is looked at as it is admitted. Its room is given up when its input
/// next admits a packet, unless a pause may hang on that.
///
/// A replicator is an output with no link, and an input that is never busy, from which copies come.
class TlmSwitch final : public Switch {
 public:
  TlmSwitch(const sc_core::sc_module_name& name, const SwitchSpec& spec);

  /// Once the simulation is over: frees all but what a `Switch` shows.
  void release_queues();

 private:
  struct Arriving {
    Time at;  // when it is first looked at
    PacketHandle handle;
  };
  struct Admitted {
    CrossbarRequest request;
    bool is_scrapped = false;  // when its tail has come
  };
  /// A packet that gives up its room.
  struct Leaving {
    Time at;
    std::uint16_t length;
    std::uint8_t lane;
  };

  /// Each port has one timer of each kind, or only of the first two. Only PFC needs `gone`, and
  /// links that retry need credit, so their timer can take its place.
  enum class Timer : std::uint8_t { arrival, output, gone, wire = gone };

  struct Input {
    Ring<Arriving> arriving;
    Time bad_copy_until{};  // while it holds one, packets are stored whole
    Time free_at{};
    Time due_at{};  // of the latest that was admitted
    // Without credit.
    Ring<Leaving> leaving;
    Time gone_at{};  // of the latest of those
    LaneSet paused = 0;
    // With it.
    bool is_routed = false;  // the first arrival, which waits for its tail
    Routed routed;
    Time credited_at{};
    CreditReturner returner;
  };

  /// The last packet that an output has put on its wire.
  struct Sending {
    Time until{};
    int length = 0;
  };

  struct Output {
    Output(const SwitchSetup& setup, int port)
        : backlog(setup.mark_seed(port), setup.rate_of(port)), credits(setup.peers[port]) {}

    int queued = 0;
    int copies = 0;        // of those, and of those that are about to be
    bool starved = false;  // a credit or a pause can change what it offers
    Time free_at{};
    Time crossed_at{};
    std::unique_ptr<TlmLinkLayer> link_layer;  // null unless the link retries
    Backlog backlog;
    CreditCounter credits;
  };

  /// A packet is routed here as it is admitted, from what the core saw when it came.
  static Cycle routing_lag(const SwitchSpec& spec) {
    return kSwitchAdmitted + kQueuedToRouting + spec.queue_state_cycles();
  }

  void start() override;
  Time advance(Time until) override;
  void accept(int input, const Transmission& arrival, PacketHandle handle) override;
  void on_credit(int output, Time arrival) override;
  void on_receipt(int output, Time arrival) override;
  Time first_unrouted() const override;

  void add_replicators();
  void step(Time now);
  void take_admitted(Time now);
  void offer_due(Time now);
  Routed route(int input, const Transmission& arrival, Time now);
  bool is_stored_whole(const Transmission& arrival, int input, int output);
  bool will_scrap(PacketHandle handle, bool whole);
  void scrap(PacketHandle handle);
  CrossbarRequest keep(PacketHandle handle, Time now);
  void drop_misrouted(PacketHandle handle, const Routed& routed, Time now);
  void change_queue(const CrossbarRequest& request, int bytes);
  void return_credit(int input, int lane, int length, Time at);
  void route_arrival(int input, Time now);
  void admit_arrival(int input, Time now);
  void queue_admitted(Time due, const Admitted& admitted);
  void await_next_arrival(int input, Time now);
  void free_first(int input);
  void free_buffer(int input, Time now);
  void tell_pauses(int input, Time at);
  Time head_at(const Transmission& arrival) const;
  Time due_at(const Transmission& arrival, bool whole) const;
  std::uint32_t load_of(int output, int lane, Time now);
  void note_sending(int output, int length);
  bool can_go_alone(const CrossbarRequest& request, Time now);
  void enqueue(const CrossbarRequest& request, Time now);
  void cross(const CrossbarRequest& request, Time now);
  void cross_copy(const CrossbarRequest& request, Time now);
  void send(const CrossbarRequest& request, bool mark, const TlmCrossing::Passage& passage,
            Time now);
  void replicate(const CrossbarRequest& request, const TlmCrossing::Passage& passage, Time now);
  void resume_replicator(int output, Time now);
  Time staged_time(int length, Rate rate) const;
  void release_buffer(const CrossbarRequest& request, Time at);
  void pump(int output, Time now);
  void allocate(Time now);
  void refresh_output(int output, Time now);
  void set_ready(int output, bool ready);
  LaneSet open_lanes(int output, Time now);

  /// For a replicator, the fastest.
  Port& port_for(int output) { return port(is_replicator(output) ? fastest_port_ : output); }
  int queued_bytes(const CrossbarRequest& request) const {
    return static_cast<int>(spec().queued_bytes(request.length));
  }
  int timer_of(Timer timer, int port) const { return static_cast<int>(timer) << port_bits_ | port; }
  void set_timer(Timer timer, int port, Time at) { timers_.set(timer_of(timer, port), at); }

  Time period_;
  TimeGrid edges_{period_};
  Time credit_to_grant_ = (kCreditToOpen + 1) * period_;
  int port_bits_;
  bool looks_at_heads_;
  bool pauses_ = spec().flow_control == FlowControl::pfc;
  LaneSet all_lanes_ = spec().lanes.all();
  std::uint32_t staged_limit_ = 0;
  Time to_grant_;  // from being forwardable
  Time retry_at_ = kNever;
  int ready_outputs_ = 0;
  Time now_{};
  Cycle cycle_ = 0;  // of that
  Timetable timers_{1};
  // Data and control apart, since each then falls due nearly in order.
  std::array<TimeQueue<Admitted>, 2> admitted_;

  std::unique_ptr<SwitchSetup> with_replicators_;  // null if it has none
  std::vector<const std::vector<int>*> copying_;   // by replicator: its ports, while they lack room
  int fastest_port_ = 0;

  bool retries_ = false;
  bool has_outages_ = false;
  std::unique_ptr<RouteStage> route_stage_;
  std::unique_ptr<Admission> admission_;  // null under credit
  // What adaptive routing sees.
  std::optional<QueueLengths> lengths_to_route_;
  std::vector<Lagged<Sending>> sending_;  // by output

  std::unique_ptr<Scheduler> scheduler_;
  std::unique_ptr<TlmCrossing> crossing_;
  Availability free_;
  std::vector<Input> inputs_;
  std::vector<Output> outputs_;
  std::vector<int> busy_inputs_;
  std::vector<CrossbarRequest> due_;  // in this instant
};

}  // namespace weft
