#include "weft/base/delay_line.hpp"
#include "weft/policy/allocator.hpp"
#include "weft/policy/input_turns.hpp"
#include "weft/policy/output_arbiter.hpp"
#include "weft/policy/request_queues.hpp"
#include "weft/policy/scheduler.hpp"

namespace weft {
namespace {

/// From a match until the offers see whose turn it has used.
constexpr Cycle kMatchToTurn = 2;

/// Virtual output queues, or one FIFO for each input and lane. Each output offers the lanes of one
/// priority. Control packets have an allocator of their own, so that they do not disturb data's
/// round robin, and they win an input that both match.
template <class Set>
class InputQueuedScheduler final : public Scheduler {
 public:
  InputQueuedScheduler(const SwitchSpec& spec, int grace, Seed seed)
      : ports_(spec.ports),
        lanes_(spec.lanes.count()),
        control_(spec.lanes.control()),
        fifo_(spec.has_fifos()),
        has_one_data_lane_(spec.lanes.data == 1),
        ranked_(spec.shares.ranked()),
        priorities_((ranked_ ? spec.lanes.data : 1) + (control_ != 0 ? 1 : 0)),
        keeps_turns_(grace != kNoTurns),
        arbiters_(make_output_arbiters(spec)),
        turns_(keeps_turns_ ? ports_ * priorities_ : 0, InputTurns<Set>(grace)),
        outputs_(ports_),
        queues_(ports_ * (fifo_ ? 1 : ports_) * lanes_),
        askers_(ports_ * lanes_),
        next_lane_(has_one_data_lane_ ? 0 : ports_ * ports_),
        requests_(spec.ports),
        control_allocator_(Allocators::get("islip").make<Set>(spec.ports, 1, seed)),
        data_allocator_(
            spec.shares_memory()
                ? Allocators::get("islip").make<Set>(spec.ports, 1, seed)
                : Allocators::get(spec.allocator).make<Set>(spec.ports, spec.iterations, seed)) {}

  void enqueue(const CrossbarRequest& request) override {
    const std::size_t queue = queue_of(request.input, request.output, request.lane);
    if (queues_.empty(queue)) ask(request);
    queues_.push(queue, request);
  }

  bool offer(const Availability& soon, Cycle now) override {
    count_turns(now);
    Set outputs(soon.outputs);
    // A match uncovers a packet in its FIFO, which may be for any output.
    if (!fifo_ || grants_.requests.empty()) outputs &= asked_outputs_;
    const Set inputs(soon.inputs);
    bool is_wanted = false;
    awaits_input_ = false;
    offer_control_ = offer_data_ = {};
    outputs.for_each(
        [&](int output) { is_wanted |= make_offer(output, soon.lanes[output], inputs, now); });
    return is_wanted;
  }

  const Grants& match(const Availability& free, Cycle /*now*/) override {
    grants_.clear();
    grants_.awaits_input = awaits_input_;
    Set taken;
    allocate(*control_allocator_, offer_control_, free, taken);
    allocate(*data_allocator_, offer_data_, free, taken);
    return grants_;
  }

  void dequeue(const Availability& soon, Cycle now) override {
    const Set inputs(soon.inputs);
    for (const CrossbarRequest& request : grants_.requests)
      take_out(request, soon.lanes[request.output], inputs, now);
    for (const CrossbarRequest& gone : grants_.requests) uncover(gone);
  }

  const Grants& grant(const Availability& free, Cycle now) override {
    if (const int output = Set(free.outputs).only(); output >= 0)
      return grant_one(output, free.lanes[output], Set(free.inputs), now);
    offer(free, now - 1);
    match(free, now);
    dequeue(free, now);
    return grants_;
  }

  void grant_alone(const CrossbarRequest& request, Cycle now) override {
    if (keeps_turns_) count_turns(kNoCycle - 1);
    const LaneSet lane = 1U << request.lane;
    Allocator<Set>& allocator = (control_ & lane) != 0 ? *control_allocator_ : *data_allocator_;
    allocator.allocate_one(request.output, pointer_lane(lane), Set::of(request.input));
    if (keeps_turns_)
      turns(request.output, lane).serve(Set::of(request.input), request.input, false);
    if (!arbiters_.empty()) charge(request, lane, now);
    choose_lane({request.input, request.output}, lane);
  }

 private:
  struct Output {
    LaneSet asked = 0;
    LaneSet overdue = 0;
    // Its offer.
    LaneSet lanes = 0;
    Set barred;
    bool keeps_to_turns = false;
    bool kept_to_turns = false;  // in the offer that was last matched
  };
  /// One priority's view of a match of its output.
  struct Turn {
    int output;
    LaneSet priority;
    int served;  // the input, or -1 if the match is of another priority
    bool kept_to_turns;
    Set waiting;
    Set free;
  };

