#include "assume/assumed_scenario.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>

#include "input/refusal.hpp"
#include "resolve/presets.hpp"
#include "topology/topology_file.hpp"
#include "traces/trace.hpp"
#include "traffic/flow_file.hpp"
#include "weft/base/port_set.hpp"

namespace weft {
namespace {

constexpr int kMostInStar = 64;
/// A leaf gives half of its ports to hosts.
constexpr int kMostInLeafSpine = (kMaxPorts / 2) * (kMaxPorts / 2);
constexpr const char* kUsualTraffic = "{pattern: permutation, flow_size: 2MB}";
/// For a file that makes its flows for any fabric.
constexpr const char* kUsualFabric = "{kind: fat-tree, radix: 4}";

bool is_wefts_own(const TextFile& start) {
  for (std::string_view rest = start.text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    for (const char* sign :
         {"topology:", "traffic:", "scenario:", "preset:", "{\"", "  \"format\""}) {
      if (line.starts_with(sign)) return true;
    }
  }
  return false;
}

/// Whether a line starts as "seed: 1" does, or as a map between braces.
bool starts_with_key(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const std::size_t end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz_\"");
  return line.starts_with('{') || (end != 0 && end != std::string_view::npos && line[end] == ':');
}

/// An error of YAML's would mislead the owner of a file that was never meant to be YAML.
void refuse_foreign(const std::filesystem::path& file, const TextFile& start) {
  const std::filesystem::path ending = file.extension();
  if (start.text.empty() || ending == ".yaml" || ending == ".yml" || ending == ".json") return;
  for (std::string_view rest = start.text; !rest.empty();) {
    if (starts_with_key(take_line(rest))) return;
  }
  try {
    load_yaml(file);
  } catch (const InputError&) {
    refuse_unknown(file);
  }
}

/// htsim's fat tree if it has just so many, and otherwise one without oversubscription.
std::string fabric_for(int hosts) {
  const auto radix = static_cast<int>(std::lround(std::cbrt(4.0 * hosts)));
  if (radix >= 4 && radix % 2 == 0 && radix * radix * radix == 4 * hosts)
    return fmt::format("{{kind: fat-tree, radix: {}, tiers: 3}}", radix);
  if (hosts <= kMostInStar) return fmt::format("{{kind: star, hosts: {}}}", hosts);
  const auto side = static_cast<int>(std::ceil(std::sqrt(hosts)));
  int each = side;
  while (hosts % each != 0 && each > side / 2) --each;
  if (hosts % each != 0) each = side;
  return fmt::format("{{kind: leaf-spine, leaves: {0}, hosts_per_leaf: {1}, spines: {1}}}",
                     divide_up(hosts, each), each);
}

struct Assumed {
  Node node;
  std::string text;

  static Assumed of(const std::string& yaml, const Location& where) {
    return {parse_yaml(yaml, where), yaml};
  }
};

Assumed star_of(const std::vector<FlowList::End>& ends, const Location& where) {
  std::map<std::string, const FlowList::End*> hosts;  // in whatever letter case
  for (const FlowList::End& end : ends) hosts.emplace(boost::to_upper_copy(end.name), &end);
  if (hosts.size() > kMaxPorts)
    throw InputError(
        where,
        fmt::format("it names more than {} hosts; give it a topology, or number them", kMaxPorts));
  std::string centre = "S0";
  while (hosts.contains(centre)) centre += '_';

  Node topology = parse_yaml(
      fmt::format("{{kind: custom, hosts: [], switches: [{}], links: []}}", centre), where);
  for (const auto& [capitals, end] : hosts) {
    const Node name{.kind = Node::Kind::scalar, .text = end->name, .where = end->where};
    topology.find("hosts")->children.push_back(name);
    topology.find("links")
        ->children
        .emplace_back(parse_yaml(fmt::format("{{between: [host, {}]}}", centre), end->where))
        .set("between.0", name);
  }
  return {topology, fmt::format("one switch for its {} named hosts", hosts.size())};
}

/// The warnings come again when the scenario is read.
Assumed fabric_for(const Node& traffic, const Location& where, std::vector<std::string>& warnings) {
  Section section(traffic, "traffic", warnings);
  const Node usual = parse_yaml(kUsualFabric, where);
  Section fabric(usual, "topology", warnings);
  const std::optional<FlowList> list =
      read_flow_file(section, Topologies::get("fat-tree")(fabric, {}), Seed());
  if (!list)
    return Assumed::of(fabric_for(static_cast<int>(load_trace(section).ranks.size())), where);
  int hosts = list->hosts;
  for (const FlowList::End& end : list->ends) {
    const std::optional<int> number = host_number(end.name);
    if (!number) return star_of(list->ends, where);
    if (*number >= kMostInLeafSpine)
      throw InputError(
          end.where,
          fmt::format(
              "host {} is past the limit of {} hosts for an assumed fabric; give a topology",
              *number, kMostInLeafSpine));
    hosts = std::max(hosts, *number + 1);
  }
  return Assumed::of(fabric_for(hosts), where);
}

/// Whether the flags at most adjust what is assumed.
bool is_left_open(const Node* section) {
  if (section == nullptr) return true;
  if (section->key == "traffic")
    return section->children.size() == 1 && section->find("flow_size") != nullptr;
  return section->kind == Node::Kind::map && section->find("kind") == nullptr &&
         section->find("file") == nullptr;
}

}  // namespace

