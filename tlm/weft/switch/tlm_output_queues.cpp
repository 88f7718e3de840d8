#include "weft/switch/tlm_output_queues.hpp"

#include <algorithm>
#include <vector>

#include "weft/base/time_queue.hpp"
#include "weft/switch/output_scheduler.hpp"
#include "weft/switch/tlm_banks.hpp"
#include "weft/switch/tlm_input_buffers.hpp"

namespace weft {
namespace {

/// A switch whose packets do not hold their inputs, so that each output decides alone. A packet
/// costs two events: it is admitted, and it is matched. An output looks at what has been admitted
/// for it only when it is free.
///
/// `Memory` is where the packets lie meanwhile.
template <class Memory, class Set>
class TlmOutputQueues final : public TlmPipeline {
 public:
  explicit TlmOutputQueues(TlmSwitch& device)
      : TlmPipeline(device, device.setup(), true),
        memory_(device.setup()),
        scheduler_(spec(), Memory::kServesInputsInTurn),
        admitted_(spec().ports),
        inputs_free_at_(Memory::kServesInputsInTurn ? spec().ports : 0) {}

  [[gnu::flatten]] Time advance(Time until) override {
    for (;;) {
      const Time arrival = arrival_timers_.next_time();
      const Time output = output_timers_.next_time();
      const Time next = std::min(std::min(arrival, output), port_timers_.next_time());
      if (next >= until) return next;
      begin_instant(next);
      if (next == arrival) {
        admit_arrival(arrival_timers_.next_timer());
      } else if (next == output) {
        serve(output_timers_.next_timer());
      } else {
        free_buffer(port_timers_.next_timer());
      }
    }
  }

  void prefetch() const override {
    weft::prefetch(*this);
    prefetch_items(admitted_, inputs_free_at_);
    memory_.prefetch();
    scheduler_.prefetch();
    TlmPipeline::prefetch();
    for (const auto& admitted : admitted_) admitted.prefetch();
  }

 private:
  void admit_arrival(int input) {
    const PacketHandle handle = first_arrival(input);
    const Transmission& arrival = resident(handle).arrival;
    Routed routed = route(input, arrival);
    const bool has_room = memory_.begin_packet(input, arrival, cycle_);
    if (routed.misrouted == Misroute::none) admit(input, arrival.packet.header, has_room, routed);
    note_routing(handle, routed);
    if (is_kept(routed)) keep(handle, arrival);
    await_next_arrival(input);
  }

  void keep(PacketHandle handle, const Transmission& arrival) {
    CrossbarRequest& request = scheduler_.place_of(handle);
    describe(handle, request);
    memory_.keep(request);
    change_queue(request, memory_.queued_bytes(request));
    const bool whole = is_stored_whole(arrival, port(request.output).link());
    const Time due = keep_order(request.input, std::max(due_at(arrival, whole), now_ + period_));
    admitted_[request.output].push(due, handle);
    output_timers_.bring_forward(request.output, std::max(due, outputs_[request.output].free_at));
  }

  /// For an output that is free.
  void serve(int index) {
    Output& output = outputs_[index];
    const TimeQueue<PacketHandle>& admitted = admitted_[index];
    const CrossbarRequest* request = match(index);
    output.starved = request == nullptr;
    if (request == nullptr) {
      Time next = std::min(admitted.next(), port(index).next_credit() + credit_to_grant_);
      busy_inputs_.for_each([&](int input) { next = std::min(next, inputs_free_at_[input]); });
      return output_timers_.set(index, next);
    }
    if constexpr (Memory::kServesInputsInTurn) {
      busy_inputs_.add(request->input);
      inputs_free_at_[request->input] = now_ + period_;
    }
    const Transmission& arrival = resident(request->packet).arrival;
    const bool mark = leave_queue(*request, arrival.packet.header, memory_.queued_bytes(*request));
    const TlmPassage passage = memory_.cross(*request, arrival, now_);
    leave_buffer(*request, passage.ends_at);
    send(*request, mark, passage);
    const Time wanted_at = scheduler_.waiting(index) != 0 ? now_ : admitted.next();
    output_timers_.set(index, std::max(output.free_at, wanted_at));
  }

  /// Null if each packet that waits has a closed lane or a busy input.
  const CrossbarRequest* match(int output) {
    TimeQueue<PacketHandle>& admitted = admitted_[output];
    const LaneSet open = open_lanes(output);
    Set taken;
    busy_inputs_.for_each([&](int input) {
      busy_inputs_.set(input, inputs_free_at_[input] > now_);
      taken.set(input, inputs_free_at_[input] == now_ + period_);
    });
    while (admitted.next() <= now_) {
      const CrossbarRequest& request = scheduler_[admitted.pop()];
      outputs_[output].backlog.add(request.lane, memory_.queued_bytes(request));
      if (scheduler_.waiting(output) == 0 && admitted.next() > now_ &&
          (open >> request.lane & 1U) != 0 && !is_busy(request.input)) {
        scheduler_.grant_alone(request, cycle_);
        return &request;
      }
      scheduler_.enqueue(request);
    }
    const LaneSet candidates = scheduler_.candidates(output, open, busy_inputs_ - taken);
    if (candidates == 0) return nullptr;
    return scheduler_.grant(output, candidates, busy_inputs_ - taken, taken, cycle_);
  }

  bool is_busy(int input) const { return Memory::kServesInputsInTurn && busy_inputs_.has(input); }

  Memory memory_;
  OutputScheduler<Set> scheduler_;
  std::vector<TimeQueue<PacketHandle>> admitted_;  // by output, and by the time of falling due
  Set busy_inputs_;                                // that have lately been matched
  std::vector<Time> inputs_free_at_;
};

}  // namespace

std::unique_ptr<TlmPipeline> make_tlm_output_queues(TlmSwitch& device) {
  if (!device.spec().shares_memory())
    return std::make_unique<TlmOutputQueues<TlmInputBuffers, SmallPortSet>>(device);
  if (device.spec().ports <= SmallPortSet::kCapacity)
    return std::make_unique<TlmOutputQueues<TlmBanks, SmallPortSet>>(device);
  return std::make_unique<TlmOutputQueues<TlmBanks, PortSet>>(device);
}

}  // namespace weft
