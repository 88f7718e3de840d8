#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "input/encoding.hpp"
#include "input/spelling.hpp"
#include "input/text_file.hpp"
#include "keys/design_keys.hpp"
#include "keys/scenario_keys.hpp"
#include "resolve/run/stage.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 1024;

bool is_identifier(const std::string& text) {
  static const RE2 kIdentifier("[A-Za-z_][A-Za-z0-9_$]*");
  return text.size() <= kLongestName && RE2::FullMatch(text, kIdentifier);
}

/// They are recorded in full, so that a result's scenario runs from any folder.
std::vector<std::string> read_paths(Section& section, const std::string& key, bool are_folders) {
  std::vector<std::string> paths;
  for (const Node& item : section.one_or_more(key)) {
    const fs::path path = path_in(item);
    std::error_code ignored;
    if (!(are_folders ? is_directory(path, ignored) : is_regular_file(path, ignored))) {
      throw InputError(item.where, fmt::format("{}: there is no {} {}", section.path_of(key),
                                               are_folders ? "folder" : "file", path.string()));
    }
    paths.push_back(path.string());
  }
  if (!paths.empty()) section.record_words(key, paths);
  return paths;
}

void read_sources(Section& section, Design& design) {
  for (const std::string& folder : read_paths(section, keys::design::kInclude, true))
    design.arguments.push_back("-I" + folder);
  const std::size_t before = design.arguments.size();
  for (const std::string& list : read_paths(section, keys::design::kFileList, false)) {
    // Its paths are relative to where it lies, so a clean copy elsewhere would not do.
    if (has_byte_order_mark(load_bytes(list)))
      section.refuse(keys::design::kFileList,
                     list +
                         " starts with a byte-order mark, which Verilator cannot "
                         "read; save it as plain UTF-8");
    design.arguments.insert(design.arguments.end(), {"-F", list});
  }
  for (const std::string& file : read_paths(section, keys::design::kSources, false))
    design.arguments.push_back(file);
  design.uses_weft_rtl = section.read(keys::design::kWithWeftRtl);
  if (design.arguments.size() == before && !design.uses_weft_rtl)
    section.refuse(keys::design::kSources,
                   "is missing; list the design's files, or give a file_list");
  design.folder = fs::path(design.arguments.empty() ? "/" : design.arguments.back()).parent_path();
}

/// A map with the user's own keys. Only a define may have no value.
Design::Entries read_entries(Section& parent, const std::string& name) {
  Design::Entries entries;
  if (!parent.has(name)) return entries;
  Section& section = parent.section(name);
  for (const std::string& key : section.keys()) {
    Design::Entry& entry = entries[key];
    entry.where = section.where(key);
    if (name != "ports" && !is_identifier(key)) section.refuse(key, "is not a SystemVerilog name");
    if (name == "ports" && section.has(key)) {
      for (const Node& value : section.one_or_more(key)) entry.values.push_back(value.text);
      if (entry.values.empty()) section.refuse(key, "lists no pin; write none to leave it out");
    } else if (name == "defines" && !section.has(key)) {
      section.record(key, entry.values.emplace_back());
    } else {
      entry.values.push_back(section.text(key, kRequired));
    }
    if (std::ranges::any_of(entry.values, [](const std::string& value) {
          return value.size() > kLongestName || value.find('\n') != std::string::npos;
        })) {
      section.refuse(key, fmt::format("should be one line of at most {} bytes", kLongestName));
    }
  }
  return entries;
}

std::vector<int> devices_named(const Node& name, const Topology& topology) {
  const std::optional<std::vector<int>> devices = topology.devices_of_kind(name.text);
  if (!devices) {
    const std::string role = nearest(name.text, {"switch", "router", "nic"});
    if (!topology.find(name.text) && edit_distance(name.text, role) <= 1)
      throw InputError(
          name.where,
          fmt::format("there is no device '{}'; for all of a kind, write {}", name.text, role));
    return {topology.device_named(name.text, name.where)};
  }
  if (devices->empty()) throw InputError(name.where, "the topology has no " + name.text);
  return *devices;
}