std::optional<AssumedScenario> assume_scenario(const std::filesystem::path& file,
                                               const Overrides& overrides, Purpose purpose) {
  const TextFile start = glimpse(file);
  if (is_wefts_own(start)) return std::nullopt;
  std::optional<std::string> format = format_of<FlowFormats>(start);
  const std::optional<std::string> fabric_format =
      format ? std::nullopt : format_of<TopologyFormats>(start);
  if (!format) format = fabric_format ? fabric_format : format_of<TraceFormats>(start);
  if (!format) {
    refuse_foreign(file, start);
    return std::nullopt;
  }

  const Location where{start.where.file, 1};
  const char* own = fabric_format ? "topology" : "traffic";
  const char* other = fabric_format ? "traffic" : "topology";
  const Node path{.kind = Node::Kind::scalar, .text = absolute(file).string(), .where = where};
  Node document{.where = where};
  document.set(fmt::format("{}.file", own), path);
  Node asked = document;
  overrides.apply_to(asked);
  const Node* kept = asked.find(own) != nullptr ? asked.find(own)->find("file") : nullptr;
  if (kept == nullptr || path_in(*kept) != path_in(path))
    throw InputError(where,
                     fmt::format("this is {}, and --set replaces the {}, so it would not be read",
                                 *format, own));
  asked = apply_presets(asked).value_or(asked);
  std::vector<std::string> assumptions;
  if (is_left_open(asked.find(other)) && (!fabric_format || purpose == Purpose::run)) {
    std::vector<std::string> warnings;
    const Assumed assumed = keeping(warnings, [&] {
      return fabric_format ? Assumed::of(kUsualTraffic, where)
                           : fabric_for(*asked.find(own), where, warnings);
    });
    document.set(other, assumed.node);
    assumptions.push_back(fmt::format("{}: {}{}", other, assumed.text,
                                      asked.find(other) != nullptr ? ", as --set changes it" : ""));
  }
  const auto lacks = [&](const char* key) { return asked.find(key) == nullptr; };
  if (!fabric_format && lacks("link") && lacks(other))
    assumptions.emplace_back("links of 100Gbps and 500ns");
  if (lacks("preset") && lacks("switch") && lacks("nic"))
    assumptions.emplace_back(
        "credit flow control, ECMP and no congestion control (try --set preset=uec)");
  assumptions.emplace_back("Weft's defaults for the rest");
  return AssumedScenario{document,
                         start.where.says(fmt::format("note: this is {}. Assumed: {}", *format,
                                                      fmt::join(assumptions, "; ")))};
}

void refuse_unknown(const std::filesystem::path& file) {
  refuse_format(file, fmt::format("a scenario, which is a map of keys and values; {}; {}; {}",
                                  fmt::join(FlowFormats::names(), "; "),
                                  fmt::join(TopologyFormats::names(), "; "),
                                  fmt::join(TraceFormats::names(), "; ")));
}

}  // namespace weft
