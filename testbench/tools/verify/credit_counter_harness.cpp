// A counter of single credits, whose outputs come from its registers.

#include <fmt/format.h>

#include "verify/credit_sink.hpp"
#include "verify/harness.hpp"
#include "verify/verify_keys.hpp"
#include "verilated/history.hpp"
#include "weft/base/failure.hpp"

namespace weft {
namespace {

struct CounterPlan {
  Design design;
  int credits = 0;
  int delay = 0;  // cycles that a refund may take beyond the first
};

PinTable counter_pins(const PortMap& /*map*/) {
  PinTable pins = clock_and_reset();
  pins.insert(pins.end(),
              {{.name = "spend_i", .usual = {"spend", "take", "take_i"}},
               {.name = "refund_i", .usual = {"refund", "give", "give_i"}},
               {.name = "available_o", .direction = Direction::out, .usual = {"available"}},
               {"count_o", Direction::out, 32, 0, {}, true, true, {"count"}}});
  return pins;
}

/// A user's credit counter, beside the model of one.
class CounterHarness final : public Harness {
 public:
  CounterHarness(const HarnessOrder& order, const CounterPlan& plan)
      : plan_(plan),
        delay_(order.is_lockstep ? 0 : plan.delay),
        seed_(order.seed),
        device_(order.cosim.load(plan.design, order.cosim.design_of(plan.design), "block",
                                 order.seed, Clock(), counter_pins)),
        left_(plan.credits) {}

  Constraints limits() const override {
    return {.most_packets = 4 * plan_.credits, .stalls = false, .starves = true};
  }

  int reset(Cycle now) override {
    corners.note("reset with credits out", left_ < plan_.credits);
    history_.note(now, "reset");
    left_ = plan_.credits;
    recent_refunds_.assign(delay_, false);
    sink_.emplace(seed_);
    drive(false, false);
    return device_->reset(now);
  }

  void step(Cycle now, Feed& feed) override {
    const bool is_available = device_->pin("available_o").read<bool>();
    judge(is_available);
    const bool spends = is_available && feed.take(0);
    const bool refunds = sink_->free(now, feed.holds(Stimulus::Kind::starve, 0)).valid;
    if (spends) sink_->hold(now, 0, 1);
    corners.note("last credit spent", spends && left_ == 1);
    corners.note("spend and refund at once", spends && refunds);
    corners.note("refund with none left", refunds && left_ == 0);
    corners.note("all credits back", refunds && !spends && left_ + 1 == plan_.credits);
    if (spends || refunds)
      history_.note(now, "spend {}, refund {}, with {} left", spends, refunds, left_);
    left_ += (refunds ? 1 : 0) - (spends ? 1 : 0);
    checked += spends ? 1 : 0;
    recent_refunds_.push_back(refunds);
    recent_refunds_.pop_front();
    drive(spends, refunds);
    device_->tick(now);
  }

  bool is_drained() const override { return left_ == plan_.credits; }

 private:
  void drive(bool spends, bool refunds) const {
    device_->pin("spend_i").write(spends);
    device_->pin("refund_i").write(refunds);
  }

  void judge(bool is_available) const {
    const auto least = left_ - std::ranges::count(recent_refunds_, true);
    const auto count = device_->pin("count_o").read<std::int64_t>();
    std::string what;
    if (device_->has_pin("count_o") && (count > left_ || count < least))
      what = fmt::format("it counts {} credits, and {} are left", count, left_);
    if (is_available && left_ == 0) what = "it offers a credit, and all are spent";
    if (!is_available && least > 0)
      what = fmt::format("it offers no credit, and {} are left", left_);
    if (!what.empty()) throw Failure(history_.after(what));
  }

  const CounterPlan& plan_;
  int delay_;
  Seed seed_;
  std::unique_ptr<MappedDevice> device_;
  int left_;
  std::deque<bool> recent_refunds_;  // which it need not have counted yet
  std::optional<CreditSink> sink_;
  History history_;
};

HarnessMaker plan_counter(Section& section, const Design& design) {
  const CounterPlan plan{design, section.read(keys::block::kCredits),
                         section.read(keys::block::kDelayCycles)};
  return
      [plan](const HarnessOrder& order) { return std::make_unique<CounterHarness>(order, plan); };
}

const bool kAdded = BlockHarnesses::add("credit-counter", plan_counter);

}  // namespace
}  // namespace weft
