#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "weft/base/time_queue.hpp"
#include "weft/switch/output_scheduler.hpp"
#include "weft/switch/tlm_pipeline.hpp"

namespace weft {

std::unique_ptr<TlmPipeline> make_tlm_shared_memory(TlmSwitch& device);
/// For ideal output queueing without credit.
std::unique_ptr<TlmPipeline> make_tlm_ideal_switch(TlmSwitch& device);

/// A switch whose packets do not hold their inputs, so that each output decides alone. A packet
/// costs two events here: it is admitted, and it is matched. An output looks at what has been
/// admitted for it only when it is free.
///
/// `Memory` derives from it, and says where the packets lie meanwhile and how they leave:
/// - `begin_packet(input, arrival)`, before admission: false if there is nowhere to store it;
/// - `store(request)`, and `queued_bytes(request)`;
/// - `taken_inputs()`: those that can give out no further packet in this cycle;
/// - `cross(request, mark, arrival)`, at the match: it sets when the output is free.
template <class Memory, class Set>
class TlmOutputQueues : public TlmPipeline {
 public:
  void prefetch() const override {
    prefetch_items(admitted_);
    scheduler_.prefetch();
    TlmPipeline::prefetch();
    for (const auto& admitted : admitted_) admitted.prefetch();
  }

 protected:
  Time next_timer() const {
    return std::min(std::min(arrival_timers_.next_time(), output_timers_.next_time()),
                    port_timers_.next_time());
  }

  /// The first of those of this instant.
  void fire_timer() {
    if (arrival_timers_.next_time() == now_) {
      admit_arrival(arrival_timers_.next_timer());
    } else if (output_timers_.next_time() == now_) {
      serve(output_timers_.next_timer());
    } else {
      free_buffer(port_timers_.next_timer());
    }
  }

  /// After a change in when it is free.
  void await_match(int output) {
    const Time wanted_at = scheduler_.waiting(output) != 0 ? now_ : admitted_[output].next();
    output_timers_.set(output, std::max(outputs_[output].free_at, wanted_at));
  }

 private:
  friend Memory;

  explicit TlmOutputQueues(TlmSwitch& device)
      : TlmPipeline(device, device.setup(), true),
        scheduler_(spec(), spec().shares_memory()),
        admitted_(spec().ports) {}

  Memory& memory() { return static_cast<Memory&>(*this); }

  void admit_arrival(int input) {
    const PacketHandle handle = first_arrival(input);
    const Transmission& arrival = resident(handle).arrival;
    Routed routed = route(input, arrival);
    const bool has_room = memory().begin_packet(input, arrival);
    if (routed.misrouted == Misroute::none) admit(input, arrival.packet.header, has_room, routed);
    note_routing(handle, routed);
    if (is_kept(routed)) keep(handle, arrival);
    await_next_arrival(input);
  }

  void keep(PacketHandle handle, const Transmission& arrival) {
    CrossbarRequest& request = scheduler_.place_of(handle);
    describe(handle, request);
    memory().store(request);
    change_queue(request, memory().queued_bytes(request));
    const bool whole = is_stored_whole(arrival, port(request.output).link());
    const Time due = keep_order(request.input, std::max(due_at(arrival, whole), now_ + period_));
    admitted_[request.output].push(due, handle);
    output_timers_.bring_forward(request.output, std::max(due, outputs_[request.output].free_at));
  }

  /// For an output that is free.
  void serve(int output) {
    const LaneSet open = open_lanes(output);
    const CrossbarRequest* request = match(output, open);
    outputs_[output].starved = request == nullptr && (scheduler_.waiting(output) & open) == 0;
    if (outputs_[output].starved) {
      return output_timers_.set(output, std::min(admitted_[output].next(),
                                                 port(output).next_credit() + credit_to_grant_));
    }
    if (request == nullptr) {
      outputs_[output].free_at = now_ + period_;
    } else {
      const Transmission& arrival = resident(request->packet).arrival;
      const int bytes = memory().queued_bytes(*request);
      memory().cross(*request, leave_queue(*request, arrival.packet.header, bytes), arrival);
    }
    await_match(output);
  }

  /// Null if no packet waits on an open lane, or if it chooses an input that is taken.
  const CrossbarRequest* match(int output, LaneSet open) {
    TimeQueue<PacketHandle>& admitted = admitted_[output];
    const Set& taken = memory().taken_inputs();
    while (admitted.next() <= now_) {
      const CrossbarRequest& request = scheduler_[admitted.pop()];
      outputs_[output].backlog.add(request.lane, memory().queued_bytes(request));
      if (scheduler_.waiting(output) == 0 && admitted.next() > now_ &&
          (open >> request.lane & 1U) != 0 && (taken.empty() || !taken.has(request.input))) {
        scheduler_.grant_alone(request, cycle_);
        return &request;
      }
      scheduler_.enqueue(request);
    }
    const LaneSet candidates = scheduler_.waiting(output) & open;
    return candidates == 0 ? nullptr : scheduler_.grant(output, candidates, taken, cycle_);
  }

  OutputScheduler<Set> scheduler_;
  std::vector<TimeQueue<PacketHandle>> admitted_;  // by output, and by the time of falling due
};

}  // namespace weft
