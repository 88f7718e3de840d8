#include "study/study.hpp"

#include <fmt/format.h>

#include <limits>
#include <set>

#include "fabric/device_cores.hpp"
#include "input/section.hpp"
#include "output/json_text.hpp"
#include "study/named_files.hpp"
#include "system/cache.hpp"
#include "system/files.hpp"
#include "system/product_files.hpp"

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
      for (const RtlDesign& design : rtl_designs(resolve(document), options)) {
        if (design.user) libraries.insert(options.builder->library(design).filename());
      }
    } catch (const InputError& error) {
      libraries.insert(error.what());  // the point's row will say so
    }
  }
  return libraries;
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

std::vector<std::filesystem::path> Study::named_files() const {
  Node all = scenario;
  overrides.apply_to(all);
  for (const Case& each : cases) all.children.push_back(each.changes);
  for (const Axis& axis : axes) {
    for (const Axis::Value& value : axis.values)
      all.children.emplace_back(value.node).key = axis.key;
  }
  return files_named_in(all);
}

std::string Study::fingerprint() const {
  std::string all =
      fmt::format("{} {} {} {} {} {}", stamp_of("/proc/self/exe"), seeds, finds_saturation,
                  synthesis.activity, synthesis.fpga, rtl_contents(rtl_folder(synthesis.rtl)));
  const auto add = [&](const std::string& text) { all += '\0' + text; };
  for (const std::filesystem::path& file : synthesis.liberty) {
    if (is_regular_file(file)) add(stamp_of(file));
  }
  for (const char* folder : kDataFolders) {
    const std::filesystem::directory_iterator files(product_folder("vectors") / folder);
    for (const auto& file : std::set<std::filesystem::path>(files, {})) add(read_file(file));
  }
  for (const std::filesystem::path& file : named_files()) add(stamp_of(file));

  add(to_json_text(to_json(scenario)));
  for (const std::string& text : overrides.settings) add(text);
  add(overrides.fidelity + ' ' + overrides.seed);
  for (const Case& each : cases) {
    add(to_json_text(to_json(each.changes)) + each.goal.key + ' ' + each.goal.until.text());
    for (const auto& bound : {each.goal.from, each.goal.to, each.goal.step})
      add(bound ? bound->text() : "");
  }
  for (const Axis& axis : axes) {
    add(axis.key);
    for (const Axis::Value& value : axis.values) add(value.text);
  }
  for (const Column& column : columns) add(column.value.text);
  for (const std::string& library : user_libraries(*this)) add(library);
  return digest_of(all);
}

}  // namespace weft
