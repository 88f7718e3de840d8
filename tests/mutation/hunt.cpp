#include "mutation/hunt.hpp"

#include <fmt/ranges.h>

#include <sstream>

#include "system/forked_jobs.hpp"

namespace weft::test {
namespace {

constexpr int kLargestBatch = 64;

/// A line "NUMBER FAILURE" for each of them that fails alone.
std::string sift(const Trial& trial, Selection suspects) {
  const std::string failure = trial.run(suspects);
  if (failure.empty()) return {};
  if (suspects.size() == 1)
    return fmt::format("{} {}\n", suspects[0], failure.substr(0, failure.find('\n')));
  const std::size_t half = suspects.size() / 2;
  return sift(trial, suspects.first(half)) + sift(trial, suspects.subspan(half));
}

std::string culprits_of(const Trial& trial, Selection suspects) {
  std::string lines = sift(trial, suspects);
  const std::string own_failure = lines.empty() ? "" : trial.run({});
  if (!own_failure.empty()) throw std::runtime_error("it fails with no mutant: " + own_failure);
  return lines;
}

}  // namespace

Catches hunt(const std::vector<Trial>& trials, std::vector<int> mutants, int jobs) {
  Catches caught;
  for (int first = 0; first < std::ssize(trials) && !mutants.empty();) {
    // The first trials catch the most, and those of one batch each find them again.
    std::vector<std::string> found(
        std::min<std::size_t>(std::clamp(first / 4, 1, kLargestBatch), trials.size() - first));
    run_forked(
        static_cast<int>(found.size()), jobs,
        [&](int job) { return culprits_of(trials[first + job], mutants); },
        [&](int job, const JobOutcome& outcome) {
          if (!outcome.succeeded)
            throw std::runtime_error(trials[first + job].name + ": " + outcome.text);
          found[job] = outcome.text;
        });
    for (const std::string& text : found) {
      std::istringstream lines(text);
      int number = 0;
      for (std::string failure; lines >> number && std::getline(lines, failure);)
        caught.try_emplace(number, trials[first].name + ':' + failure);
      ++first;
    }
    std::erase_if(mutants, [&](int number) { return caught.contains(number); });
    fmt::print(stderr, "uncaught after {}: {}\n", trials[first - 1].name, fmt::join(mutants, " "));
  }
  return caught;
}

}  // namespace weft::test
