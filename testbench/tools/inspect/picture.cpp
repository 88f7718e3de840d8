#include "inspect/picture.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <set>

#include "output/table.hpp"
#include "system/files.hpp"
#include "system/subprocess.hpp"

namespace weft {
namespace {

/// With more, devices are drawn in groups.
constexpr std::size_t kMostNodes = 200;
/// With more pairs joined, they are drawn in parts.
constexpr std::size_t kMostEdges = 500;

enum class Detail : std::uint8_t { devices, parts, groups };

std::string format_of(const std::filesystem::path& file) {
  const std::string format = boost::to_lower_copy(file.extension().string());
  if (!std::set<std::string>{".dot", ".svg", ".png", ".pdf"}.contains(format)) {
    throw InputError(Location::of(file.string()),
                     "a picture's name should end in .svg, .png, .pdf or .dot");
  }
  return format.substr(1);
}

/// Graphviz reads escapes and HTML entities in a label.
std::string label_of(const std::string& name) {
  std::string text = printable(name);
  for (const auto& [plain, escaped] : {std::pair{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}})
    boost::replace_all(text, plain, escaped);
  return text;
}

/// The devices that each node of the picture stands for.
struct Nodes {
  struct Node {
    std::string name;
    int devices = 0;
    bool has_hosts = false;
  };

  std::vector<Node> all;
  std::vector<std::size_t> by_device;
};

/// A router is drawn with its host, if it has just one.
int owner_of(const Topology& topology, int device) {
  std::set<int> hosts;
  for (const Topology::Neighbour& far : topology.device(device).ports) {
    if (topology.links()[far.link].medium == Medium::chip && far.device < topology.hosts())
      hosts.insert(far.device);
  }
  return hosts.size() == 1 ? *hosts.begin() : device;
}

Nodes nodes_of(const Topology& topology, Detail detail) {
  Nodes nodes;
  std::map<std::string, std::size_t> numbers;
  for (int number = 0; number < std::ssize(topology.devices()); ++number) {
    const int owner = owner_of(topology, number);
    const Topology::Device& device = topology.device(owner);
    std::string name = device.name;
    if (detail == Detail::parts && !device.part.empty()) name = device.part;
    if (detail == Detail::groups)
      name = device.group.empty() ? name.substr(0, name.find_last_not_of("0123456789") + 1)
                                  : device.group;
    const auto [found, is_new] = numbers.emplace(name, nodes.all.size());
    if (is_new) nodes.all.push_back({name});
    nodes.all[found->second].devices += owner == number ? 1 : 0;
    nodes.all[found->second].has_hosts |= device.role == Role::host;
    nodes.by_device.push_back(found->second);
  }
  return nodes;
}

Nodes legible_nodes(const Topology& topology) {
  Nodes nodes = nodes_of(topology, Detail::devices);
  if (nodes.all.size() > kMostNodes) return nodes_of(topology, Detail::groups);
  std::set<std::pair<std::size_t, std::size_t>> edges;
  for (const Topology::Link& link : topology.links())
    edges.insert(std::minmax(nodes.by_device[link.one], nodes.by_device[link.other]));
  return edges.size() > kMostEdges ? nodes_of(topology, Detail::parts) : nodes;
}

std::string source_of(const Topology& topology, const std::vector<BufferId>& cycle) {
  const Nodes nodes = legible_nodes(topology);
  std::set<std::size_t> in_cycle;
  for (const BufferId& buffer : cycle) in_cycle.insert(nodes.by_device[buffer.device]);
  std::string text =
      "graph fabric {\n  layout=neato overlap=false outputorder=edgesfirst\n"
      "  node [style=filled fontname=Helvetica] edge [fontname=Helvetica fontsize=9 len=2]\n";
  for (std::size_t number = 0; number < nodes.all.size(); ++number) {
    const Nodes::Node& node = nodes.all[number];
    text += fmt::format("  n{} [label=\"{}{}\" {}{}]\n", number, label_of(node.name),
                        node.devices > 1 ? fmt::format("\\n{} devices", node.devices) : "",
                        node.has_hosts ? "fillcolor=lightblue" : "fillcolor=wheat shape=box",
                        in_cycle.contains(number) ? " color=red penwidth=3" : "");
  }

  struct Bundle {
    int links = 0;
    Medium medium = Medium::chip;
    bool is_in_cycle = false;
  };
  std::map<std::pair<std::size_t, std::size_t>, Bundle> bundles;
  const auto bundle_of = [&](int one, int other) -> Bundle& {
    return bundles[std::minmax(nodes.by_device[one], nodes.by_device[other])];
  };
  for (const Topology::Link& link : topology.links()) {
    Bundle& bundle = bundle_of(link.one, link.other);
    bundle = {bundle.links + 1, std::max(bundle.medium, link.medium.value_or(Medium::chip))};
  }
  for (const BufferId& buffer : cycle)
    bundle_of(buffer.device, topology.device(buffer.device).ports[buffer.port].device).is_in_cycle =
        true;
  for (const auto& [ends, bundle] : bundles) {
    if (ends.first == ends.second) continue;
    const char* colour =
        std::array{"gray", "darkseagreen", "peru", "steelblue"}[static_cast<int>(bundle.medium)];
    text +=
        fmt::format("  n{} -- n{} [{}{}]\n", ends.first, ends.second,
                    bundle.is_in_cycle ? "color=red penwidth=4" : fmt::format("color={}", colour),
                    bundle.links > 1 ? fmt::format(" label={}", bundle.links) : "");
  }
  return text + "}\n";
}

const std::filesystem::path& checked(const std::filesystem::path& file) {
  format_of(file);
  return file;  // NOLINT(bugprone-return-const-ref-from-parameter): it is copied at once
}

}  // namespace

Picture::Picture(const std::filesystem::path& file) : path_(checked(file)), file_(file) {}

void Picture::draw(const Topology& topology, const std::vector<BufferId>& cycle) {
  std::string contents = source_of(topology, cycle);
  if (const std::string format = format_of(path_); format != "dot") {
    const ScratchFolder folder;
    ProgramResult drawn;
    try {
      drawn =
          run_program({"dot", "-T" + format, "-o", "picture", folder.write("fabric.dot", contents)},
                      folder.path());
    } catch (const std::runtime_error& missing) {
      drawn = {.status = 1, .err = missing.what()};
    }
    if (drawn.status != 0) {
      throw InputError(
          Location::of(path_.string()),
          fmt::format("drawing it needs Graphviz; install that, or ask for a .dot file ({})",
                      drawn.err));
    }
    contents = read_file(folder.path() / "picture");
  }
  file_.write(contents);
  file_.commit();
}

}  // namespace weft
