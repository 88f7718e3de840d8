#pragma once

#include <cstdint>
#include <vector>

#include "weft/base/port_set.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/policy/output_arbiter.hpp"
#include "weft/policy/request_queues.hpp"

namespace weft {

/// The queues of a switch whose packets do not hold their inputs, and each output's choice among
/// its own. It chooses as the cores' schedulers do for an output that has no rival.
template <class Set>
class OutputScheduler {
 public:
  /// An output serves its inputs in turn if `by_input`, and otherwise in order of arrival.
  OutputScheduler(const SwitchSpec& spec, bool by_input)
      : inputs_(by_input ? spec.ports : 1),
        lanes_(spec.lanes.count()),
        control_(spec.lanes.control()),
        ranked_(spec.shares.ranked()),
        arbiters_(make_output_arbiters(spec)),
        waiting_(spec.ports),
        askers_(spec.ports * lanes_),
        next_lane_(spec.lanes.data > 1 ? spec.ports * inputs_ : 0),
        queues_(spec.ports * lanes_ * inputs_) {}

  /// The lanes on which packets wait.
  LaneSet waiting(int output) const { return waiting_[output]; }

  /// Where a packet's request is to be filled in, before any other call with it.
  CrossbarRequest& place_of(std::uint32_t packet) { return queues_.place_of(packet); }
  const CrossbarRequest& operator[](std::uint32_t packet) const { return queues_[packet]; }

  void enqueue(const CrossbarRequest& request) {
    const int input = input_of(request);
    waiting_[request.output] |= 1U << request.lane;
    askers(request.output, request.lane).inputs.add(input);
    queues_.push(queue_of(request.output, request.lane, input), request.packet);
  }

  /// There are some candidates. Null if it chooses an input that another output has `taken` in the
  /// same cycle: the allocator has one iteration, so it must then try again.
  const CrossbarRequest* grant(int output, LaneSet candidates, const Set& taken, Cycle now) {
    const LaneSet lanes = next_priority(output, candidates, now - 1);  // the cycle of the offer
    Set inputs;
    for_each_bit(lanes, [&](int lane) { inputs |= askers(output, lane).inputs; });
    const int input = inputs.first_from(next_input(output, std::countr_zero(lanes)));
    if (taken.has(input)) return nullptr;
    const int lane = is_one_bit(lanes) ? std::countr_zero(lanes) : next_lane(output, lanes, input);

    const std::size_t queue = queue_of(output, lane, input);
    const CrossbarRequest& request = queues_.pop(queue);
    Set& left = askers(output, lane).inputs;
    left.set(input, !queues_.empty(queue));
    waiting_[output] &= ~((left.empty() ? 1U : 0U) << lane);
    note_grant(request, candidates, now);
    return &request;
  }

  /// The same as `enqueue` and `grant`, for a packet that has no rival.
  void grant_alone(const CrossbarRequest& request, Cycle now) {
    note_grant(request, 1U << request.lane, now);
  }

  void prefetch() const {
    prefetch_items(arbiters_, waiting_, askers_, next_lane_);
    queues_.prefetch();
  }

 private:
  struct Askers {
    Set inputs;
    int next_input = 0;  // only the first lane of each priority has one
  };

  int input_of(const CrossbarRequest& request) const { return inputs_ == 1 ? 0 : request.input; }
  Askers& askers(int output, int lane) { return askers_[output * lanes_ + lane]; }
  std::size_t queue_of(int output, int lane, int input) const {
    return (output * lanes_ + lane) * inputs_ + input;
  }
  bool is_control(int lane) const { return (control_ >> lane & 1U) != 0; }

  /// Control lanes share a priority, and so do data lanes unless they are ranked.
  int& next_input(int output, int lane) {
    const int first = is_control(lane) ? std::countr_zero(control_) : ranked_ ? lane : 0;
    return askers(output, first).next_input;
  }

  LaneSet next_priority(int output, LaneSet candidates, Cycle now) {
    if (is_one_bit(candidates)) return candidates;
    const LaneSet control = candidates & control_;
    if (control != 0 && (arbiters_.empty() || arbiters_[output].control_goes(candidates, now)))
      return control;
    return ranked_ ? arbiters_[output].ranked_lane(candidates, now) : candidates & ~control_;
  }

  int next_lane(int output, LaneSet lanes, int input) {
    for_each_bit(lanes, [&](int lane) {
      if (!askers(output, lane).inputs.has(input)) lanes &= ~(1U << lane);
    });
    return (lanes & control_) != 0 ? std::countr_zero(lanes)
                                   : first_from(lanes, next_lane_[output * inputs_ + input]);
  }

  void note_grant(const CrossbarRequest& request, LaneSet rivals, Cycle now) {
    const int input = input_of(request);
    next_input(request.output, request.lane) = input + 1;
    if (!next_lane_.empty() && !is_control(request.lane))
      next_lane_[request.output * inputs_ + input] = static_cast<std::uint8_t>(request.lane + 1);
    if (!arbiters_.empty())
      arbiters_[request.output].charge({request.lane, request.length, rivals}, now);
  }

  std::size_t inputs_;
  std::size_t lanes_;
  LaneSet control_;
  bool ranked_;
  std::vector<OutputArbiter> arbiters_;
  std::vector<LaneSet> waiting_;
  std::vector<Askers> askers_;           // by output and lane
  std::vector<std::uint8_t> next_lane_;  // by output and input, if there are several for data
  RequestQueues queues_;
};

}  // namespace weft
