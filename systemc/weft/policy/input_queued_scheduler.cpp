#include "weft/policy/allocator.hpp"
#include "weft/policy/crossing_queues.hpp"
#include "weft/policy/scheduler.hpp"

namespace weft {
namespace {

/// Virtual output queues, or one FIFO for each input and lane. Control lanes are matched first, by
/// an allocator of their own, so that they neither wait behind data nor disturb its round robin.
class InputQueuedScheduler final : public Scheduler {
 public:
  InputQueuedScheduler(const SwitchSpec& spec, Seed seed)
      : ports_(spec.ports),
        lanes_(spec.lanes.count()),
        control_(spec.lanes.control()),
        fifo_(spec.queueing == Queueing::fifo),
        queues_(ports_ * (fifo_ ? 1 : ports_) * lanes_),
        askers_(ports_ * lanes_, PortSet(spec.ports)),
        asked_lanes_(ports_),
        next_lane_(ports_ * ports_),
        asked_outputs_(spec.ports),
        free_inputs_(spec.ports),
        free_outputs_(spec.ports),
        requests_(spec.ports),
        control_allocator_(Allocators::get("islip").make(spec.ports, 1, seed)),
        data_allocator_(Allocators::get(spec.allocator).make(spec.ports, spec.iterations, seed)) {}

  void enqueue(const Crossing& crossing) override {
    const std::size_t queue = queue_of(crossing.input, crossing.output, crossing.lane);
    if (queues_.empty(queue)) ask(crossing);
    queues_.push(queue, crossing);
  }

  std::span<const Crossing> grant(const Availability& free) override {
    grants_.clear();
    contended_ = false;
    free_outputs_ = asked_outputs_;
    free_outputs_ &= free.outputs;
    if (free_outputs_.empty()) return {};
    free_inputs_ = free.inputs;
    if (control_ != 0) match(*control_allocator_, control_, free);
    match(*data_allocator_, ~control_, free);
    return grants_;
  }

  bool contended() const override { return contended_; }

  void grant_alone(const Crossing& crossing) override {
    const Pairing pair{crossing.input, crossing.output};
    const LaneSet lane = 1U << crossing.lane;
    ((control_ & lane) != 0 ? control_allocator_ : data_allocator_)->allocate_alone(pair);
    choose_lane(pair, lane);
  }

 private:
  std::size_t queue_of(int input, int output, int lane) const {
    return (fifo_ ? input : input * ports_ + output) * lanes_ + lane;
  }
  PortSet& askers(int output, int lane) { return askers_[output * lanes_ + lane]; }

  void ask(const Crossing& head) {
    askers(head.output, head.lane).add(head.input);
    asked_lanes_[head.output] |= 1U << head.lane;
    asked_outputs_.add(head.output);
  }

  void stop_asking(const Crossing& head) {
    PortSet& inputs = askers(head.output, head.lane);
    inputs.remove(head.input);
    if (!inputs.empty()) return;
    asked_lanes_[head.output] &= ~(1U << head.lane);
    asked_outputs_.set(head.output, asked_lanes_[head.output] != 0);
  }

  void match(Allocator& allocator, LaneSet lanes, const Availability& free) {
    std::size_t wanted = 0;
    requests_.outputs.clear();
    free_outputs_.for_each([&](int output) {
      const LaneSet open = asked_lanes_[output] & free.lanes[output] & lanes;
      if (open == 0) return;
      PortSet& inputs = requests_.inputs[output];
      inputs.clear();
      for_each_bit(open, [&](int lane) { inputs |= askers(output, lane); });
      inputs &= free_inputs_;
      if (inputs.empty()) return;
      requests_.outputs.add(output);
      ++wanted;
    });
    if (wanted == 0) return;

    pairs_.clear();
    allocator.allocate(requests_, pairs_);
    contended_ |= pairs_.size() < wanted;
    for (const Pairing pair : pairs_) take(pair, free.lanes[pair.output] & lanes);
  }

  void take(Pairing pair, LaneSet open) {
    LaneSet waiting = 0;
    for_each_bit(open & asked_lanes_[pair.output], [&](int lane) {
      if (askers(pair.output, lane).has(pair.input)) waiting |= 1U << lane;
    });
    const std::size_t queue = queue_of(pair.input, pair.output, choose_lane(pair, waiting));
    grants_.push_back(queues_.pop(queue));
    stop_asking(grants_.back());
    if (!queues_.empty(queue)) ask(queues_.front(queue));
    free_inputs_.remove(pair.input);
    free_outputs_.remove(pair.output);
  }

  // A pointer for each pair of ports: with one for each output, an input could starve a lane.
  int choose_lane(Pairing pair, LaneSet waiting) {
    if ((waiting & control_) != 0) return std::countr_zero(waiting);
    std::uint8_t& next = next_lane_[pair.input * ports_ + pair.output];
    const int lane = first_from(waiting, next);
    next = static_cast<std::uint8_t>(lane + 1);
    return lane;
  }

  std::size_t ports_;
  std::size_t lanes_;
  LaneSet control_;
  bool fifo_;
  bool contended_ = false;
  CrossingQueues queues_;
  std::vector<PortSet> askers_;  // by output and lane
  std::vector<LaneSet> asked_lanes_;
  std::vector<std::uint8_t> next_lane_;
  PortSet asked_outputs_;
  PortSet free_inputs_;
  PortSet free_outputs_;
  Requests requests_;
  std::vector<Pairing> pairs_;
  std::vector<Crossing> grants_;
  std::unique_ptr<Allocator> control_allocator_;
  std::unique_ptr<Allocator> data_allocator_;
};

}  // namespace

std::unique_ptr<Scheduler> make_input_queued_scheduler(const SwitchSpec& spec, Seed seed) {
  return std::make_unique<InputQueuedScheduler>(spec, seed);
}

}  // namespace weft
