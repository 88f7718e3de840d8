#include "synth/blocks.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <ranges>

#include "fabric/device_cores.hpp"
#include "input/spelling.hpp"
#include "plan/rtl_limits.hpp"
#include "system/files.hpp"

namespace weft {
namespace {

constexpr std::int64_t kMostParameter = 1 << 24;

/// The greatest parameters that the RTL's packages and unrolled loops allow.
const std::map<std::string, std::int64_t> kLimits{
    {"Ports", kMaxRtlPorts}, {"Lanes", kMaxLanes},   {"Iterations", 16},    {"FlitsPerCycle", 64},
    {"FlitBytes", 8192},     {"Recoveries", 15},     {"Queueings", 3},      {"AllPaths", 1},
    {"Allocators", 3},       {"Reach", kMaxReach},   {"PacerSlots", 65536}, {"Width", 65536},
    {"CellBytes", 8192},     {"Banks", kMaxRtlBanks}};
const std::vector<std::string> kPowersOfTwo{"DelaySlots",  "StagingBeats", "RetryBeats", "Depth",
                                            "Connections", "ReceiveSlots", "Reach"};
const std::vector<std::string> kMayBeZero{"AllPaths", "HasQueues",  "QueuesCells",  "FirstFree",
                                          "Banks",    "StateSlots", "CacheEntries", "FlowEntries",
                                          "Totals",   "Samples"};

std::string rule_broken(const std::string& name, std::int64_t value) {
  const std::int64_t least = std::ranges::count(kMayBeZero, name) != 0 ? 0 : 1;
  const std::int64_t most = kLimits.contains(name) ? kLimits.at(name) : kMostParameter;
  if (value < least || value > most)
    return fmt::format("a whole number from {} to {}", least, most);
  const bool is_power = value > 1 && std::has_single_bit(static_cast<std::uint64_t>(value));
  return is_power || std::ranges::count(kPowersOfTwo, name) == 0 ? "" : "a power of two, from 2";
}

}  // namespace

RtlDesign block_named(const std::string& name, const std::filesystem::path& sources) {
  std::vector<std::string> known;
  for (const std::filesystem::path& file : rtl_modules(sources)) {
    const std::string module = file.stem();
    if (module == "weft_ram") continue;
    known.push_back(module.starts_with("weft_") ? module.substr(5) : module);
    if (!boost::iequals(name, module) && !boost::iequals(name, known.back())) continue;

    RtlDesign design{module};
    const std::string text = read_file(file);
    const RE2 parameter(R"(\n\s*parameter\s[\w ]*?(\w+)\s*=\s*(?:1'b)?(\d+))");
    re2::StringPiece rest(text);
    std::string key;
    for (std::int64_t value = 0; RE2::FindAndConsume(&rest, parameter, &key, &value);) {
      design.parameters[key] = value;
    }
    return design;
  }
  throw InputError(fmt::format("weft: there is no block '{}'; did you mean '{}'? They are: {}",
                               name, nearest(name, known), fmt::join(known, ", ")));
}

void set_parameter(RtlDesign& design, const std::string& assignment, const Location& where) {
  const std::string name = assignment.substr(0, assignment.find('='));
  const auto found = std::ranges::find_if(design.parameters, [&](const auto& parameter) {
    return boost::iequals(parameter.first, name);
  });
  if (found == design.parameters.end()) {
    throw InputError(
        where,
        fmt::format("{} has no parameter '{}'; it has {}", design.top, name,
                    design.parameters.empty()
                        ? "none"
                        : fmt::to_string(fmt::join(std::views::keys(design.parameters), ", "))));
  }
  const std::string_view text =
      std::string_view(assignment).substr(std::min(name.size() + 1, assignment.size()));
  std::int64_t value = -1;
  if (std::from_chars(text.begin(), text.end(), value).ptr != text.end()) value = -1;
  if (const std::string rule = rule_broken(found->first, value); !rule.empty())
    throw InputError(where, fmt::format("{} is '{}', and should be {}", found->first, text, rule));
  found->second = value;
}

RtlDesign design_to_cover(const Plan& plan, const std::vector<Part>& parts) {
  RtlDesign all;
  for (const auto [device, network] : parts) {
    const Topology::Device& part = plan.topology.device(device);
    const std::optional<RtlLack> lack =
        device < plan.topology.hosts()
            ? lack_of_rtl(plan.nic_spec_at(device, network))
            : lack_of_rtl(plan.switch_spec_at(device), static_cast<int>(part.ports.size()));
    if (lack)
      throw InputError(part.where, fmt::format("{} cannot be synthesised: there is no RTL for {}",
                                               part.name, lack->what));
    const RtlDesign design = design_of(plan, {device, network}, Fit::exact);
    // Of two architectures, the first class's is built.
    if (!all.top.empty() && all.top != design.top) continue;
    all.top = design.top;
    all.allocator = design.allocator;
    for (const auto& [name, value] : design.parameters)
      all.parameters[name] = std::max(all.parameters[name], value);
  }
  return all;
}

RtlDesign design_to_cover(const Plan& plan, const std::string& kind) {
  const std::optional<std::vector<int>> devices = plan.topology.devices_of_kind(kind);
  if (!devices)
    throw InputError(fmt::format(
        "weft: a scenario gives the sizes of a switch, a router or a nic, and not of '{}'", kind));
  if (devices->empty())
    throw InputError(plan.topology.device(0).where, "the topology has no " + kind);
  std::vector<Part> parts;
  for (const int device : *devices)
    std::ranges::copy(parts_of(plan.topology, device), back_inserter(parts));
  std::ranges::stable_sort(parts, {},
                           [&](Part part) { return plan.classes[part.network][part.device]; });
  return design_to_cover(plan, parts);
}

}  // namespace weft
