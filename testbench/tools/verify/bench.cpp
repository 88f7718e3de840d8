#include "verify/bench.hpp"

#include <fmt/format.h>

#include <limits>

#include "resolve/run/stage.hpp"
#include "verify/verify_keys.hpp"
#include "weft/base/failure.hpp"

namespace weft {
namespace {

/// After the last packet: time for a second copy to come out, or for the last credits.
constexpr Cycle kSettlingCycles = 256;
constexpr int kUsualPackets = 48;

Node take_section(Node& document, const std::string& key) {
  const Node* found = document.find(key);
  Node section = found != nullptr ? *found : Node{.where = document.where};
  std::erase_if(document.children, [&](const Node& each) { return each.key == key; });
  return section;
}

bool is_block(const Node& document) {
  const Node* design = document.find("design");
  return document.find("topology") == nullptr && design != nullptr &&
         design->kind == Node::Kind::map && design->find("stands_for") == nullptr;
}

int usual_device(const Plan& plan) {
  for (const Design& design : plan.designs) {
    if (design.is_device()) return design.devices.front();
  }
  const Topology& topology = plan.topology;
  return std::ssize(topology.devices()) > topology.hosts() ? topology.hosts() : 0;
}

void narrow_sizes(Section& verify, Constraints& can) {
  if (can.most_bytes == 0) return;
  const Range<int> range{can.least_bytes, can.most_bytes};
  const int step = can.byte_step;
  can.least_bytes =
      divide_up(verify.read(keys::verify::kLeastSize, range.least, range), step) * step;
  can.most_bytes =
      verify.read(keys::verify::kMostSize, range.most, {can.least_bytes, range.most}) / step * step;
}

void narrow_troubles(Section& verify, Constraints& can) {
  const std::vector<std::string> left_out =
      verify.choices(keys::verify::kWithout, keys::verify::kWithout.options());
  const auto keeps = [&](const char* name) { return std::ranges::count(left_out, name) == 0; };
  can.stalls &= keeps("stalls");
  can.waits_for_valid &= keeps("stalls");
  can.starves &= keeps("starving");
  can.gaps &= keeps("gaps");
  can.errors &= keeps("errors");
  can.resets &= keeps("resets");
}

void play(Harness& harness, Feed& feed, Cycle& now) {
  harness.reset(kSetUpCycle);
  for (Cycle settled = 0; settled < kSettlingCycles;) {
    if (feed.advance(now)) {
      // A core cannot be reset before it has ticked.
      if (now > 0) now += harness.reset(now);
      continue;
    }
    harness.step(now, feed);
    settled = feed.is_spent() && harness.is_drained() ? settled + 1 : 0;
    ++now;
  }
  harness.audit();
}

}  // namespace

Bench::Bench(Node document, CosimOptions options) : options_(std::move(options)) {
  if (!options_.builder) options_.builder = std::make_shared<RtlBuilder>();
  const Node section = take_section(document, "verify");
  Section verify(section, "verify", warnings_);
  is_lockstep_ = verify.read(keys::verify::kCompare) == "lockstep";
  is_block(document) ? plan_block(document) : plan_device(document, verify);
  first_seed_ = std::stoull(settings_.find("seed")->text);

  // Only the design's own pins can say what it may be given.
  Cosimulation cosim(options_, plan_ ? plan_->module_design() : nullptr);
  const std::unique_ptr<Harness> harness = make_harness_({cosim, Seed(), is_lockstep_});
  cosim.require_stand_in_use();
  warnings_.insert(warnings_.end(), cosim.warnings().begin(), cosim.warnings().end());
  read_cases(verify, harness->limits());
  verify.refuse_unknown_keys();
  settings_.set("verify", verify.settings());
}

void Bench::plan_device(const Node& document, Section& verify) {
  plan_ = std::make_unique<Plan>(resolve(document, Purpose::verification));
  const Plan& plan = *plan_;
  const Topology& topology = plan.topology;
  warnings_.insert(warnings_.end(), plan.warnings.begin(), plan.warnings.end());
  settings_ = plan.settings;
  name_ = verify.read(keys::verify::kDevice, topology.device(usual_device(plan)).name);
  const int device = topology.device_named(name_, verify.where(keys::verify::kDevice));
  Section root(document, "", warnings_);
  require_rtl(root, plan, device);

  const Design* design = plan.design_for(device);
  const bool is_nic = device < topology.hosts();
  const bool is_axi = design != nullptr && design->interface == kAxiStream;
  if (is_axi && is_lockstep_)
    verify.refuse(keys::verify::kCompare,
                  "is lockstep, and the model has no AXI4-Stream pins; use scoreboard");
  make_harness_ = (is_nic   ? plan_nic_harness
                   : is_axi ? plan_axi_harness
                            : plan_flit_harness)(verify, plan, device);

  if (design == nullptr) design = plan.module_design();
  name_ += design != nullptr ? " (" + design->top + ')' : " (Weft's RTL)";
}

void Bench::plan_block(const Node& document) {
  Section root(document, "", warnings_);
  read_seed(root);
  Section& section = root.section("design");
  const auto kind = section.peek("interface");
  if (!kind || kind == kFlitLink || kind == kAxiStream) {
    root.refuse("topology",
                fmt::format("is missing, and gives a device its ports and routes; try "
                            "{{kind: star, hosts: 4}}, with design.stands_for: switch"));
  }
  Design design = read_design(section, BlockHarnesses::names());
  read_start_up(section, design);
  make_harness_ = BlockHarnesses::get(design.interface)(section, design);
  root.refuse_unknown_keys();
  settings_ = root.settings();
  name_ = design.top;
}

void Bench::read_cases(Section& verify, const Constraints& limits) {
  constraints_ = limits;
  const bool is_directed = verify.has(keys::verify::kDirected);
  cases_ = verify.read(keys::verify::kCases, is_directed ? 1 : 100);
  constraints_.most_packets = verify.read(
      keys::verify::kPackets, std::max({kUsualPackets, 6 * limits.inputs, limits.most_packets}));
  narrow_sizes(verify, constraints_);
  narrow_troubles(verify, constraints_);
  if (!is_directed) return;
  directed_.emplace();
  for (Section* item : verify.sections(keys::verify::kDirected))
    directed_->push_back(read_stimulus(*item, limits));
  std::ranges::stable_sort(*directed_, {}, &Stimulus::at);
}

Stimuli Bench::stimuli_of(std::uint64_t seed) const {
  return directed_ ? *directed_ : draw_case(constraints_, Seed(seed));
}

CaseOutcome Bench::run(std::uint64_t seed, const Stimuli& stimuli,
                       const CosimOptions& options) const {
  Cosimulation cosim(options, plan_ ? plan_->module_design() : nullptr);
  const std::unique_ptr<Harness> harness =
      make_harness_({cosim, Seed(seed), is_lockstep_, &constraints_});

  Feed feed(stimuli, constraints_.inputs, Seed(seed));
  CaseOutcome outcome;
  try {
    play(*harness, feed, outcome.cycles);
  } catch (const Failure& failure) {
    outcome.failure = fmt::format("cycle {}: {}", outcome.cycles, failure.what());
  }
  cosim.commit();
  outcome.checked = harness->checked;
  outcome.corners = harness->corners;
  outcome.coverage = cosim.coverage();
  return outcome;
}

}  // namespace weft
