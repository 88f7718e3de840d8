#include <fmt/ranges.h>

#include <boost/json/value_to.hpp>

#include "output/json_fields.hpp"
#include "output/table.hpp"
#include "report/status_text.hpp"
#include "system/shell_words.hpp"
#include "verify/verification.hpp"

namespace weft {
namespace {

namespace json = boost::json;

/// More would make a command too long to be of use.
constexpr std::size_t kMostStimuliShown = 40;

std::string text(const json::value& object, const char* key) { return cell_text(object.at(key)); }

std::string corners_text(const json::array& corners) {
  Table table("lrl");
  int missed = 0;
  for (const json::value& corner : corners) {
    const bool is_missed = corner.at("bins_hit") != corner.at("bins");
    const bool has_bins = corner.at("bins") != 1;
    missed += is_missed ? 1 : 0;
    table.add({text(corner, "corner"), text(corner, "hits"),
               (has_bins ? text(corner, "bins_hit") + " of " + text(corner, "bins") + ' ' : "") +
                   (is_missed ? "MISSED" : "")});
  }
  return fmt::format("\ncorners: {} of {} reached\n{}", corners.size() - missed, corners.size(),
                     table.text());
}

std::string failures_text(const json::object& result, const std::string& command) {
  const json::object& first = result.at("first_failure").as_object();
  const json::object& shrunk = result.at("shrunk").as_object();
  const std::string replay = fmt::format("{} --seed {} --cases 1", command, text(first, "seed"));
  std::string out = fmt::format("\nseed {}, {}\nreplay: {}\n", text(first, "seed"),
                                failure_text(from_json<FailureReport>(first)), replay);
  const auto stimuli = json::value_to<std::vector<std::string>>(shrunk.at("directed"));
  out += fmt::format("\nshrunk from {} packets to {}", text(first, "packets"),
                     text(shrunk, "packets"));
  std::string failure = failure_text(from_json<FailureReport>(shrunk)) + '\n';
  if (shrunk.at("passes_from_zeros").as_bool())
    failure += "It passes if registers and memories start as zeros, so some state is not reset.\n";
  if (stimuli.size() > kMostStimuliShown) return out + ", which --json lists:\n" + failure;
  out += ":\n";
  for (const std::string& stimulus : stimuli) out += "  - " + stimulus + '\n';
  return out + failure +
         fmt::format("replay: {} --set {}\n", replay,
                     shell_word(fmt::format("verify.directed=[{}]", fmt::join(stimuli, ", "))));
}

}  // namespace

std::string summarise_verification(const Verification& verification, const std::string& command) {
  const json::object& result = verification.result;
  const bool has_passed = verification.has_passed;
  std::string out = fmt::format(
      "{} {}, {}: {} of {} cases fail; {} checked in {} cycles\n", has_passed ? "PASS" : "FAIL",
      printable(text(result, "design")), text(result, "compare"), text(result, "failed_cases"),
      text(result, "cases"), text(result, "checked"), text(result, "cycles"));
  if (result.contains("first_failure")) return out + failures_text(result, command);
  if (!has_passed) return out + text(result.at("checks").as_array().back(), "measured") + '\n';
  return out + corners_text(result.at("corners").as_array());
}

}  // namespace weft
