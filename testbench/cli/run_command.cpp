#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "report/simulation.hpp"
#include "report/summary.hpp"
#include "system/progress_bar.hpp"
#include "vectors/vector.hpp"

namespace weft {
namespace {

Node variant_of(const Vector& vector, const std::string& name) {
  std::vector<std::string> names;
  for (const Variant& variant : vector.variants) {
    if (variant.name == name || (name.empty() && vector.variants.size() == 1)) {
      return vector.scenario_of(variant, false);
    }
    names.push_back(variant.name);
  }
  throw InputError(Location::of("--variant", 1),
                   fmt::format("choose one of the vector's variants: {}", fmt::join(names, ", ")));
}

/// The file may be a scenario, or hold one: an earlier result, or a vector.
Node scenario_document(const Arguments& arguments) {
  const std::string& file = arguments.scenario;
  Node document = load_yaml(file);
  const Node* inner = document.find("scenario");
  const bool is_result = inner != nullptr && document.find("status") != nullptr;
  if (inner != nullptr && !is_result)
    return variant_of(read_vector(document, file), arguments.variant);
  if (!arguments.variant.empty()) {
    throw InputError(Location::of("--variant", 1), "only a vector has variants");
  }
  return is_result ? *inner : document;
}

void check_flags(const Arguments& arguments, const Scenario& scenario) {
  const bool has_rtl = std::ranges::any_of(scenario.fidelities, uses_rtl);
  if (!arguments.waves.empty() && !has_rtl) {
    throw InputError(Location::of("--waves", 1),
                     "only RTL has waves; add --fidelity rtl or lockstep");
  }
  if (!arguments.rtl.empty() && !has_rtl) {
    fmt::print(stderr, "warning: --rtl has no effect: no device runs at rtl or in lockstep\n");
  }
  if (arguments.jobs > 1)
    fmt::print(stderr, "warning: --jobs has no effect: one run uses one core\n");
}

}  // namespace

ExitStatus run_command(const Arguments& arguments) {
  Node document = scenario_document(arguments);
  arguments.overrides.apply_to(document);
  const Scenario scenario = read_scenario(document);
  for (const std::string& warning : scenario.warnings) fmt::print(stderr, "{}\n", warning);
  check_flags(arguments, scenario);
  Destination destination(arguments.json);

  ProgressBar bar;
  SimulationOptions options{arguments.rtl, arguments.waves, arguments.hops, false, {}};
  if (bar.visible()) {
    options.progress = [&](double share, Time now) {
      bar.show(share, fmt::format("{:.1f} us simulated", in_ns(now) / 1000));
    };
  }
  const auto began = std::chrono::steady_clock::now();
  const boost::json::object result = simulate(scenario, options);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  bar.erase();

  destination.deliver(result, summarise(result));
  const std::string status(result.at("status").as_string());
  if (!destination.shows_text() && status != "complete") {
    fmt::print(stderr, "{}: {}\n", status, explain_status(result));
  }
  if (bar.visible()) fmt::print(stderr, "\ntook {:.2f} s\n", took.count());
  if (status == "failed") return ExitStatus::failed;
  return status == "deadlocked" || status == "incomplete" ? ExitStatus::unfinished
                                                          : ExitStatus::done;
}

}  // namespace weft