  /// Without a clock, it is rare for two outputs to be free at once.
  const Grants& grant_one(int port, LaneSet open, const Set& free, Cycle now) {
    count_turns(now - 1);
    grants_.clear();
    awaits_input_ = false;
    offer_control_.remove(port);
    if (!make_offer(port, open, free, now - 1)) {
      grants_.awaits_input = awaits_input_;
      return grants_;
    }
    Output& output = outputs_[port];
    output.kept_to_turns = output.keeps_to_turns;
    Allocator<Set>& allocator = offer_control_.has(port) ? *control_allocator_ : *data_allocator_;
    const int input = allocator.allocate_one(
        port, pointer_lane(output.lanes), (askers_on(port, output.lanes) & free) - output.barred);
    const CrossbarRequest& request =
        grants_.requests.emplace_back(queues_.front(queue_of(input, port, lane_of({input, port}))));
    take_out(request, open, free, now);
    uncover(request);
    return grants_;
  }

  void take_out(const CrossbarRequest& request, LaneSet with_credit, const Set& free, Cycle now) {
    const LaneSet open = outputs_[request.output].asked & with_credit;
    if (keeps_turns_) note_turns(request, open, free, now);
    if (!arbiters_.empty()) charge(request, candidates_among(request.output, open, free), now);
    queues_.pop(queue_of(request.input, request.output, request.lane));
    stop_asking(request);
  }

  void uncover(const CrossbarRequest& gone) {
    const std::size_t queue = queue_of(gone.input, gone.output, gone.lane);
    if (!queues_.empty(queue)) ask(queues_.front(queue));
  }

  std::size_t queue_of(int input, int output, int lane) const {
    return (fifo_ ? input : input * ports_ + output) * lanes_ + lane;
  }
  Set& askers(int output, int lane) { return askers_[output * lanes_ + lane]; }

  Set askers_on(int output, LaneSet lanes) {
    Set inputs;
    for_each_bit(lanes & outputs_[output].asked, [&](int lane) { inputs |= askers(output, lane); });
    return inputs;
  }

  /// Control lanes share a priority, and so do data lanes unless they are ranked.
  LaneSet priority_of(int lane) const {
    if ((control_ >> lane & 1U) != 0) return control_;
    return ranked_ ? 1U << lane : ~control_;
  }
  /// `lanes` are of one priority.
  InputTurns<Set>& turns(int output, LaneSet lanes) {
    const int lane = std::countr_zero(lanes);
    const int place = (control_ >> lane & 1U) != 0 ? priorities_ - 1 : ranked_ ? lane : 0;
    return turns_[output * priorities_ + place];
  }
  int pointer_lane(LaneSet lanes) const {
    return ranked_ && (lanes & control_) == 0 ? std::countr_zero(lanes) : 0;
  }

  void ask(const CrossbarRequest& head) {
    askers(head.output, head.lane).add(head.input);
    outputs_[head.output].asked |= 1U << head.lane;
    asked_outputs_.add(head.output);
  }

  void stop_asking(const CrossbarRequest& head) {
    Set& inputs = askers(head.output, head.lane);
    inputs.remove(head.input);
    if (!inputs.empty()) return;
    outputs_[head.output].asked &= ~(1U << head.lane);
    asked_outputs_.set(head.output, outputs_[head.output].asked != 0);
  }

  /// Of some lanes that are asked for, those that a free input asks for, or that are overdue.
  LaneSet candidates_among(int output, LaneSet lanes, const Set& free) {
    for_each_bit(lanes & ~outputs_[output].overdue, [&](int lane) {
      if ((askers(output, lane) & free).empty()) lanes &= ~(1U << lane);
    });
    return lanes;
  }

  /// True if some input can take it up.
  bool offer_lanes(int port, LaneSet lanes, const Set& free) {
    const Set waiting = askers_on(port, lanes);
    Output& output = outputs_[port];
    output.lanes = lanes;
    if (!keeps_turns_) return !(waiting & free).empty();
    const InputTurns<Set>& order = turns(port, lanes);
    output.keeps_to_turns = order.keeps_to_turns(waiting, free);
    output.barred = output.keeps_to_turns ? order.spent() : Set();
    return !((waiting & free) - output.barred).empty();
  }

