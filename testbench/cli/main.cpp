#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <boost/algorithm/string/case_conv.hpp>
#include <cstdlib>
#include <iostream>
#include <systemc>

#include "cli/commands.hpp"
#include "cli/junit_guard.hpp"
#include "system/interrupts.hpp"
#include "system/memory.hpp"

namespace weft {
namespace {

template <class Value>
CLI::Option* add(CLI::App& command, const char* flag, const char* type, Value& value,
                 const char* help) {
  return command.add_option(flag, value, help)->type_name(type);
}

void add_outputs(CLI::App& command, Arguments& arguments) {
  add(command, "--json", "FILE", arguments.json, "Write the result here; - is standard output");
  add(command, "--html", "FILE", arguments.html, "Write it as a page, with charts");
  add(command, "--junit", "FILE", arguments.junit, "Write its verdicts as JUnit XML");
}

void add_common_flags(CLI::App& command, Arguments& arguments) {
  add(command, "--set", "KEY=VALUE", arguments.overrides.settings,
      "Change a setting; the value is YAML")
      ->allow_extra_args(false);
  add(command, "--fidelity", "LEVEL", arguments.overrides.fidelity,
      "The level of every device: tlm, cycle, rtl or lockstep")
      ->transform([](const std::string& level) { return boost::to_lower_copy(level); });
  add(command, "--seed", "N", arguments.overrides.seed, "The random seed");
  add_outputs(command, arguments);
}

void add_simulation_flags(CLI::App& command, Arguments& arguments) {
  add_common_flags(command, arguments);
  add(command, "--jobs", "N", arguments.jobs, "Runs at once (default: one for each core)")
      ->check(CLI::Range(1, 4096).description(""));
  add(command, "--rtl", "DIR", arguments.synthesis.rtl, "An edited copy of rtl/");
}

void add_library_flags(CLI::App& command, Arguments& arguments) {
  add(command, "--liberty", "FILE", arguments.synthesis.liberty,
      "A Liberty file of cells or SRAM, plain or gzipped; repeat it for several (default: OSU's of "
      "180 nm)")
      ->allow_extra_args(false);
  add(command, "--activity", "SHARE", arguments.synthesis.activity,
      "Toggles of each net in a busy cycle (default: 0.2)")
      ->check(CLI::Range(0.0, 1.0).description(""));
}

void add_scenario(CLI::App& command, Arguments& arguments) {
  add(command, "scenario", "FILE", arguments.scenario,
      "A scenario, a study, a vector, an earlier result, or another tool's flows or topology")
      ->required();
  add(command, "--variant", "NAME", arguments.variant,
      "Which of a vector's variants, or of a study's cases");
}

void add_study_flags(CLI::App& command, Arguments& arguments) {
  add_scenario(command, arguments);
  add(command, "--vary", "KEY=VALUES", arguments.study.vary,
      "A list or a range: 1,2,4 or 0.1..0.9:0.1 or 64KiB..1MiB:x2")
      ->allow_extra_args(false);
  add(command, "--seeds", "N", arguments.study.seeds, "Seeds for each point")
      ->check(CLI::Range(1, 10'000).description(""));
  add(command, "--csv", "FILE", arguments.csv, "Write the table here");
  add_simulation_flags(command, arguments);
  add_library_flags(command, arguments);
}

void add_rtl_probes(CLI::App& command, Arguments& arguments) {
  CLI::Option* waves = add(command, "--waves", "FILE", arguments.waves,
                           "Write an FST trace of the RTL, and in lockstep of the model's outputs");
  add(command, "--window", "FROM..TO", arguments.window, "Trace only this span: 2us..2.5us")
      ->needs(waves);
  CLI::Option* coverage = add(command, "--coverage", "FILE", arguments.coverage,
                              "Write the RTL's line and toggle coverage, for lcov");
  command
      .add_flag("--no-toggles", arguments.no_toggles,
                "Count only lines, which builds and runs quicker")
      ->needs(coverage);
  add(command, "--record", "DIR", arguments.record,
      "Record the model's pins, with a SystemVerilog bench that replays them");
}

void define_verify(CLI::App& verify, Arguments& arguments) {
  add_scenario(verify, arguments);
  add(verify, "--compare", "WITH", arguments.compare, "scoreboard, or lockstep");
  add(verify, "--cases", "N", arguments.cases, "Random cases, each with the next seed");
  add_simulation_flags(verify, arguments);
  add_rtl_probes(verify, arguments);
}

void define_run(CLI::App& run, Arguments& arguments) {
  add_scenario(run, arguments);
  add_simulation_flags(run, arguments);
  run.get_option("--jobs")->description("Processes that share the run (default: 1)");
  run.add_flag("--exact-rtl", arguments.exact_rtl,
               "Build the RTL at this scenario's sizes, which is quicker for long runs");
  add_rtl_probes(run, arguments);
  add(run, "--hops", "FILE", arguments.hops, "Write where each packet waited, as CSV");
  add(run, "--packets", "FILE", arguments.packets,
      "Write the parts of each packet's latency, as CSV");
  add(run, "--timeline", "FILE", arguments.timeline, "Write a trace that Perfetto opens");
  run.add_flag("--energy", arguments.energy, "Synthesise the devices, and report the run's energy");
  add_library_flags(run, arguments);
}

void define_check(CLI::App& check, Arguments& arguments) {
  add(check, "vectors", "SUITE-OR-FILE", arguments.inputs,
      "Suites, such as odcc and theory; or files")
      ->required();
  add_simulation_flags(check, arguments);
}

void define_inspect(CLI::App& inspect, Arguments& arguments) {
  add_scenario(inspect, arguments);
  add_common_flags(inspect, arguments);
  add(inspect, "--prices", "FILE", arguments.prices,
      "Entries that replace those of vectors/prices.yaml");
  add(inspect, "--picture", "FILE", arguments.picture, "Draw it, as .svg, .png, .pdf or .dot");
  inspect.add_flag("--each-fault", arguments.each_fault,
                   "Also try the failure of each single link");
}

void define_sweep(CLI::App& sweep, Arguments& arguments) {
  add_study_flags(sweep, arguments);
  add(sweep, "--column", "[NAME=]VALUE", arguments.study.columns,
      "A figure, such as latency_ns.p999 or synth.switch.gates")
      ->allow_extra_args(false);
  add(sweep, "--pareto", "AIMS", arguments.study.pareto,
      "Mark the front of columns or keys: max:NAME,min:NAME");
  sweep.add_flag("--saturation", arguments.study.saturation, "Find each point's saturation load");
}

void define_size(CLI::App& size, Arguments& arguments) {
  add_study_flags(size, arguments);
  add(size, "--find", "KEY", arguments.study.find, "The setting to make as small as it can be");
  add(size, "--until", "CONDITION", arguments.study.until, "What must hold on every seed");
  add(size, "--from", "VALUE", arguments.study.from, "The least to try");
  add(size, "--to", "VALUE", arguments.study.to, "The most to try");
  add(size, "--step", "VALUE", arguments.study.step, "Try only multiples of this");
}

void define_calibrate(CLI::App& calibrate, Arguments& arguments) {
  CalibrationFlags& flags = arguments.calibration;
  add(calibrate, "logs", "FILE", arguments.inputs, "What nccl-tests or perftest has printed")
      ->required();
  add(calibrate, "--output", "FILE", flags.output,
      "Write the preset here (default: calibrated.yaml)");
  add(calibrate, "--set", "KEY=VALUE", arguments.overrides.settings,
      "Give a setting that you know, which is then not fitted")
      ->allow_extra_args(false);
  add(calibrate, "--fit", "KEY", flags.unknowns,
      "Fit this setting, in place of the usual ones; repeat it for several")
      ->allow_extra_args(false);
  add(calibrate, "--largest", "SIZE", flags.largest,
      "Use the sizes up to this one (default: those that run quickly)");
  add(calibrate, "--collective", "NAME", flags.hints.collective,
      "The collective, if the log does not name it")
      ->check(CLI::IsMember(std::vector<std::string>(collective_names())).description(""));
  add(calibrate, "--ranks", "N", flags.hints.ranks, "The GPUs, if the log does not list them")
      ->check(CLI::Range(2, kMaxHosts).description(""));
  add(calibrate, "--jobs", "N", arguments.jobs, "Runs at once (default: one for each core)")
      ->check(CLI::Range(1, 4096).description(""));
  add_outputs(calibrate, arguments);
}

void define_synth(CLI::App& synth, Arguments& arguments) {
  add(synth, "block", "BLOCK", arguments.block, "switch, router, nic, or any module of rtl/")
      ->required();
  add(synth, "--set", "NAME=VALUE", arguments.overrides.settings,
      "Change a parameter, or a setting of the scenario")
      ->allow_extra_args(false);
  add(synth, "--scenario", "FILE", arguments.scenario, "Size the device for this scenario");
  add(synth, "--variant", "NAME", arguments.variant, "Which of its variants or cases");
  synth.add_flag("--fpga", arguments.synthesis.fpga, "Also count an FPGA's LUTs");
  add_library_flags(synth, arguments);
  add(synth, "--rtl", "DIR", arguments.synthesis.rtl, "An edited copy of rtl/");
  add_outputs(synth, arguments);
}

void define_report(CLI::App& report, Arguments& arguments) {
  add(report, "results", "FILE", arguments.inputs,
      "The --json of any commands; runs are shown side by side")
      ->required();
  add(report, "--html", "FILE", arguments.html, "The page (default: report.html)");
}

void define_schema(CLI::App& schema, Arguments& arguments) {
  add(schema, "--json", "FILE", arguments.json, "Write it here, and not to standard output");
}

struct Command {
  const char* name;
  const char* job;
  std::array<const char*, 2> examples;
  void (*define)(CLI::App&, Arguments&);
  ExitStatus (*run)(const Arguments&);
};

constexpr std::array kCommands{
    Command{"run",
            "Simulate a scenario and print a summary",
            {"rig.yaml --fidelity lockstep --set nic.spray=ant",
             "flows.cm --set preset=uec --json result.json"},
            define_run,
            run_command},
    Command{"check",
            "Run vectors and judge their expectations",
            {"odcc --fidelity cycle", "my_vector.yaml --junit verdicts.xml"},
            define_check,
            check_command},
    Command{"verify",
            "Put one device or block on a bench, under random stimulus",
            {"my_switch.yaml --cases 500 --coverage rtl.info --junit verdicts.xml",
             "my_switch.yaml --seed 17 --cases 1 --waves failure.fst"},
            define_verify,
            verify_command},
    Command{"inspect",
            "Describe a fabric without running it: parts, hops, bisection, cost, deadlock",
            {"rack.yaml --set router.routing=detour --picture rack.svg", "fat_tree.topo --json -"},
            define_inspect,
            inspect_command},
    Command{"sweep",
            "Run every combination of some settings, and give one table",
            {"load.yaml --vary switch.queueing=fifo,voq --vary traffic.load=0.1..1:0.1 --seeds 5",
             "study.yaml --csv table.csv --html page.html"},
            define_sweep,
            sweep_command},
    Command{"size",
            "Find the least value of a setting that meets a condition",
            {"rig.yaml --find switch.buffer --until 'flows.F1.goodput_gbps >= 95'",
             "incast.yaml --find switch.pfc.headroom --until 'packets.dropped == 0'"},
            define_size,
            size_command},
    Command{"calibrate",
            "Fit a preset to the output of nccl-tests or perftest, and show the error that remains",
            {"all_reduce.log --output our-cluster.yaml",
             "send_lat.log send_bw.log --set link.rate=200Gbps"},
            define_calibrate,
            calibrate_command},
    Command{"synth",
            "Give the gates, memory, clock rate and power of an RTL block",
            {"islip --set Ports=16 --fpga", "switch --scenario rig.yaml"},
            define_synth,
            synth_command},
    Command{"report",
            "Draw results as one page that needs no other file",
            {"before.json after.json --html page.html", "result.json"},
            define_report,
            report_command},
    Command{"schema",
            "Print the JSON Schema of a scenario, for editors",
            {"--json weft.schema.json", "| less"},
            define_schema,
            schema_command}};

int dispatch(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Weft: a cycle-accurate hardware model of an AI-cluster network", "weft");
  app.require_subcommand(1);
  app.footer("Examples:\n  weft check odcc\n  weft run flows.cm\n  weft run --help");
  app.set_version_flag("--version", WEFT_VERSION);
  for (const Command& command : kCommands) {
    CLI::App& own = *app.add_subcommand(command.name, command.job);
    command.define(own, arguments);
    own.footer(fmt::format("Examples:\n  weft {0} {1}\n  weft {0} {2}", command.name,
                           command.examples[0], command.examples[1]));
  }
  const JunitGuard junit(argc, argv);
  const auto fail = [&](const std::string& error, ExitStatus status) {
    std::cerr << error << '\n';
    junit.report(error);
    return static_cast<int>(status);
  };
  try {
    app.parse(argc, argv);
    junit.remove_earlier();
    refuse_shared_files(arguments, {});
    refuse_inputs_as_outputs(arguments);
    const auto* chosen = std::ranges::find_if(
        kCommands, [&](const Command& each) { return app.got_subcommand(each.name); });
    return static_cast<int>(chosen->run(arguments));
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return 0;
    junit.report(error.what());
    return static_cast<int>(ExitStatus::bad_input);
  } catch (const InputError& error) {
    return fail(error.what(), ExitStatus::bad_input);
  } catch (const Interrupted&) {
    return fail("incomplete: interrupted before there was a result", ExitStatus::unfinished);
  } catch (const std::exception& error) {
    const std::string_view words = lack_of_memory_in(error.what());
    if (!words.empty()) return fail(fmt::format("weft: {}", words), ExitStatus::bad_input);
    return fail("weft: " + with_likely_cause(error.what()), ExitStatus::failed);
  }
}

}  // namespace
}  // namespace weft

int sc_main(int argc, char* argv[]) { return weft::dispatch(argc, argv); }

int main(int argc, char* argv[]) {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
  // A file past its size limit is then refused, as on a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  weft::explain_lack_of_memory();
  return sc_core::sc_elab_and_sim(argc, argv);
}
