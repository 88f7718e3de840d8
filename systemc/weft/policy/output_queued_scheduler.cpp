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
        ranked_(spec.shares.ranked()),
        queues_(spec.ports * lanes_),
        outputs_(spec.ports),
        arbiters_(make_output_arbiters(spec)) {}

  void enqueue(const CrossbarRequest& request) override {
    queues_.push(request.output * lanes_ + request.lane, request);
    outputs_[request.output].waiting |= 1U << request.lane;
    backlogged_.add(request.output);
  }

  bool offer(const Availability& soon, Cycle /*now*/) override {
    offered_.clear();
    (backlogged_ & Set(soon.outputs)).for_each([&](int port) {
      offered_.set(port, (outputs_[port].waiting & soon.lanes[port]) != 0);
    });
    return !offered_.empty();
  }

  const Grants& match(const Availability& free, Cycle now) override {
    grants_.clear();
    (offered_ & Set(free.outputs)).for_each([&](int port) { serve(port, free.lanes[port], now); });
    return grants_;
  }

  void dequeue(const Availability& /*soon*/, Cycle /*now*/) override {}

  const Grants& grant(const Availability& free, Cycle now) override {
    grants_.clear();
    Set(free.outputs).for_each([&](int port) { serve(port, free.lanes[port], now); });
    return grants_;
  }

  void grant_alone(const CrossbarRequest& request, Cycle now) override {
    choose_lane(outputs_[request.output], 1U << request.lane);
    charge(request, 1U << request.lane, now);
  }

 private:
  struct Output {
    LaneSet waiting = 0;
    int next_lane = 0;
  };

  void serve(int port, LaneSet with_credit, Cycle now) {
    Output& output = outputs_[port];
    const LaneSet open = output.waiting & with_credit;
    if (open == 0) return;
    const int lane = choose_lane(output, next_priority(port, open, now - 1));
    const std::size_t queue = port * lanes_ + lane;
    grants_.requests.push_back(queues_.pop(queue));
    charge(grants_.requests.back(), open, now);
    if (queues_.empty(queue)) output.waiting &= ~(1U << lane);
    backlogged_.set(port, output.waiting != 0);
  }

  LaneSet next_priority(int port, LaneSet open, Cycle now) {
    if (arbiters_.empty() || arbiters_[port].control_goes(open, now)) return open;
    return ranked_ ? arbiters_[port].ranked_lane(open, now) : open & ~control_;
  }

  int choose_lane(Output& output, LaneSet open) const {
    if ((open & control_) != 0) return std::countr_zero(open & control_);
    const int lane = first_from(open, output.next_lane);
    output.next_lane = lane + 1;
    return lane;
  }

  void charge(const CrossbarRequest& request, LaneSet rivals, Cycle now) {
    if (!arbiters_.empty())
      arbiters_[request.output].charge({request.lane, request.length, rivals}, now);
  }

  std::size_t lanes_;
  LaneSet control_;
  bool ranked_;
  RequestQueues queues_;
  std::vector<Output> outputs_;
  std::vector<OutputArbiter> arbiters_;
  Set backlogged_;
  Set offered_;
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
