// BookSim's anynet: each line joins its first router or node to the others on it.

#include <fmt/format.h>

#include <algorithm>

#include "input/lines.hpp"
#include "topology/topology_file.hpp"

namespace weft {
namespace {

/// Hosts sort first.
using Item = std::pair<Role, int>;

const KeyTable kTable{"anynet", {"scenario.topology"}};
const TimeKey kCycle{kTable, "cycle", std::chrono::nanoseconds(1), std::chrono::microseconds(1),
                     "The unit of the latencies in an anynet file."};

struct Joint {
  Location where;
  std::array<std::optional<int>, 2> cycles;  // from the lower item, and back
};

struct Net {
  std::map<Item, Location> items;
  std::map<std::pair<Item, Item>, Joint> joints;
};

bool starts_net(Lines line) {
  return (line.take("router") || line.take("node")) && line.has_number();
}
/// No count would show that a damaged first line had been passed over as a title.
bool has_item(Lines line) {
  while (!line.word().empty() && !starts_net(line)) line.take();
  return !line.word().empty();
}
bool recognises(const TextFile& start) { return Lines(start).skip_title(starts_net); }

Item read_item(Lines& lines, Net& net) {
  const bool is_router = lines.take("router");
  if (!is_router && !lines.take("node")) lines.refuse("router or node");
  const Item item{is_router ? Role::switch_ : Role::host,
                  lines.take_count({0, kMaxHosts - 1}, "an id")};
  net.items.try_emplace(item, lines.where());
  return item;
}

Net read_net(const TopologyFormat::Source& source) {
  Lines lines(source.file);
  lines.skip_title(has_item, &source.section);
  Net net;
  do {
    const Item head = read_item(lines, net);
    while (!lines.word().empty()) {
      const Item other = read_item(lines, net);
      Joint& joint =
          net.joints.try_emplace(std::minmax(head, other), Joint{lines.where()}).first->second;
      if (net.joints.size() > kMaxLinks)
        throw InputError(lines.where(),
                         fmt::format("there are more than {} links, the limit", kMaxLinks));
      if (!lines.has_number()) continue;
      const int cycles = lines.ungrouped().take_count({1, 1'000'000}, "a latency in cycles");
      if (std::exchange(joint.cycles[head < other ? 0 : 1], cycles).value_or(cycles) != cycles)
        throw InputError(lines.where(), "this direction of the link has another latency already");
    }
  } while (lines.next_line());
  return net;
}

Topology read(const TopologyFormat::Source& source) {
  const Net net = read_net(source);
  Section& section = source.section;
  const Time cycle = section.read(kCycle);
  if (!section.has(kCycle)) section.warn(kCycle, "is not given, and is taken as 1ns");
  const Time usual = source.link.has("delay") ? source.cable.spec.delay : cycle;
  if (!source.link.has("delay")) source.link.forget("delay");

  Topology topology;
  std::map<Item, int> devices;
  for (const auto& [item, where] : net.items) {
    const auto [role, id] = item;
    devices[item] =
        topology.add(fmt::format("{}{}", role == Role::host ? 'H' : 'S', id), role, where);
  }
  if (topology.hosts() == 0) throw InputError(source.file.where, "it has no node");
  bool has_warned = false;
  for (const auto& [ends, joint] : net.joints) {
    const auto [there, back] = joint.cycles;
    if (there != back && ends.first.first != Role::host && !std::exchange(has_warned, true)) {
      section.warn_at(
          joint.where,
          "a link has one latency, the one that is given or the mean of two. BookSim has "
          "one each way, and one cycle where none is given");
    }
    Topology::Cable cable = source.cable;
    // BookSim routes by least latency. This is that of a round trip.
    cable.cost = there.value_or(back.value_or(1)) + back.value_or(there.value_or(1));
    cable.spec.delay = there || back ? cycle * cable.cost / 2 : usual;
    topology.join(devices.at(ends.first), devices.at(ends.second), cable, joint.where);
  }
  return topology;
}

const bool kAdded = TopologyFormats::add("a BookSim anynet", {recognises, read});

}  // namespace
}  // namespace weft