  bool make_offer(int output, LaneSet open, const Set& free, Cycle now) {
    const LaneSet asked = outputs_[output].asked & open;
    const LaneSet overdue = outputs_[output].overdue & asked;
    const LaneSet candidates = candidates_among(output, asked, free);
    const LaneSet data =
        ranked_ ? arbiters_[output].ranked_lane(candidates, now) : open & ~control_;
    if ((candidates & control_) != 0 &&
        (arbiters_.empty() || arbiters_[output].control_goes(candidates, now))) {
      const bool is_wanted = offer_lanes(output, open & control_, free);
      // An overdue priority holds the other back.
      if ((overdue & control_) != 0 || (is_wanted && (overdue & data) == 0)) {
        offer_control_.add(output);
        awaits_input_ |= !is_wanted;
        return is_wanted;
      }
    }
    const bool is_wanted = data != 0 && offer_lanes(output, data, free);
    offer_data_.set(output, data != 0);
    awaits_input_ |= !is_wanted && asked != 0;
    return is_wanted;
  }

  void allocate(Allocator<Set>& allocator, Set outputs, const Availability& free, Set& taken) {
    if (outputs.empty()) return;
    outputs &= Set(free.outputs);
    const Set free_inputs(free.inputs);
    std::size_t wanted = 0;
    requests_.outputs.clear();
    outputs.for_each([&](int port) {
      Output& output = outputs_[port];
      output.lanes &= free.lanes[port];
      requests_.inputs[port] = (askers_on(port, output.lanes) & free_inputs) - output.barred;
      if (requests_.inputs[port].empty()) return;
      requests_.lanes[port] = pointer_lane(output.lanes);
      requests_.outputs.add(port);
      ++wanted;
    });

    pairs_.clear();
    if (wanted == 1) {
      const int output = requests_.outputs.nth(0);
      pairs_.push_back(
          {allocator.allocate_one(output, requests_.lanes[output], requests_.inputs[output]),
           output});
    } else if (wanted > 1) {
      allocator.allocate(requests_, pairs_);
    }
    for (const Pairing pair : pairs_) {
      if (taken.has(pair.input)) continue;
      taken.add(pair.input);
      outputs_[pair.output].kept_to_turns = outputs_[pair.output].keeps_to_turns;
      grants_.requests.push_back(queues_.front(queue_of(pair.input, pair.output, lane_of(pair))));
      --wanted;
    }
    grants_.contended |= wanted > 0;
  }

  int lane_of(Pairing pair) {
    LaneSet waiting = outputs_[pair.output].lanes & outputs_[pair.output].asked;
    if (!is_one_bit(waiting)) {
      for_each_bit(waiting, [&](int lane) {
        if (!askers(pair.output, lane).has(pair.input)) waiting &= ~(1U << lane);
      });
    }
    return choose_lane(pair, waiting);
  }

  // A pointer for each pair of ports: with one for each output, an input could starve a lane.
  int choose_lane(Pairing pair, LaneSet waiting) {
    if ((waiting & control_) != 0 || has_one_data_lane_) return std::countr_zero(waiting);
    std::uint8_t& next = next_lane_[pair.input * ports_ + pair.output];
    const int lane = first_from(waiting, next);
    next = static_cast<std::uint8_t>(lane + 1);
    return lane;
  }

  void note_turns(const CrossbarRequest& match, LaneSet open, const Set& free, Cycle now) {
    while (open != 0) {
      const LaneSet priority = priority_of(std::countr_zero(open));
      const int served = (priority >> match.lane & 1U) != 0 ? match.input : -1;
      turns_taken_.push(now + kMatchToTurn,
                        {match.output, priority, served, outputs_[match.output].kept_to_turns,
                         askers_on(match.output, open & priority), free});
      open &= ~priority;
    }
  }

  void count_turns(Cycle now) {
    turns_taken_.drain(now, [&](const Turn& turn) {
      InputTurns<Set>& order = turns(turn.output, turn.priority);
      order.pass_over(turn.waiting, turn.free);
      if (turn.served >= 0) order.serve(turn.waiting, turn.served, turn.kept_to_turns);
      LaneSet& overdue = outputs_[turn.output].overdue;
      overdue = order.overdue() ? overdue | turn.priority : overdue & ~turn.priority;
    });
  }

  void charge(const CrossbarRequest& request, LaneSet rivals, Cycle now) {
    arbiters_[request.output].charge({request.lane, request.length, rivals}, now);
  }

  std::size_t ports_;
  std::size_t lanes_;
  LaneSet control_;
  bool fifo_;
  bool has_one_data_lane_;
  bool ranked_;
  int priorities_;
  bool keeps_turns_;
  bool awaits_input_ = false;
  std::vector<OutputArbiter> arbiters_;
  std::vector<InputTurns<Set>> turns_;  // by output and priority
  DelayLine<Turn> turns_taken_;
  std::vector<Output> outputs_;
  RequestQueues queues_;
  std::vector<Set> askers_;  // by output and lane
  std::vector<std::uint8_t> next_lane_;
  Set asked_outputs_;
  Set offer_control_;  // these two are outputs
  Set offer_data_;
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
