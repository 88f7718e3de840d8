// htsim's fat tree: three counts, and then a block for each tier, from the leaves up.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "input/lines.hpp"
#include "topology/fat_tree.hpp"
#include "topology/topology_file.hpp"
#include "weft/base/port_set.hpp"

namespace weft {
namespace {

struct Key {
  std::string_view name;
  Range<long double> range;
  bool is_whole = true;
};

constexpr auto kHeadKeys =
    std::to_array<Key>({{"Nodes", {1, kMaxHosts}}, {"Tiers", {2, 3}}, {"Podsize", {1, kMaxHosts}}});
constexpr auto kTierKeys = std::to_array<Key>({{"Downlink_speed_Gbps", {0.001, 25'600}, false},
                                               {"Downlink_Latency_ns", {0, 1e9}, false},
                                               {"Switch_Latency_ns", {0, 1e6}, false},
                                               {"Radix_Down", {1, kMaxPorts}},
                                               {"Radix_Up", {0, kMaxPorts}},
                                               {"Bundle", {1, kMaxPorts}},
                                               {"Oversubscribed", {1, kMaxPorts}, false},
                                               {"Queue_Up", {1, 1 << 28}},
                                               {"Queue_Down", {1, 1 << 28}}});

/// One block of settings in htsim's topology file: the head, or a tier.
class Block {
 public:
  explicit Block(Location where) : where_(std::move(where)) {}

  void read(Lines& lines, std::span<const Key> keys) {
    const auto key =
        std::ranges::find_if(keys, [&](const Key& each) { return lines.take(each.name); });
    if (key == keys.end()) {
      std::string names;
      for (const Key& each : keys) names += fmt::format("{}, ", each.name);
      lines.refuse(names + "or Tier");
    }
    const auto [least, most] = key->range;
    lines.ungrouped(most);
    const long double value =
        key->is_whole
            ? lines.take_count({static_cast<int>(least), static_cast<int>(most)}, key->name)
            : lines.take_number(key->range, key->name);
    if (!values_.emplace(key->name, Value{value, lines.where()}).second)
      throw InputError(lines.where(), fmt::format("{} is given twice", key->name));
  }

  bool has(std::string_view key) const { return values_.contains(key); }
  long double number(std::string_view key, std::optional<long double> usual = kRequired) const {
    if (!has(key) && !usual) refuse(key, "is missing here");
    return has(key) ? values_.at(key).number : *usual;
  }
  int count(std::string_view key, std::optional<long double> usual = kRequired) const {
    return static_cast<int>(number(key, usual));
  }
  Time time(std::string_view key, std::optional<long double> usual = kRequired) const {
    return Time{std::llround(1000 * number(key, usual))};
  }
  /// How many times `part` goes into the key's value.
  int share(std::string_view key, int part, std::string_view what) const {
    if (count(key) == 0 || count(key) % part != 0)
      refuse(key, fmt::format("should be a multiple of {}, {}", what, part));
    return count(key) / part;
  }
  const Location& where(std::string_view key) const {
    return has(key) ? values_.at(key).where : where_;
  }
  [[noreturn]] void refuse(std::string_view key, const std::string& why) const {
    throw InputError(where(key), fmt::format("{} {}", key, why));
  }

 private:
  struct Value {
    long double number;
    Location where;
  };

  Location where_;
  std::map<std::string_view, Value> values_;
};

struct Blocks {
  Block head;
  std::vector<Block> tiers;
};

bool starts_tree(Lines line) {
  return std::ranges::any_of(kHeadKeys, [&](const Key& key) { return line.take(key.name); }) &&
         line.has_number();
}

bool recognises(const TextFile& start) {
  return Lines(start).skip_title(
      [](Lines line) { return (line.take("Tiers") || line.take("Podsize")) && line.has_number(); });
}

Blocks read_blocks(const TopologyFormat::Source& source) {
  Lines lines(source.file);
  lines.skip_title(starts_tree, &source.section);
  Block head(lines.where());
  std::map<int, Block> tiers;
  Block* block = &head;
  do {
    if (lines.take("Tier")) {
      const int number = lines.take_count({0, head.count("Tiers") - 1}, "one of the Tiers");
      block = &tiers.try_emplace(number, lines.where()).first->second;
    } else {
      block->read(lines, block == &head ? std::span<const Key>(kHeadKeys) : kTierKeys);
    }
    lines.expect_end();
  } while (lines.next_line());

  Blocks blocks{head};
  for (int number = 0; number < head.count("Tiers"); ++number) {
    if (!tiers.contains(number))
      head.refuse("Tiers",
                  fmt::format("is {}, and there is no Tier {}", head.count("Tiers"), number));
    blocks.tiers.push_back(tiers.at(number));
  }
  return blocks;
}

/// The radixes up, and that down from the leaves, settle the wiring. The rest must agree.
FatTree shape_of(const Blocks& blocks, Section& section) {
  const auto& [head, tiers] = blocks;
  if (tiers[0].count("Bundle", 1) != 1)
    tiers[0].refuse("Bundle", "should be 1 for the hosts' links");
  FatTree tree{.hosts_per_leaf = tiers[0].count("Radix_Down"), .where = head.where("Nodes")};
  tree.pods = tiers.size() == 3 ? head.share("Nodes", head.count("Podsize"), "Podsize") : 1;
  tree.leaves_per_pod = head.share(tiers.size() == 3 ? "Podsize" : "Nodes", tree.hosts_per_leaf,
                                   "Tier 0's Radix_Down");
  if (tiers.size() == 2 && head.count("Podsize", head.count("Nodes")) != head.count("Nodes"))
    section.warn_at(head.where("Podsize"), "Podsize has no effect: two tiers make one pod");
  if (tiers.back().count("Radix_Up", 0) != 0)
    section.warn_at(tiers.back().where("Radix_Up"), "Radix_Up has no effect in the top tier");
  long double speedup = 1;
  for (std::size_t number = 1; number < tiers.size(); ++number) {
    const Block& below = tiers[number - 1];
    const Block& tier = tiers[number];
    const int bundle = tier.count("Bundle", 1);
    tree.uplinks.push_back({below.share("Radix_Up", bundle, "the next tier's Bundle"), bundle});

    // htsim's own check counts a faster link as several.
    const long double step =
        tier.number("Downlink_speed_Gbps") / below.number("Downlink_speed_Gbps");
    speedup *= step;
    const int ports = (number == 1 ? tree.leaves_per_pod : tree.pods) * bundle;
    const int given = tier.count("Radix_Down");
    if (given != ports && given * speedup != ports)
      tier.refuse("Radix_Down", fmt::format("is {}, and the tier below has {} links for each of "
                                            "this one's switches",
                                            given, ports));
    const long double ratio = below.number("Radix_Down") / below.number("Radix_Up");
    const long double stated = below.number("Oversubscribed", ratio);
    if (stated != ratio && stated != ratio / step) {
      section.warn_at(
          below.where("Oversubscribed"),
          fmt::format("Oversubscribed has no effect: the radixes and speeds make it {:g}",
                      ratio / step));
    }
  }
  return tree;
}

/// All switches have one latency, the least. Half of what a tier has more goes to each of its
/// links.
std::optional<Time> lay_cables(const TopologyFormat::Source& source,
                               const std::vector<Block>& tiers, FatTree& tree) {
  constexpr std::string_view kLatency = "Switch_Latency_ns";
  Time least = kNever;
  for (const Block& tier : tiers) least = std::min(least, tier.time(kLatency, 0));
  Time extra_below{};
  for (const Block& tier : tiers) {
    const Time extra = (tier.time(kLatency, 0) - least) / 2;
    if (extra != Time{}) {
      source.section.warn_at(tier.where(kLatency),
                             "all switches have the least Switch_Latency_ns, "
                             "and the rest of this is added to its links");
    }
    Topology::Cable& cable = tree.cables.emplace_back(source.cable);
    cable.spec.rate = Rate(std::llround(tier.number("Downlink_speed_Gbps") * 1e9L));
    cable.spec.delay = tier.time("Downlink_Latency_ns") + extra + std::exchange(extra_below, extra);
  }
  const bool is_given =
      std::ranges::any_of(tiers, [&](const Block& tier) { return tier.has(kLatency); });
  return is_given ? std::optional(least) : std::nullopt;
}

std::optional<std::int64_t> largest_queue(const std::vector<Block>& tiers, Section& section) {
  std::map<int, Location> sizes;
  for (const Block& tier : tiers) {
    for (const char* key : {"Queue_Up", "Queue_Down"}) {
      if (tier.has(key)) sizes.emplace(tier.count(key), tier.where(key));
    }
  }
  if (sizes.empty()) return std::nullopt;
  section.warn_at(sizes.rbegin()->second,
                  "this, the largest queue, is the default of switch.buffer, for every input port");
  return sizes.rbegin()->first;
}

Topology read(const TopologyFormat::Source& source) {
  const Blocks blocks = read_blocks(source);
  FatTree tree = shape_of(blocks, source.section);
  const std::optional<Time> latency = lay_cables(source, blocks.tiers, tree);
  for (const char* key : {"rate", "delay"}) source.link.ignore(key, "the topology's file gives it");
  Topology topology = tree.build();
  topology.switch_latency = latency;
  topology.switch_buffer = largest_queue(blocks.tiers, source.section);
  return topology;
}

const bool kAdded = TopologyFormats::add("an htsim fat tree", {recognises, read});

}  // namespace
}  // namespace weft
