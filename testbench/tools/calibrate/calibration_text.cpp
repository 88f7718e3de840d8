#include <fmt/format.h>

#include "calibrate/calibration.hpp"
#include "calibrate/least_squares.hpp"
#include "output/table.hpp"
#include "output/yaml_text.hpp"

namespace weft {
namespace {

std::string errors_of(const Calibration& calibration, std::size_t table) {
  return fmt::format("{}: the mean error is {:.1f}%, and was {:.1f}%",
                     printable(calibration.after[table].name),
                     100 * calibration.after[table].mean_error.value_or(0),
                     100 * calibration.before[table].mean_error.value_or(0));
}

}  // namespace

std::string preset_text(const Calibration& calibration) {
  std::string text = fmt::format("{} Use it with `preset: THIS_FILE`.\n", kFittedPresetMark);
  for (std::size_t table = 0; table < calibration.after.size(); ++table)
    text += "# " + errors_of(calibration, table) + ".\n";
  return text + to_yaml_text(calibration.document);
}

std::string summarise_calibration(const Calibration& calibration) {
  std::string text;
  for (std::size_t table = 0; table < calibration.after.size(); ++table)
    text += errors_of(calibration, table) + '\n' + comparison_text(calibration.after[table]) + '\n';
  Table table("lrrl");
  table.add({"fitted setting", "in " + calibration.preset, "now", ""});
  for (const Calibration::Setting& setting : calibration.settings) {
    table.add({setting.key, setting.before, setting.after,
               setting.is_at_limit
                   ? fmt::format("the fit stops at a factor of {}, so the cause may be another",
                                 kFurthestFit)
                   : ""});
  }
  text += calibration.settings.empty() ? "No setting gives a better fit.\n" : table.text();
  for (const std::string& note : calibration.notes) text += printable(note) + '\n';
  return text;
}

}  // namespace weft
