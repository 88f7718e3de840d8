#include "weft/policy/output_arbiter.hpp"
#include "weft/policy/request_queues.hpp"
#include "weft/policy/scheduler.hpp"

namespace weft {
namespace {

/// The ideal reference: each output serves a lane in order of arrival, and an input can feed any
/// number of outputs at once.
template <class Set>
class OutputQueuedScheduler final : public Scheduler {
 public:
  explicit OutputQueuedScheduler(const SwitchSpec& spec)
      : lanes_(spec.lanes.count()),
        control_(spec.lanes.control()),
        queues_(spec.ports * lanes_),
        outputs_(spec.ports),
        arbiters_(make_output_arbiters(spec)) {}

  void enqueue(const CrossbarRequest& request) override {
    queues_.push(request.output * lanes_ + request.lane, request);
    outputs_[request.output].waiting |= 1U << request.lane;
    backlogged_.add(request.output);
  }

  const Grants& grant(const Availability& free) override {
    grants_.clear();
    Set ready(free.outputs);
    ready &= backlogged_;
    ready.for_each([&](int port) {
      Output& output = outputs_[port];
      const LaneSet open = output.waiting & free.lanes[port];
      if (open == 0) return;
      const int lane = choose_lane(output, arbiters_.empty() ? open : arbiters_[port].offer(open));
      const std::size_t queue = port * lanes_ + lane;
      grants_.requests.push_back(queues_.pop(queue));
      charge(grants_.requests.back());
      if (queues_.empty(queue)) output.waiting &= ~(1U << lane);
      backlogged_.set(port, output.waiting != 0);
    });
    return grants_;
  }

  void grant_alone(const CrossbarRequest& request) override {
    choose_lane(outputs_[request.output], 1U << request.lane);
    charge(request);
  }

 private:
  struct Output {
    LaneSet waiting = 0;
    int next_lane = 0;
  };

  int choose_lane(Output& output, LaneSet open) const {
    if ((open & control_) != 0) return std::countr_zero(open & control_);
    const int lane = first_from(open, output.next_lane);
    output.next_lane = lane + 1;
    return lane;
  }

  void charge(const CrossbarRequest& request) {
    if (!arbiters_.empty()) arbiters_[request.output].charge(request.lane, request.length);
  }

  std::size_t lanes_;
  LaneSet control_;
  RequestQueues queues_;
  std::vector<Output> outputs_;
  std::vector<OutputArbiter> arbiters_;
  Set backlogged_;
  Grants grants_;
};

}  // namespace

std::unique_ptr<Scheduler> make_output_queued_scheduler(const SwitchSpec& spec) {
  if (spec.ports <= SmallPortSet::kCapacity) {
    return std::make_unique<OutputQueuedScheduler<SmallPortSet>>(spec);
  }
  return std::make_unique<OutputQueuedScheduler<PortSet>>(spec);
}

}  // namespace weft
