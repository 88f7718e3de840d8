#include "study/study.hpp"

#include <fmt/core.h>

#include <limits>
#include <set>

#include "fabric/device_cores.hpp"
#include "input/section.hpp"
#include "report/json_text.hpp"
#include "system/cache.hpp"
#include "system/files.hpp"
#include "system/product_files.hpp"
#include "traces/chakra_files.hpp"

namespace weft {
namespace {

/// The builds of the user's designs at any point. Each is named by what went into it.
std::set<std::string> user_libraries(const Study& study) {
  const CosimOptions options = on_rtl(study.synthesis.rtl);
  std::set<std::string> libraries;
  for (int point = 0; point < study.points(); ++point) {
    try {
      const Node document = study.document_of(point, 0);
      if (document.find("design") == nullptr) continue;
      for (const RtlDesign& design : rtl_designs(read_scenario(document), options)) {
        if (design.user) libraries.insert(options.builder->library(design).filename());
      }
    } catch (const InputError& error) {
      libraries.insert(error.what());  // the point's row will say so
    }
  }
  return libraries;
}

/// Of each file that it names and, for a trace, of the other ranks' beside it.
std::string stamps_in(const Node& node, const std::string& key) {
  std::string stamps;
  for (const Node& child : node.children) stamps += stamps_in(child, child.key);
  if (node.kind != Node::Kind::scalar || (key != "file" && !key.ends_with(".file"))) return stamps;
  std::vector<std::filesystem::path> files = find_chakra_files(path_in(node)).by_rank;
  files.push_back(path_in(node));
  for (const std::filesystem::path& file : files) {
    if (std::error_code ignored; is_regular_file(file, ignored)) stamps += stamp_of(file);
  }
  return stamps;
}

}  // namespace

int Study::points() const {
  std::size_t count = cases.size();
  for (const Axis& axis : axes) count = std::min(count * axis.values.size(), kMostRuns + 1);
  return static_cast<int>(count);
}

const Study::Case& Study::case_of(int point) const {
  return cases[point / (points() / cases.size())];
}

const Axis::Value& Study::value_of(int point, std::size_t axis) const {
  std::size_t rest = point;
  for (std::size_t later = axis + 1; later < axes.size(); ++later)
    rest /= axes[later].values.size();
  return axes[axis].values[rest % axes[axis].values.size()];
}

Node Study::document_of(int point, int seed) const {
  Node document = scenario;
  for (const Node& change : case_of(point).changes.children) document.set(change.key, change);
  overrides.apply_to(document);
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    document.set(axes[axis].key, value_of(point, axis).node);
  if (seed > 0) advance_seed(document, seed);
  return document;
}

void Study::refuse_overlaps() const {
  std::vector<std::string> labelled;
  for (const Case& each : cases)
    std::ranges::transform(each.changes.children, back_inserter(labelled), &Node::key);
  const auto check = [&](const std::string& key, const Location& where) {
    for (const std::string& earlier : labelled) {
      if (earlier == key || earlier.starts_with(key + '.'))
        throw InputError(
            where,
            fmt::format("{} would replace {}, which tells the study's rows apart", key, earlier));
    }
  };
  if (!overrides.fidelity.empty()) check("fidelity", Location::of("--fidelity", 1));
  if (!overrides.seed.empty()) check("seed", Location::of("--seed", 1));
  for (int position = 0; const std::string& setting : overrides.settings)
    check(setting.substr(0, setting.find('=')), Location::of("--set", ++position));
  for (const Axis& axis : axes) {
    check(axis.key, axis.values.front().node.where);
    labelled.push_back(axis.key);
  }
}

std::string Study::fingerprint() const {
  std::string all =
      fmt::format("{} {} {} {} {} {}", stamp_of("/proc/self/exe"), seeds, finds_saturation,
                  synthesis.activity, synthesis.fpga, rtl_contents(rtl_folder(synthesis.rtl)));
  const auto add = [&](const std::string& text) { all += '\0' + text; };
  if (is_regular_file(synthesis.liberty)) add(stamp_of(synthesis.liberty));
  for (const char* folder : kDataFolders) {
    const std::filesystem::directory_iterator files(product_folder("vectors") / folder);
    for (const auto& file : std::set<std::filesystem::path>(files, {})) add(read_file(file));
  }
  Node overridden = scenario;
  overrides.apply_to(overridden);
  add(stamps_in(overridden, ""));

  add(to_json_text(to_json(scenario)));
  for (const std::string& text : overrides.settings) add(text);
  add(overrides.fidelity + ' ' + overrides.seed);
  for (const Case& each : cases) {
    add(to_json_text(to_json(each.changes)) + each.goal.key + ' ' + each.goal.until.text());
    add(stamps_in(each.changes, ""));
    for (const auto& bound : {each.goal.from, each.goal.to, each.goal.step})
      add(bound ? bound->text() : "");
  }
  for (const Axis& axis : axes) {
    add(axis.key);
    for (const Axis::Value& value : axis.values) add(value.text + stamps_in(value.node, axis.key));
  }
  for (const Column& column : columns) add(column.value.text);
  for (const std::string& library : user_libraries(*this)) add(library);
  return digest_of(all);
}

}  // namespace weft
