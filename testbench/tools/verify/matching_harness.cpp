// An allocator pairs inputs with outputs. An arbiter is an allocator with one output.

#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "verify/harness.hpp"
#include "verify/verify_keys.hpp"
#include "verilated/history.hpp"
#include "weft/base/failure.hpp"
#include "weft/policy/allocator.hpp"

namespace weft {
namespace {

constexpr int kMostRequests = 100'000;

using Matrix = std::vector<std::uint64_t>;  // for each input, a bit for each output

struct MatchingPlan {
  Design design;
  bool is_arbiter = false;
  int delay = 0;  // cycles from a request to its grant
  int iterations = 1;
  std::optional<int> most_passes;
};

PinTable pins_for(const MatchingPlan& plan, const PortMap& map) {
  PinSpec request{.name = "request_i",
                  .usual = {"req", "req_i", "request", "requests", "requests_i"}};
  PinSpec grant{.name = "grant_o",
                .direction = Direction::out,
                .usual = {"gnt", "gnt_o", "grant", "grants", "grants_o"}};
  const int bits = std::max(map.bits_of(request), 1);
  request.count = grant.count =
      plan.is_arbiter ? bits : static_cast<int>(std::lround(std::sqrt(bits)));
  request.width = grant.width = plan.is_arbiter ? 1 : request.count;
  if (request.count > kMaxRtlPorts)
    throw InputError(plan.design.where,
                     fmt::format("{} has more than {} inputs", plan.design.top, kMaxRtlPorts));
  PinTable pins = clock_and_reset();
  pins.insert(pins.end(), {request, grant});
  if (plan.is_arbiter)
    pins.push_back(
        {.name = "ready_i", .is_optional = true, .usual = {"ready", "advance", "advance_i"}});
  return pins;
}

/// A user's allocator, held to the rules of a matching.
class MatchingHarness final : public Harness {
 public:
  MatchingHarness(const HarnessOrder& order, const MatchingPlan& plan)
      : plan_(plan), is_lockstep_(order.is_lockstep) {
    device_ = order.cosim.load(plan.design, order.cosim.design_of(plan.design), "block", order.seed,
                               Clock(), [&](const PortMap& map) {
                                 PinTable pins = pins_for(plan, map);
                                 inputs_ = pins[2].count;
                                 outputs_ = pins[2].width;
                                 return pins;
                               });
    has_ready_ = device_->has_pin("ready_i");
    if (is_lockstep_ && has_ready_ && plan.delay > 0) {
      throw InputError(plan.design.where,
                       "the model does not say what a delayed grant does while ready_i is low; use "
                       "the scoreboard");
    }
    // Round robin lets each other input by once. iSLIP's bound is that of docs/proofs.md.
    const int islip_passes = (inputs_ - 1) * inputs_ * (inputs_ + 1) / 2 + inputs_;
    most_passes_ = plan.most_passes.value_or((plan.is_arbiter ? inputs_ - 1 : islip_passes) +
                                             (has_ready_ ? plan.delay : 0));
    requests_ = device_->pin("request_i");
    grants_ = device_->pin("grant_o");
  }

  Constraints limits() const override {
    return {.inputs = inputs_,
            .destinations = span_of(0, outputs_),
            // Enough that a design which starves an input is found out.
            .most_packets = std::min(4 * (most_passes_ + 1), kMostRequests),
            .stalls = has_ready_};
  }

  int reset(Cycle now) override {
    corners.note("reset with requests waiting", !is_drained());
    history_.note(now, "reset");
    waiting_.assign(inputs_, std::vector<int>(outputs_));
    passes_ = waiting_;
    asked_.assign(plan_.delay, {Matrix(inputs_), Matrix(inputs_), true});
    contended_cycles_ = 0;
    model_ = Allocators::get("islip").make<SmallPortSet>(inputs_, plan_.iterations, Seed());
    requests_.clear();
    return device_->reset(now);
  }

