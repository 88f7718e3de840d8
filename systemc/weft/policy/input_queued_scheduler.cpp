#include "weft/policy/allocator.hpp"
#include "weft/policy/input_turns.hpp"
#include "weft/policy/output_arbiter.hpp"
#include "weft/policy/request_queues.hpp"
#include "weft/policy/scheduler.hpp"

namespace weft {
namespace {

/// Virtual output queues, or one FIFO for each input and lane. Control lanes are matched first, by
/// an allocator of their own, so that they neither wait behind data nor disturb its round robin.
template <class Set>
class InputQueuedScheduler final : public Scheduler {
 public:
  InputQueuedScheduler(const SwitchSpec& spec, int grace, Seed seed)
      : ports_(spec.ports),
        lanes_(spec.lanes.count()),
        control_(spec.lanes.control()),
        fifo_(spec.queueing == Queueing::fifo),
        has_one_data_lane_(spec.lanes.data == 1),
        ranked_(spec.shares.ranked()),
        arbiters_(make_output_arbiters(spec)),
        turns_(ports_ * lanes_, InputTurns<Set>(grace)),
        overdue_(ports_),
        offers_(ports_),
        queues_(ports_ * (fifo_ ? 1 : ports_) * lanes_),
        askers_(ports_ * lanes_),
        asked_lanes_(ports_),
        next_lane_(ports_ * ports_),
        requests_(spec.ports),
        control_allocator_(Allocators::get("islip").make<Set>(spec.ports, 1, seed)),
        data_allocator_(
            Allocators::get(spec.allocator).make<Set>(spec.ports, spec.iterations, seed)) {}

  void enqueue(const CrossbarRequest& request) override {
    const std::size_t queue = queue_of(request.input, request.output, request.lane);
    if (queues_.empty(queue)) ask(request);
    queues_.push(queue, request);
  }

  const Grants& grant(const Availability& free) override {
    grants_.clear();
    free_outputs_ = asked_outputs_;
    free_outputs_ &= Set(free.outputs);
    if (free_outputs_.empty()) return grants_;
    free_inputs_ = Set(free.inputs);
    const Set narrowed = make_offers(free);
    if (control_asks_ > 0) match(*control_allocator_, control_, free);
    match(*data_allocator_, ~control_, free);
    // Only now: a packet that a grant uncovers waits from the next cycle.
    for (const CrossbarRequest& gone : grants_.requests) {
      const std::size_t queue = queue_of(gone.input, gone.output, gone.lane);
      if (!queues_.empty(queue)) ask(queues_.front(queue));
    }
    free_outputs_ &= narrowed;
    grants_.contended |= !free_outputs_.empty();
    return grants_;
  }

  void grant_alone(const CrossbarRequest& request) override {
    const LaneSet lane = 1U << request.lane;
    Allocator<Set>& allocator = (control_ & lane) != 0 ? *control_allocator_ : *data_allocator_;
    allocator.allocate_one(request.output, pointer_lane(lane), Set::of(request.input));
    turns(request.output, lane).serve(Set::of(request.input), request.input);
    charge(request);
    choose_lane({request.input, request.output}, lane);
  }

 private:
  std::size_t queue_of(int input, int output, int lane) const {
    return (fifo_ ? input : input * ports_ + output) * lanes_ + lane;
  }
  Set& askers(int output, int lane) { return askers_[output * lanes_ + lane]; }

  Set askers_on(int output, LaneSet lanes) {
    Set inputs;
    for_each_bit(lanes, [&](int lane) { inputs |= askers(output, lane); });
    return inputs;
  }

  /// Control lanes share a priority, and so do data lanes unless they are ranked.
  LaneSet priority_of(int lane) const {
    if ((control_ >> lane & 1U) != 0) return control_;
    return ranked_ ? 1U << lane : ~control_;
  }
  /// `lanes` are of one priority.
  InputTurns<Set>& turns(int output, LaneSet lanes) {
    return turns_[output * lanes_ + std::countr_zero(priority_of(std::countr_zero(lanes)))];
  }

  void ask(const CrossbarRequest& head) {
    control_asks_ += (control_ >> head.lane) & 1U;
    askers(head.output, head.lane).add(head.input);
    asked_lanes_[head.output] |= 1U << head.lane;
    asked_outputs_.add(head.output);
  }

  void stop_asking(const CrossbarRequest& head) {
    control_asks_ -= (control_ >> head.lane) & 1U;
    Set& inputs = askers(head.output, head.lane);
    inputs.remove(head.input);
    if (!inputs.empty()) return;
    asked_lanes_[head.output] &= ~(1U << head.lane);
    asked_outputs_.set(head.output, asked_lanes_[head.output] != 0);
  }

  /// Returns the outputs that turn a request away.
  Set make_offers(const Availability& free) {
    Set narrowed;
    free_outputs_.for_each([&](int output) {
      const LaneSet open = asked_lanes_[output] & free.lanes[output];
      const LaneSet overdue = overdue_[output] & open;
      LaneSet& offer = offers_[output];
      offer = open;
      if (!arbiters_.empty()) {
        const LaneSet candidates = with_free_inputs(output, open) | overdue;
        grants_.awaits_input |= candidates != open;
        offer = arbiters_[output].offer(candidates);
        narrowed.set(output, offer != candidates);
      }
      if (const LaneSet due = offer & overdue; due != 0)
        offer = (due & control_) != 0 ? due & control_ : due;
    });
    return narrowed;
  }

