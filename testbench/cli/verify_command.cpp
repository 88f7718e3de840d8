#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "cli/destination.hpp"
#include "cli/rtl_probes.hpp"
#include "output/json_fields.hpp"
#include "system/forked_jobs.hpp"
#include "system/progress_bar.hpp"
#include "verify/verification.hpp"

namespace weft {
namespace {

Node load_bench(const Arguments& arguments) {
  if (!arguments.overrides.fidelity.empty())
    throw InputError(Location::of("--fidelity", 1), "a bench always runs the RTL; see --compare");
  Node document = load_document(arguments, Purpose::verification);
  for (const auto& [flag, value] :
       {std::pair{"cases", arguments.cases}, {"compare", arguments.compare}}) {
    if (!value.empty() && document.kind == Node::Kind::map)
      document.set(std::string("verify.") + flag,
                   parse_yaml(value, Location::of(std::string("--") + flag, 1)));
  }
  return document;
}

/// A replay gives its own seed.
std::string command_without_seed(Arguments arguments) {
  arguments.overrides.seed.clear();
  std::erase_if(arguments.overrides.settings,
                [](const std::string& setting) { return setting.starts_with("seed="); });
  return replay_command("verify", arguments) +
         (arguments.compare.empty() ? "" : " --compare " + arguments.compare);
}

}  // namespace

ExitStatus verify_command(const Arguments& arguments) {
  const Node document = load_bench(arguments);
  Destination destination(arguments, arguments.scenario);
  const CosimOptions with_files = cosim_options(arguments);
  const Bench bench(document, {.builder = with_files.builder, .counting = with_files.counting});
  for (const std::string& warning : bench.warnings()) fmt::print(stderr, "{}\n", warning);
  if (!arguments.record.empty() && !bench.can_record()) {
    throw InputError(Location::of("--record", 1),
                     "a recording is of a device's model on flit links; add --compare lockstep");
  }

  ProgressBar bar;
  const Verification verification =
      verify(bench, arguments.jobs > 0 ? arguments.jobs : core_count(), [&](int done) {
        bar.show(done / static_cast<double>(bench.cases()),
                 fmt::format("{} of {} cases", done, bench.cases()));
      });
  bar.erase();
  if (!arguments.waves.empty() || !arguments.record.empty())
    bench.run(verification.seed, verification.stimuli, with_files);

  const std::string coverage = deliver_coverage(arguments, verification.coverage);
  std::vector<TestCase> tests;
  tests.reserve(verification.checks.size());
  for (const CheckRow& check : verification.checks) tests.push_back(test_case_of(check));
  destination.deliver(
      json_of(verification).as_object(),
      summarise_verification(verification, command_without_seed(arguments)) + coverage, tests);
  return verification.has_passed() ? ExitStatus::done : ExitStatus::failed;
}

}  // namespace weft