  void step(Cycle now, Feed& feed) override {
    Asked& asked =
        asked_.emplace_back(Matrix(inputs_), Matrix(), !feed.holds(Stimulus::Kind::stall, 0));
    for (int input = 0; input < inputs_; ++input) {
      while (const auto next = feed.take(input)) ++waiting_[input][next->packet->to];
      for (int output = 0; output < outputs_; ++output)
        asked.requests[input] |= std::uint64_t{waiting_[input][output] > 0} << output;
      requests_.element(input, inputs_).write(asked.requests[input]);
    }
    asked.unserved = asked.requests;
    if (has_ready_) device_->pin("ready_i").write(asked.is_ready);
    Matrix grants(inputs_);
    device_->tick(now, [&] {
      for (int input = 0; input < inputs_; ++input)
        grants[input] = grants_.element(input, inputs_).read<std::uint64_t>();
    });
    note(now, asked.requests, grants);
    judge(grants);
    forget_answered();
  }

  bool is_drained() const override {
    return std::ranges::all_of(
        waiting_, [](const std::vector<int>& counts) { return std::ranges::max(counts) == 0; });
  }

 private:
  struct Asked {
    Matrix requests;
    Matrix unserved;  // less those that have been granted since
    bool is_ready;
  };

  /// A pipeline may stand still while `ready_i` is low, and so answer a request that much later.
  void forget_answered() {
    while (!asked_.empty() && std::count_if(asked_.begin() + 1, asked_.end(),
                                            std::mem_fn(&Asked::is_ready)) >= plan_.delay)
      asked_.pop_front();
    // The cycles of a stall are forgotten together, so one entry serves for them.
    if (std::ssize(asked_) < plan_.delay + 2) return;
    const auto overdue = asked_.end() - 1 - plan_.delay;
    if (overdue->is_ready) return;
    std::ranges::transform(overdue[-1].requests, overdue->requests, overdue[-1].requests.begin(),
                           std::bit_or());
    asked_.erase(overdue);
  }

  void note(Cycle now, const Matrix& requests, const Matrix& grants) {
    std::array<std::uint64_t, 2> by_input{};
    for (int input = 0; input < inputs_; ++input) {
      by_input = {by_input[0] | requests[input] << input, by_input[1] | grants[input] << input};
      if (!plan_.is_arbiter && (requests[input] | grants[input]) != 0)
        history_.note(now, "input {}: requests {:#b}, grants {:#b}", input, requests[input],
                      grants[input]);
    }
    if (plan_.is_arbiter && (by_input[0] | by_input[1]) != 0)
      history_.note(now, "requests {:#b}, grants {:#b}, ready {}", by_input[0], by_input[1],
                    asked_.back().is_ready);
  }

  [[noreturn]] void fail(const std::string& what) const { throw Failure(history_.after(what)); }
  std::string name_of(int input, int output) const {
    return plan_.is_arbiter ? fmt::format("input {}", input)
                            : fmt::format("input {} for output {}", input, output);
  }

  void judge(const Matrix& grants) {
    const auto answered = asked_.end() - 1 - plan_.delay;
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `serve` changes the original
    const Asked asked = *answered;
    const auto is_set = [](std::uint64_t row) { return row != 0; };
    const auto askers = std::ranges::count_if(asked.requests, is_set);
    corners.note("one input asks", askers == 1);
    corners.note("all inputs ask", askers == inputs_);
    if (has_ready_) corners.note("requests wait for ready", askers > 0 && !asked_.back().is_ready);
    require_matching(grants, answered + 1);
    if (!asked_.back().is_ready) return;
    if (std::ranges::any_of(asked.unserved, is_set) && std::ranges::none_of(grants, is_set) &&
        std::all_of(answered, asked_.end(), std::mem_fn(&Asked::is_ready)))
      fail("it grants nothing, though there are requests");
    if (is_lockstep_) compare(asked.requests, grants);
    if (std::ranges::any_of(grants, is_set)) serve(asked.unserved, grants);
  }

