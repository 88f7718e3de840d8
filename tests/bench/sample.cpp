#include "bench/sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <regex>

#include "output/json_text.hpp"
#include "processes/messages.hpp"
#include "system/forked_jobs.hpp"

namespace weft::test {
namespace {

/// A program's peak memory starts from that of the process that forks it, so this one stays small.
Sample run_apart(const Runner& runner) {
  const JobOutcome outcome = run_forked([&] { return pack(runner()); });
  if (!outcome.succeeded) throw std::runtime_error(outcome.text);
  Sample sample;
  unpack(outcome.text, sample);
  return sample;
}

}  // namespace

Samples::Samples(int repeats, const std::vector<Runner>& runners) : rounds_(repeats) {
  for (Round& round : rounds_) {
    for (const Runner& runner : runners) round.push_back(run_apart(runner));
  }
}

double Samples::median(const Figure& figure) const {
  std::vector<double> values(rounds_.size());
  std::ranges::transform(rounds_, values.begin(), figure);
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string Samples::spread(const Figure& figure) const {
  const auto [least, most] = std::ranges::minmax(rounds_, {}, figure);
  return fmt::format("{:.3g} ({:.3g}-{:.3g})", median(figure), figure(least), figure(most));
}

Sample Samples::typical(int runner) const {
  const auto of = [&](double Sample::* field) {
    return median([&](const Round& round) { return round[runner].*field; });
  };
  return {of(&Sample::work), of(&Sample::seconds), of(&Sample::peak_mib), of(&Sample::outcome)};
}

ProgramResult must_succeed(const ProgramResult& result) {
  if (result.status != 0) throw std::runtime_error(result.out + result.err);
  return result;
}

std::vector<double> numbers_in(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  std::vector<double> numbers;
  for (auto match = std::sregex_iterator(text.begin(), text.end(), expression);
       match != std::sregex_iterator(); ++match) {
    numbers.push_back(std::stod(match->str(1)));
  }
  if (numbers.empty()) throw std::runtime_error(fmt::format("no \"{}\" in:\n{}", pattern, text));
  return numbers;
}

double last_number_in(const std::string& text, const std::string& pattern) {
  return numbers_in(text, pattern).back();
}

Runner weft_runner(const std::string& scenario, const std::string& work, const std::string& outcome,
                   const Settings& settings) {
  return [=] {
    const ScratchFolder folder;
    std::vector<std::string> words{"run", folder.write("bench.yaml", scenario), "--json", "-"};
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
    const ProgramResult run = must_succeed(weft(words));
    const Result result{parse_json(run.out)};
    return Sample{result[work], run.cpu_seconds, run.peak_mib, result[outcome]};
  };
}

double wall_seconds(const std::function<void()>& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

}  // namespace weft::test
