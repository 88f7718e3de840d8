#include <fmt/ranges.h>

#include "output/table.hpp"
#include "report/status_text.hpp"
#include "system/shell_words.hpp"
#include "verify/verification.hpp"

namespace weft {
namespace {

/// More would make a command too long to be of use.
constexpr std::size_t kMostStimuliShown = 40;

std::string corners_text(const std::vector<CornerRow>& corners) {
  Table table("lrl");
  int missed = 0;
  for (const auto& [name, hits, bins_hit, bins] : corners) {
    const bool is_missed = bins_hit != bins;
    missed += is_missed ? 1 : 0;
    table.add({name, std::to_string(hits),
               (bins != 1 ? fmt::format("{} of {} ", bins_hit, bins) : "") +
                   (is_missed ? "MISSED" : "")});
  }
  return fmt::format("\ncorners: {} of {} reached\n{}", corners.size() - missed, corners.size(),
                     table.text());
}

std::string failures_text(const FailedCase& first, const FailedCase& shrunk,
                          const std::string& command) {
  const std::string replay = fmt::format("{} --seed {} --cases 1", command, first.seed);
  std::string out =
      fmt::format("\nseed {}, {}\nreplay: {}\n", first.seed, failure_text(first.failure), replay);
  const std::vector<std::string>& stimuli = *shrunk.directed;
  out += fmt::format("\nshrunk from {} packets to {}", first.packets, shrunk.packets);
  std::string failure = failure_text(shrunk.failure) + '\n';
  if (*shrunk.passes_from_zeros)
    failure += "It passes if registers and memories start as zeros, so some state is not reset.\n";
  if (stimuli.size() > kMostStimuliShown) return out + ", which --json lists:\n" + failure;
  out += ":\n";
  for (const std::string& stimulus : stimuli) out += "  - " + stimulus + '\n';
  return out + failure +
         fmt::format("replay: {} --set {}\n", replay,
                     shell_word(fmt::format("verify.directed=[{}]", fmt::join(stimuli, ", "))));
}

}  // namespace

std::string summarise_verification(const Verification& result, const std::string& command) {
  const std::string out =
      fmt::format("{} {}, {}: {} of {} cases fail; {} checked in {} cycles\n",
                  result.has_passed() ? "PASS" : "FAIL", printable(result.design), result.compare,
                  result.failed_cases, result.cases, result.checked, result.cycles);
  if (result.first_failure)
    return out + failures_text(*result.first_failure, *result.shrunk, command);
  if (!result.has_passed()) return out + cell_text(result.checks.back().measured) + '\n';
  return out + corners_text(result.corners);
}

}  // namespace weft