  void require_matching(const Matrix& grants, const std::deque<Asked>::iterator& too_late) {
    std::uint64_t granted = 0;
    for (int input = 0; input < inputs_; ++input) {
      const int output = std::countr_zero(grants[input]);
      std::uint64_t unasked = grants[input];
      std::for_each(asked_.begin(), too_late,
                    [&](const Asked& asked) { unasked &= ~asked.requests[input]; });
      if (unasked != 0)
        fail(fmt::format("it grants {}, which has not asked",
                         name_of(input, std::countr_zero(unasked))));
      if (std::popcount(grants[input]) > 1)
        fail(fmt::format("it grants input {} two outputs at once", input));
      if ((granted & grants[input]) != 0)
        fail(fmt::format("it grants {}, and another input at once", name_of(input, output)));
      granted |= grants[input];
    }
  }

  void compare(const Matrix& asked, const Matrix& grants) {
    Requests<SmallPortSet> requests(inputs_);
    for (int input = 0; input < inputs_; ++input) {
      for_each_bit(asked[input], [&](int output) {
        requests.inputs[output].add(input);
        requests.outputs.add(output);
      });
    }
    std::vector<Pairing> pairs;
    model_->allocate(requests, pairs);
    Matrix expected(inputs_);
    for (const Pairing pair : pairs) expected[pair.input] = std::uint64_t{1} << pair.output;
    const auto [model, rtl] = std::ranges::mismatch(expected, grants);
    if (model == expected.end()) return;
    fail(fmt::format("lockstep mismatch on grant_o[{}]: the model has {:#b}, the RTL has {:#b}",
                     model - expected.begin(), *model, *rtl));
  }

  void serve(const Matrix& asked, const Matrix& grants) {
    bool is_contended = false;
    for (int input = 0; input < inputs_; ++input) {
      is_contended |= (asked[input] & ~grants[input]) != 0;
      for (Asked& each : asked_) each.unserved[input] &= ~grants[input];
      for (int output = 0; output < outputs_; ++output) {
        const bool is_granted = ((grants[input] >> output) & 1U) != 0;
        int& passes = passes_[input][output];
        passes = ((asked[input] >> output) & 1U) != 0 && !is_granted ? passes + 1 : 0;
        if (passes > most_passes_)
          fail(fmt::format("it starves {}, which has been passed over {} times in a row",
                           name_of(input, output), passes));
        corners.note("each request granted", is_granted, input * outputs_ + output,
                     inputs_ * outputs_);
        if (!is_granted || waiting_[input][output] == 0) continue;
        --waiting_[input][output];
        ++checked;
      }
    }
    contended_cycles_ = is_contended ? contended_cycles_ + 1 : 0;
    if (inputs_ > 1)
      corners.note("contention outlasts most_passes", contended_cycles_ > most_passes_);
  }

  const MatchingPlan& plan_;
  bool is_lockstep_;
  std::unique_ptr<MappedDevice> device_;
  Pin requests_;
  Pin grants_;
  std::unique_ptr<Allocator<SmallPortSet>> model_;
  int inputs_ = 0;
  int outputs_ = 0;
  bool has_ready_ = false;
  int most_passes_ = 0;
  int contended_cycles_ = 0;
  std::vector<std::vector<int>> waiting_;
  std::vector<std::vector<int>> passes_;
  std::deque<Asked> asked_;  // in the cycles that may still be answered
  History history_;
};

template <bool kIsArbiter>
HarnessMaker plan_matching(Section& section, const Design& design) {
  MatchingPlan plan{design, kIsArbiter, section.read(keys::block::kDelayCycles)};
  if (!kIsArbiter) plan.iterations = section.read(keys::block::kIterations);
  if (section.has(keys::block::kMostPasses))
    plan.most_passes = section.read(keys::block::kMostPasses);
  return
      [plan](const HarnessOrder& order) { return std::make_unique<MatchingHarness>(order, plan); };
}

const bool kAdded = BlockHarnesses::add("arbiter", plan_matching<true>) &&
                    BlockHarnesses::add("allocator", plan_matching<false>);

}  // namespace
}  // namespace weft