void read_place(Section& section, const Plan& plan, Design& design) {
  const std::vector<Node> names = section.one_or_more(keys::design::kStandsFor);
  if (names.empty()) {
    section.refuse(keys::design::kStandsFor,
                   "is missing; give switch, router, nic, the names of devices, or a module of "
                   "Weft's RTL such as weft_islip");
  }
  if (names.size() == 1 && names[0].text.starts_with("weft_") && is_identifier(names[0].text) &&
      !plan.topology.find(names[0].text)) {
    design.module = names[0].text;
    if (design.interface != kFlitLink)
      section.refuse(keys::design::kInterface,
                     "is for a device; a module has the pins of the one it replaces");
    section.forget(keys::design::kInterface);
    if (std::ranges::any_of(plan.designs, [](const Design& each) { return !each.is_device(); }))
      section.refuse(keys::design::kStandsFor,
                     "names a second module, and only one can be replaced");
    return;
  }
  for (const Node& name : names) {
    for (const int device : devices_named(name, plan.topology)) {
      if (plan.design_for(device) != nullptr) {
        throw InputError(name.where,
                         "another design already stands for " + plan.topology.device(device).name);
      }
      design.devices.push_back(device);
    }
  }
}

}  // namespace

void read_promises(Section& section, BadPackets usual, Promises& promises) {
  promises.keeps_order = section.read(keys::promises::kOrder);
  promises.bad_packets = static_cast<BadPackets>(
      section.read_index(keys::promises::kBadPackets, static_cast<int>(usual)));
  if (section.has(keys::promises::kLatencyCycles))
    promises.latency = section.read(keys::promises::kLatencyCycles);
  promises.longest_silence = section.read(keys::promises::kSilenceCycles);
}

void read_start_up(Section& section, Design& design) {
  design.reset_cycles = section.read(keys::design::kResetCycles);
  // A flit link cannot refuse a beat, and a reset synchroniser is common.
  design.start_cycles =
      section.read(keys::design::kStartCycles, design.interface == kFlitLink ? 4 : 1);
}

Design read_design(Section& section, const std::vector<std::string>& interfaces) {
  Design design{.where = section.where()};
  design.top = section.read(keys::design::kTop);
  if (!is_identifier(design.top))
    section.refuse(keys::design::kTop, "should be the name of a module");
  read_sources(section, design);
  for (const auto& [name, entry] : read_entries(section, keys::design::kDefines)) {
    const std::string& value = entry.values.front();
    design.arguments.insert(design.arguments.begin(),
                            "-D" + name + (value.empty() ? "" : '=' + value));
  }
  design.parameters = read_entries(section, keys::design::kParameters);
  design.interface = section.choice(keys::design::kInterface, interfaces.front(), interfaces);
  design.ports = read_entries(section, keys::design::kPorts);
  design.ties = read_entries(section, keys::design::kTie);
  if (design.interface == kAxiStream) {
    design.routes_by_address = section.read_index(keys::design::kTdest) == 1;
    design.tdest_shift = section.read(keys::design::kTdestShift);
  }
  return design;
}

void read_designs(Section& root, Plan& plan) {
  if (!root.has(keys::scenario::kDesign)) return;
  for (Section* section : root.is_map(keys::scenario::kDesign)
                              ? std::vector{&root.section(keys::scenario::kDesign)}
                              : root.sections(keys::scenario::kDesign)) {
    const bool has_place = section->has(keys::design::kStandsFor);
    if (const auto kind = section->peek(keys::design::kInterface);
        kind && !has_place && kind != kFlitLink && kind != kAxiStream) {
      section->refuse(keys::design::kInterface,
                      fmt::format("is {}, and a device has {} or {}; a block is "
                                  "checked by weft verify, with no topology",
                                  *kind, kFlitLink, kAxiStream));
    }
    Design design = read_design(*section, {kFlitLink, kAxiStream});
    read_place(*section, plan, design);
    if (design.is_device()) {
      read_start_up(*section, design);
      const bool is_axi = design.interface == kAxiStream;
      read_promises(section->section(keys::design::kPromises),
                    is_axi ? BadPackets::never_sent : BadPackets::passed, design.promises);
    }
    plan.designs.push_back(std::move(design));
  }
}

}  // namespace weft
