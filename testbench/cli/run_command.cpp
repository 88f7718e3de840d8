#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <chrono>

#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "cli/rtl_probes.hpp"
#include "report/status_text.hpp"
#include "report/summary.hpp"
#include "simulate/simulate.hpp"
#include "synth/energy.hpp"
#include "system/interrupts.hpp"
#include "system/progress_bar.hpp"

namespace weft {
namespace {

void check_flags(const Arguments& arguments, const Plan& plan) {
  const bool has_rtl = std::ranges::any_of(plan.fidelities, uses_rtl);
  for (const auto& [flag, file] :
       {std::pair{"waves", arguments.waves}, {"coverage", arguments.coverage}}) {
    if (file.empty() || has_rtl) continue;
    throw InputError(Location::of(fmt::format("--{}", flag), 1),
                     fmt::format("only RTL has {}; add --fidelity rtl or lockstep", flag));
  }
  const auto has_model = [](Fidelity level) {
    return level == Fidelity::cycle || level == Fidelity::lockstep;
  };
  if (!arguments.record.empty() && std::ranges::none_of(plan.fidelities, has_model)) {
    throw InputError(Location::of("--record", 1),
                     "each device at cycle or in lockstep is recorded, and there is none; try "
                     "--set fidelity.NAME=cycle");
  }
  if (!arguments.synthesis.rtl.empty() && !has_rtl && !arguments.energy) {
    fmt::print(stderr, "warning: --rtl has no effect: no device runs at rtl or in lockstep\n");
  }
  if (arguments.exact_rtl && !has_rtl)
    fmt::print(stderr,
               "warning: --exact-rtl has no effect: no device runs at rtl or in lockstep\n");
  if (!arguments.synthesis.liberty.empty() && !arguments.energy)
    fmt::print(stderr, "warning: --liberty has no effect without --energy\n");
}

void check_processes(const Arguments& arguments, const ProcessGroup* launched) {
  if (launched != nullptr && arguments.jobs > 1)
    throw InputError(Location::of("--jobs", 1),
                     "the launcher sets the number of ranks; leave this out");
  if (arguments.jobs > kMostLocalProcesses) {
    throw InputError(Location::of("--jobs", 1),
                     fmt::format("one run takes at most {} processes; mpirun can start more",
                                 kMostLocalProcesses));
  }
  if (launched == nullptr && arguments.jobs <= 1) return;
  for (const auto& [flag, file] :
       {std::pair{"--waves", arguments.waves}, {"--record", arguments.record}}) {
    if (!file.empty())
      throw InputError(Location::of(flag, 1),
                       "needs a run in one process, which gives the same result");
  }
}

SimulationOptions options_of(const Arguments& arguments, ProcessGroup* launched,
                             CodeCoverage& coverage) {
  return {.cosim = cosim_options(arguments),
          .hops = arguments.hops,
          .packets = arguments.packets,
          .timeline = arguments.timeline,
          .coverage = &coverage,
          .records_all_ports = !arguments.html.empty(),
          .launched = launched,
          .local_processes = std::max(arguments.jobs, 1)};
}

/// A launched process that does not lead writes nothing.
void follow(const Arguments& arguments, ProcessGroup& launched) {
  CodeCoverage coverage;
  SimulationOptions options = options_of(arguments, &launched, coverage);
  const Plan plan = resolve(load_document(arguments));
  const CatchInterrupts interrupts;
  simulate(plan, options);
}

/// With waves of the last microsecond, if the failure has a time.
void suggest_replay(const Arguments& arguments, const FailureReport& failure) {
  std::string window;
  if (failure.at) {
    const auto ns = static_cast<std::int64_t>(in_ns(*failure.at));
    window = fmt::format(" --window {}ns..{}ns", std::max<std::int64_t>(ns - 1000, 0), ns + 100);
  }
  fmt::print(stderr, "\nreplay: {} --waves failure.fst{}\n", replay_command("run", arguments),
             window);
}

ExitStatus lead(const Arguments& arguments, ProcessGroup* launched) {
  const Plan plan = read_and_warn(load_document(arguments), Purpose::run);
  check_flags(arguments, plan);
  Destination destination(arguments, arguments.scenario);
  if (arguments.energy && plan.fast_forward)
    throw InputError(Location::of("--energy", 1),
                     "it needs every packet, and fast_forward skips some");
  std::optional<EnergyModel> energy;
  if (arguments.energy) energy.emplace(plan, arguments.synthesis);

  const CatchInterrupts interrupts;
  ProgressBar bar;
  CodeCoverage coverage;
  SimulationOptions options = options_of(arguments, launched, coverage);
  if (bar.visible()) {
    options.progress = [&](double share, Time now) {
      bar.show(share, fmt::format("{:.1f} us simulated", in_ns(now) / 1000));
    };
  }
  const auto began = std::chrono::steady_clock::now();
  RunResult result = simulate(plan, options);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  bar.erase();

  if (energy) result.energy = energy->energy_of(result);

  destination.deliver(result, summarise(result) + deliver_coverage(arguments, coverage));
  if (!destination.shows_text() && result.status != Status::complete)
    fmt::print(stderr, "{}: {}\n", name_of(result.status), explain_status(result));
  if (const std::string warning = backlog_warning(result); !warning.empty())
    fmt::print(stderr, "{}\n", warning);
  if (result.status == Status::failed && std::ranges::any_of(plan.fidelities, uses_rtl))
    suggest_replay(arguments, result.failure);
  if (bar.visible()) fmt::print(stderr, "\ntook {:.2f} s\n", took.count());
  if (result.status == Status::failed) return ExitStatus::failed;
  const bool is_unfinished =
      result.status == Status::deadlocked || result.status == Status::incomplete;
  return is_unfinished ? ExitStatus::unfinished : ExitStatus::done;
}

}  // namespace

ExitStatus run_command(const Arguments& arguments) {
  if (!is_launched_process()) {
    check_processes(arguments, nullptr);
    return lead(arguments, nullptr);
  }
  const std::unique_ptr<ProcessGroup> processes = join_launched_processes();
  ExitStatus status = ExitStatus::done;
  processes->together([&] {
    check_processes(arguments, processes.get());
    if (!processes->leads()) return follow(arguments, *processes);
    status = lead(arguments, processes.get());
  });
  return status;
}

}  // namespace weft
