#pragma once

#include <array>
#include <memory>
#include <vector>

#include "weft/base/time_queue.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/policy/crossbar_pace.hpp"
#include "weft/policy/least_hold.hpp"
#include "weft/switch/tlm_pipeline.hpp"

namespace weft {

/// A crossbar at `tlm`. A match holds an input and an output while its packet crosses, so the
/// core's scheduler decides for all ports together.
///
/// A packet is first looked at when it could cross, unless what it finds in the switch decides its
/// port or its fate. Then it is looked at as it is admitted.
///
/// A replicator is an output with no link, and an input that is never busy, from which copies come.
class TlmCrossbar final : public TlmPipeline {
 public:
  /// `with_replicators` is null if it has none.
  TlmCrossbar(TlmSwitch& device, std::unique_ptr<SwitchSetup> with_replicators);

  Time advance(Time until) override;

 private:
  struct Admitted {
    CrossbarRequest request;
    bool is_scrapped = false;  // when its tail has come
  };

  /// What the crossbar adds to an input.
  struct Source {
    explicit Source(const SwitchSetup& setup) : pace(setup) {}

    Time free_at{};
    Time bad_copy_until{};  // while it holds one, packets are stored whole
    CrossbarPace pace;
    std::array<LeastHold, 2> least_holds;  // for data, and for control
    // With credit.
    bool is_routed = false;  // the first arrival, which waits for its tail
    Routed routed;
    Time credited_at{};
    CreditReturner returner;
  };
  /// And to an output.
  struct Sink {
    int queued = 0;
    int copies = 0;  // of those, and of those that are about to be
    Time crossed_at{};
  };

  void step();
  void take_admitted();
  void offer_due();
  void route_arrival(int input);
  void admit_arrival(int input);
  bool waits_for_tail(const Transmission& arrival, int input, int output);
  bool will_scrap(PacketHandle handle, bool whole);
  void scrap(PacketHandle handle);
  CrossbarRequest keep(PacketHandle handle);
  void drop_misrouted(PacketHandle handle, const Routed& routed);
  void queue_admitted(Time due, const Admitted& admitted);
  bool can_go_alone(const CrossbarRequest& request);
  void enqueue(const CrossbarRequest& request);
  void allocate();
  void cross(const CrossbarRequest& request);
  TlmPassage hold_ports(const CrossbarRequest& request, const Transmission& arrival);
  void stage(const CrossbarRequest& request, bool mark, const TlmPassage& passage);
  void release_buffer(const CrossbarRequest& request, Time at);
  void return_credit(int input, int lane, int length, Time at);
  void pump(int output);
  void refresh_output(int output);
  void set_ready(int output, bool ready);

  void replicate(const CrossbarRequest& request, const TlmPassage& passage);
  void resume_replicator(int output);
  void cross_copy(const CrossbarRequest& request);

  bool is_replicator(int output) const { return output >= spec().ports; }
  /// For a replicator, the fastest.
  Port& port_for(int output) { return port(is_replicator(output) ? fastest_port_ : output); }
  LaneSet lanes_for(int output) { return is_replicator(output) ? all_lanes_ : open_lanes(output); }
  int class_of(const CrossbarRequest& request) const {
    return request.lane >= spec().lanes.data ? 1 : 0;
  }
  bool is_short(const CrossbarRequest& request) const {
    return class_of(request) == 0 && request.hold <= kKnownHold;
  }

  std::unique_ptr<SwitchSetup> with_replicators_;
  const SwitchSetup& inner_ = with_replicators_ ? *with_replicators_ : device_.setup();
  LaneSet all_lanes_ = spec().lanes.all();
  Time retry_at_ = kNever;
  int ready_outputs_ = 0;
  int short_packets_ = 0;  // of data, in the scheduler
  // Data and control apart, since each then falls due nearly in order.
  std::array<TimeQueue<Admitted>, 2> admitted_;
  std::unique_ptr<Scheduler> scheduler_ = make_scheduler(inner_);
  Availability free_{inner_.spec.ports};
  std::vector<Source> sources_;
  std::vector<Sink> sinks_;
  std::vector<int> busy_inputs_;
  std::vector<CrossbarRequest> due_;  // in this instant

  std::vector<const std::vector<int>*> copying_;  // by replicator: its ports, while they lack room
  int fastest_port_ = 0;
};

std::unique_ptr<TlmPipeline> make_tlm_crossbar(TlmSwitch& device);

}  // namespace weft
