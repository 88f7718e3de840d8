#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "weft/base/time_grid.hpp"
#include "weft/base/timetable.hpp"
#include "weft/policy/admission.hpp"
#include "weft/policy/backlog.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/queue_lengths.hpp"
#include "weft/policy/route_stage.hpp"
#include "weft/policy/scheduler.hpp"
#include "weft/switch/tlm_link_layer.hpp"
#include "weft/switch/tlm_switch.hpp"
#include "weft/switch/wire_beats.hpp"

namespace weft {

/// All that follows from a match.
struct TlmPassage {
  Time output_free_at;  ///< for another match, if its staging has room
  Time ends_at;         ///< its input gives up its room kFreeToRelease cycles later
  Time first_bit_at;    ///< at the soonest

  /// Out of an input's buffer. It holds its output for so many cycles, and until its tail has come.
  static TlmPassage from_input(Cycle hold, const Transmission& arrival, Time now, Time period) {
    const Time end = std::max(now + hold * period, arrival.tail + kSwitchGranted * period);
    return {end, end, now + kGrantToWire * period};
  }
};

/// What every switch does at `tlm` before a packet's queue and after it: routing, admission, pauses
/// and sending. It calls the same policies as the core, once a packet. Each kind of pipeline adds
/// the choice of the packets that go next.
///
/// A packet's whole passage follows from the time of its match, so it is sent then. A port that is
/// busy gets a timer only if some packet waits for it. A packet gives up its room when its input
/// next admits one, unless a pause may hang on that.
class TlmPipeline {
 public:
  TlmPipeline(const TlmPipeline&) = delete;
  TlmPipeline& operator=(const TlmPipeline&) = delete;
  virtual ~TlmPipeline() = default;

  /// Does all work before `until`, and returns the time of the next.
  virtual Time advance(Time until) = 0;
  /// Of the latest work.
  Time now() const { return now_; }

  // As those of `Switch`.
  void accept(int input, const Transmission& arrival, PacketHandle handle);
  void on_credit(int output, Time arrival);
  void on_receipt(int output, Time arrival);
  Time first_unrouted() const;
  /// Of the state of all its ports.
  virtual void prefetch() const;

 protected:
  struct Output {
    Output(const SwitchSetup& setup, int port)
        : backlog(setup.mark_seed(port), setup.rate_of(port)), credits(setup.peers[port]) {}

    Time free_at{};
    Time next_beat_at{};   ///< the soonest at which its wire can take another
    bool starved = false;  ///< a credit or a pause can change what it offers
    Backlog backlog;
    CreditCounter credits;
  };

  /// `inner` has the device's ports and then its replicators. A packet is first looked at as it is
  /// admitted if `looks_at_heads`, and otherwise when it could be matched.
  TlmPipeline(TlmSwitch& device, const SwitchSetup& inner, bool looks_at_heads);

  const SwitchSpec& spec() const { return device_.spec(); }
  Port& port(int index) { return device_.port(index); }
  const Resident& resident(PacketHandle handle) const { return device_.transit()[handle]; }
  void note_routing(PacketHandle handle, const Routed& routed) {
    device_.note_routing(handle, routed);
  }
  PacketHandle copy_for(int output, PacketHandle handle) {
    return device_.copy_for(output, handle, now_);
  }

  void begin_instant(Time now) {
    now_ = now;
    cycle_ = edges_.steps_in(now);
  }

  PacketHandle first_arrival(int input) const { return inputs_[input].arriving.front().handle; }
  void await_next_arrival(int input);
  Routed route(int input, const Transmission& arrival);
  /// Without credit. It adds its verdict to `routed`.
  void admit(int input, const Header& header, bool has_bank, Routed& routed);
  bool is_stored_whole(const Transmission& arrival, const LinkSpec& output) const;
  /// When it can first be matched.
  Time due_at(const Transmission& arrival, bool whole) const {
    return device_.forwardable_at(arrival, whole) + to_grant_;
  }
  /// The packets of an input fall due in the order in which they came.
  Time keep_order(int input, Time due);
  /// For a packet that has been routed and kept.
  void describe(PacketHandle handle, CrossbarRequest& request) const;

  void change_queue(const CrossbarRequest& request, int bytes);
  /// As it is matched. True if it gets a mark.
  bool leave_queue(const CrossbarRequest& request, const Header& header, int bytes);
  LaneSet open_lanes(int output) {
    return port(output).open_lanes(outputs_[output].credits, now_ - credit_to_grant_);
  }
  /// For a packet out of an input's buffer. Puts it on the wire, and sets when its output is free.
  void send(const CrossbarRequest& request, bool mark, const TlmPassage& passage);
  /// The wire idles between short packets that were staged behind a long one.
  WireBeats forward(int output, const TlmLinkLayer::Staged& packet, const Frame& frame = {});

  /// Without credit: it gives up its room after `TlmPassage::ends_at`.
  void leave_buffer(const CrossbarRequest& request, Time ends_at);
  /// At an input's port timer.
  void free_buffer(int input);

  TlmSwitch& device_;
  Time period_ = spec().clock.period();
  TimeGrid edges_{period_};
  Time credit_to_grant_ = (kCreditToOpen + 1) * period_;
  int beat_bytes_ = spec().beat_bytes();
  bool looks_at_heads_;
  bool pauses_ = spec().flow_control == FlowControl::pfc;
  Time now_{};
  Cycle cycle_ = 0;  ///< of that

  // By port. In one instant they fire in this order.
  Timetable arrival_timers_;
  /// No output may always be the first to choose an input.
  FairTimetable output_timers_;
  /// Under PFC, for a packet that gives up its room. Otherwise for a link layer.
  Timetable port_timers_;

  std::vector<Output> outputs_;
  std::optional<Admission> admission_;                      ///< none under credit
  std::vector<std::unique_ptr<TlmLinkLayer>> link_layers_;  ///< by port, if any link retries

 private:
  struct Arriving {
    Time at;  // when it is first looked at
    PacketHandle handle;
  };
  struct Leaving {
    Time at;
    std::uint16_t length;
    std::uint8_t lane;
  };
  struct Input {
    Ring<Arriving> arriving;
    Time due_at{};  // of the latest that was admitted
    // Without credit.
    Ring<Leaving> leaving;
    Time gone_at{};  // of the latest of those
    Time told_at{};  // of the latest change in its pauses
    LaneSet paused = 0;
  };
  /// The last packet that an output has put on its wire.
  struct Sending {
    Time until{};
    int length = 0;
  };
  /// What adaptive routing sees.
  struct Loads {
    QueueLengths queued;
    std::vector<Lagged<Sending>> sending;  // by output
  };

  std::uint32_t load_of(int output, int lane);
  void free_first(int input);
  void tell_pauses(int input, Time at);

  Time to_grant_;  // from being forwardable
  // What an output has yet to send when it can take another packet. That is a beat more than its
  // staging holds: the wire takes a beat before it sends the beat's first byte.
  int staged_bytes_;
  bool has_outages_ = false;
  std::vector<Input> inputs_;
  std::unique_ptr<Loads> loads_;  // null unless it routes by them
  RouteStage route_stage_;
};

}  // namespace weft
