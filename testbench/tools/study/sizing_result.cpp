#include "study/sizing_result.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "output/json_fields.hpp"
#include "output/table.hpp"

namespace weft {
namespace {

std::string binding_text(const Sizing& sizing) {
  if (sizing.binds.empty()) {
    return fmt::format("the run at {} is {}, and no other limit that was relaxed meets it either",
                       sizing.to, name_of(sizing.run_status));
  }
  std::vector<std::string> limits;
  std::vector<std::string> changes;
  for (const auto& [key, setting, relaxed] : sizing.binds) {
    limits.push_back(key == sizing.key ? "--to" : fmt::format("{} = {}", key, setting));
    changes.push_back(fmt::format("{} = {}", key, relaxed));
  }
  return fmt::format("{} bind{}: the condition is met with {}", fmt::join(limits, " and "),
                     limits.size() == 1 ? "s" : "", fmt::join(changes, " and "));
}

std::string trials_section(std::vector<SizingTrial> trials) {
  std::ranges::stable_sort(
      trials, {}, [](const SizingTrial& trial) { return std::pair(trial.stage, trial.value); });
  boost::json::array rows;
  for (const SizingTrial& trial : trials) {
    rows.push_back({{"stage", json_of(trial.stage)},
                    {"value", trial.setting},
                    {"measured", json_of(trial.run.measured)},
                    {"passed", trial.run.passed},
                    {"status", name_of(trial.run.status)}});
  }
  return section_of("values tried", rows).erase(0, 1) + '\n';
}

}  // namespace

std::string caveat_of(const Sizing& sizing) {
  if (sizing.status == Outcome::unmet) {
    return fmt::format("no value that was tried from {} to {} meets the condition at {}; {}",
                       sizing.from, sizing.to, sizing.confirmed_at, binding_text(sizing));
  }
  std::vector<std::string> caveats;
  if (sizing.fails_again_at)
    caveats.push_back("the condition is not monotonic: it fails again at " +
                      *sizing.fails_again_at);
  if (!sizing.steady)
    caveats.emplace_back(
        "the figure rises and falls below this, so a value that was not tried may pass");
  if (sizing.setting == sizing.from)
    caveats.push_back(sizing.from + " is the least that could be tried");
  if (sizing.run_status == Status::saturated) caveats.emplace_back("the fabric is saturated there");
  if (sizing.cut_short) caveats.emplace_back("stop cuts the run short");
  return fmt::to_string(fmt::join(caveats, "; "));
}

std::string summarise_sizing(const Sizing& sizing) {
  const std::string caveat = caveat_of(sizing);
  const std::string trials = trials_section(sizing.trials);
  if (!sizing.setting) return trials + printable(sizing.key + ": " + caveat) + '\n';

  Table facts("ll");
  facts.add({"meets", fmt::format("{}, on {} seed{}, at {}", sizing.until, sizing.seeds,
                                  sizing.seeds == 1 ? "" : "s", sizing.confirmed_at)});
  if (sizing.fails_at) facts.add({"fails", "at the step below, " + *sizing.fails_at});
  if (sizing.sram_bytes) {
    facts.add({"memory", fmt::format("a switch then has up to {} B of SRAM, with headroom and "
                                     "control, and uses up to {} B",
                                     *sizing.sram_bytes, sizing.peak_buffer_bytes.value())});
  }
  if (sizing.search_setting != sizing.setting)
    facts.add({"at tlm", sizing.search_setting.value_or("-")});
  if (sizing.textbook) {
    facts.add({"textbook", fmt::format("{}{} for the full rate: {}", cell_text(*sizing.textbook),
                                       sizing.unit.empty() ? "" : ' ' + sizing.unit,
                                       sizing.textbook_formula.value())});
  }
  if (!caveat.empty()) facts.add({"but", caveat});
  return trials + printable(fmt::format("{} = {}", sizing.key, *sizing.setting)) + '\n' +
         facts.text();
}

}  // namespace weft