  LaneSet with_free_inputs(int output, LaneSet lanes) {
    for_each_bit(lanes, [&](int lane) {
      if ((askers(output, lane) & free_inputs_).empty()) lanes &= ~(1U << lane);
    });
    return lanes;
  }

  void count_turn(Pairing pair, int granted_lane, const Availability& free) {
    const LaneSet open = asked_lanes_[pair.output] & free.lanes[pair.output];
    LaneSet& overdue = overdue_[pair.output];
    for (LaneSet left = open; left != 0;) {
      const LaneSet priority = priority_of(std::countr_zero(left));
      const Set waiting = askers_on(pair.output, open & priority);
      InputTurns<Set>& order = turns(pair.output, priority);
      order.pass_over(waiting, Set(free.inputs));
      if ((priority >> granted_lane & 1U) != 0) order.serve(waiting, pair.input);
      overdue = order.overdue() ? overdue | priority : overdue & ~priority;
      left &= ~priority;
    }
  }

  int pointer_lane(LaneSet lanes) const {
    return ranked_ && (lanes & control_) == 0 ? std::countr_zero(lanes) : 0;
  }

  void charge(const CrossbarRequest& request) {
    if (!arbiters_.empty()) arbiters_[request.output].charge(request.lane, request.length);
  }

  void match(Allocator<Set>& allocator, LaneSet lanes, const Availability& free) {
    std::size_t wanted = 0;
    requests_.outputs.clear();
    free_outputs_.for_each([&](int output) {
      const LaneSet open = offers_[output] & lanes;
      if (open == 0) return;
      // An input is owed its turn on any lane of the priority, also one that is not offered now.
      const LaneSet priority =
          asked_lanes_[output] & free.lanes[output] & priority_of(std::countr_zero(open));
      const Set inputs =
          turns(output, open).heeded(askers_on(output, priority), Set(free.inputs)) & free_inputs_;
      if (inputs.empty()) {
        grants_.awaits_input = true;
        return;
      }
      requests_.inputs[output] = inputs;
      requests_.lanes[output] = pointer_lane(open);
      requests_.outputs.add(output);
      ++wanted;
    });

    if (wanted == 1) {
      const int output = requests_.outputs.nth(0);
      take({allocator.allocate_one(output, requests_.lanes[output], requests_.inputs[output]),
            output},
           lanes, free);
    } else if (wanted > 1) {
      pairs_.clear();
      allocator.allocate(requests_, pairs_);
      grants_.contended |= pairs_.size() < wanted;
      for (const Pairing pair : pairs_) take(pair, lanes, free);
    }
  }

  void take(Pairing pair, LaneSet lanes, const Availability& free) {
    LaneSet waiting = offers_[pair.output] & lanes;
    if ((waiting & (waiting - 1)) != 0) {
      for_each_bit(waiting, [&](int lane) {
        if (!askers(pair.output, lane).has(pair.input)) waiting &= ~(1U << lane);
      });
    }
    const int lane = choose_lane(pair, waiting);
    count_turn(pair, lane, free);
    const std::size_t queue = queue_of(pair.input, pair.output, lane);
    stop_asking(grants_.requests.emplace_back(queues_.pop(queue)));
    charge(grants_.requests.back());
    free_inputs_.remove(pair.input);
    free_outputs_.remove(pair.output);
  }

  // A pointer for each pair of ports: with one for each output, an input could starve a lane.
  int choose_lane(Pairing pair, LaneSet waiting) {
    if ((waiting & control_) != 0 || has_one_data_lane_) return std::countr_zero(waiting);
    std::uint8_t& next = next_lane_[pair.input * ports_ + pair.output];
    const int lane = first_from(waiting, next);
    next = static_cast<std::uint8_t>(lane + 1);
    return lane;
  }

  std::size_t ports_;
  std::size_t lanes_;
  LaneSet control_;
  bool fifo_;
  bool has_one_data_lane_;
  bool ranked_;
  std::vector<OutputArbiter> arbiters_;
  std::vector<InputTurns<Set>> turns_;  // by output and the first lane of a priority
  std::vector<LaneSet> overdue_;
  std::vector<LaneSet> offers_;  // what each output takes in this cycle
  std::uint32_t control_asks_ = 0;
  RequestQueues queues_;
  std::vector<Set> askers_;  // by output and lane
  std::vector<LaneSet> asked_lanes_;
  std::vector<std::uint8_t> next_lane_;
  Set asked_outputs_;
  Set free_inputs_;
  Set free_outputs_;
  Requests<Set> requests_;
  std::vector<Pairing> pairs_;
  Grants grants_;
  std::unique_ptr<Allocator<Set>> control_allocator_;
  std::unique_ptr<Allocator<Set>> data_allocator_;
};

}  // namespace

std::unique_ptr<Scheduler> make_input_queued_scheduler(const SwitchSetup& setup) {
  const int grace = setup.starvation_grace();
  if (setup.spec.ports <= SmallPortSet::kCapacity)
    return std::make_unique<InputQueuedScheduler<SmallPortSet>>(setup.spec, grace, setup.seed);
  return std::make_unique<InputQueuedScheduler<PortSet>>(setup.spec, grace, setup.seed);
}

}  // namespace weft
