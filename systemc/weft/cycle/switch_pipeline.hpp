#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "weft/base/delay_line.hpp"
#include "weft/base/pool.hpp"
#include "weft/base/timetable.hpp"
#include "weft/cycle/core.hpp"
#include "weft/cycle/owed_credit.hpp"
#include "weft/cycle/staged_bytes.hpp"
#include "weft/cycle/stored_packet.hpp"
#include "weft/policy/admission.hpp"
#include "weft/policy/backlog.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/queue_lengths.hpp"
#include "weft/policy/route_stage.hpp"
#include "weft/policy/scheduler.hpp"

namespace weft {

/// What the `cycle` models of both switches have in common: routing, admission, the scheduler and
/// the links. Each adds how a packet gets from its match to its output.
///
/// Each pipeline is a delay line, so a tick visits only the stages at which something is decided.
/// It runs those in an order in which each sees what its registers held at the clock edge.
class SwitchPipeline : public SwitchCore {
 public:
  void reset(const SwitchSetup& setup) override;
  const CoreOutputs& outputs() const final { return pins_; }
  void tick(Cycle now, const CoreInputs& inputs) final;
  PortCounters counters(int port) const final;
  std::optional<BodySkipping> skip_bodies(const MiddleBeats& bench) final;

 protected:
  static constexpr Cycle kAdmittedToMatch = kSwitchGranted - kSwitchAdmitted;

  /// `through`: the least cycles from a beat's arrival to its being on an output's pins.
  explicit SwitchPipeline(int through) : through_(through) {}

  // An arriving packet.
  /// Before it is admitted. False if there is nowhere to store it.
  virtual bool begin_packet(int /*input*/, Cycle /*now*/) { return true; }
  virtual void end_packet(int /*input*/, Cycle /*now*/) {}
  /// True if it must be stored whole.
  virtual bool keep(CrossbarRequest& request, Cycle now) = 0;
  /// The last beat that is kept has been admitted.
  virtual void note_tail(const CrossbarRequest& request, Cycle now) = 0;

  // The rest of a tick, in order.
  /// Brings `free_` and `soon_` up to date.
  virtual void find_free_ports(Cycle now) = 0;
  /// What follows from the packets that were ready, before this cycle adds to them.
  virtual void note_match(const CrossbarRequest& /*request*/, Cycle /*now*/) {}
  virtual void move_packets(Cycle now) = 0;
  /// An output has room for another packet at a new time.
  virtual void foresee_room(int output, Cycle now) = 0;
  virtual void note_ready(const CrossbarRequest& /*request*/) {}
  virtual void connect(const CrossbarRequest& request, Cycle now) = 0;
  virtual void find_wake(Cycle now) = 0;

  const SwitchSpec& spec() const { return setup_->spec; }
  StoredPacket& packet_of(const CrossbarRequest& request) { return packets_[request.packet]; }
  Cycle room_from(int output) const { return outputs_[output].staged.room_from(); }
  bool has_queued() const { return queued_ > 0; }
  /// The packet counts against its output's staging.
  void promise_staging(const CrossbarRequest& request, Cycle now);
  /// It is the next that its output sends, from its `first_out_at` on.
  void stage(const CrossbarRequest& request);
  /// Its input gives up its room kFreeToRelease cycles later.
  void release_later(const CrossbarRequest& request, Cycle now) {
    lines_.releases.push(now + kFreeToRelease, request);
  }
  void wake_at(Cycle cycle) { pins_.wake = std::min(pins_.wake, cycle); }
  /// A packet that waits needs an offer in the cycle before its ports are free.
  void wake_for(Cycle free_at, Cycle now) {
    if (free_at != kNoCycle) wake_at(std::max(now + 1, free_at - (has_queued() ? 1 : 0)));
  }

  // NOLINTBEGIN(*-non-private-member-variables-in-classes): each kind keeps these up to date
  Availability free_{1};  ///< in this cycle
  Availability soon_{1};  ///< and in the next
                          // NOLINTEND(*-non-private-member-variables-in-classes)

 private:
  struct Input {
    // The packet that is being admitted.
    CrossbarRequest request{};
    int beats_to_keep = 0;  // of one that is dropped or trimmed, fewer than will come
    bool whole = false;
    bool announced = false;
    bool is_misrouted = false;

    LaneSet paused = 0;  // as the sender was last told
    OwedCredit credit;
  };
  struct Output {
    Output(const SwitchSetup& setup, int port);

    StagedBytes staged;
    Lagged<std::uint32_t> old_staged;
    Ring<std::uint32_t> staging;
    PortCounters counters;
    Backlog backlog;
    CreditCounter credits;
  };
  struct ArrivingBeat {
    std::uint32_t packet;  // with a first beat
    std::uint16_t port;
    std::uint16_t index;
    bool last;
    Tail tail;
  };
  struct PortCredit {
    int port;
    Credit credit;
  };
  struct Pipelines {
    DelayLine<ArrivingBeat> arriving;
    DelayLine<CrossbarRequest> ready;
    DelayLine<CrossbarRequest> charges;
    DelayLine<CrossbarRequest> releases;
    DelayLine<CrossbarRequest> resumes;
    DelayLine<CrossbarRequest> refunds;
    DelayLine<PortCredit> credits;
  };

  void take_arrival(int port, const CoreInputs& inputs, Cycle now);
  void account(Cycle now, const CoreInputs& inputs);
  void admit(const ArrivingBeat& beat, const CoreInputs& inputs, Cycle now);
  void write(const ArrivingBeat& beat, Cycle now);
  void release(const CrossbarRequest& request, Cycle now);
  void show_routed(int port, const Routed& routed);
  void change_queue(const CrossbarRequest& request, int sign, Cycle now);
  void count_credit(Cycle now);
  void mark(const CrossbarRequest& request);
  void schedule(Cycle now, const Grants* grants);
  void send_beat(int port, Cycle now);
  void drive_pins(int port, Cycle now);
  void update_lanes(int port) {
    free_.lanes[port] = soon_.lanes[port] = outputs_[port].credits.open_lanes();
  }
  void note_staged(Output& output, Cycle now) const {
    if (has_old_state_) output.old_staged.set(now, output.staged.at(now));
  }

  int through_;
  const SwitchSetup* setup_ = nullptr;
  BufferSpec buffer_;
  bool skips_bodies_ = false;
  bool has_old_state_ = false;
  int header_beats_ = 0;
  Cycle added_cycles_ = 0;
  std::unique_ptr<RouteStage> route_stage_;
  std::unique_ptr<Admission> admission_;  // null under credit
  std::optional<QueueLengths> lengths_to_route_;
  std::unique_ptr<Scheduler> scheduler_;
  Pool<StoredPacket> packets_;
  Pipelines lines_;
  std::vector<Input> inputs_;
  std::vector<Output> outputs_;
  int queued_ = 0;  // packets in the scheduler
  Cycle settled_at_ = 0;
  Timetable next_beats_{1};  // by output, in cycles: when a beat is to be put on its pins
  ActivePorts revisited_;    // ports with a pulse on their pins
  ActivePorts decided_;      // inputs that show `routed`
  CoreOutputs pins_;
};

}  // namespace weft
