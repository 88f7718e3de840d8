#include "verilated/verilation.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <boost/algorithm/string/erase.hpp>
#include <set>
#include <sstream>

#include "input/input_error.hpp"
#include "system/forked_jobs.hpp"
#include "system/subprocess.hpp"
#include "verilated/source_bundles.hpp"
#include "verilated/toolchain.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// The C interface that RtlModel loads. {0} adds each pin, and {1} attaches a trace.
constexpr const char* kHarness = R"(#include "Vtop.h"
#define EXPORT extern "C" __attribute__((visibility("default")))
#define PIN(name, way, width, count) add(list, #name, &top->name, sizeof(top->name), way, width, count);
using Add = void (*)(void*, const char*, void*, size_t, char, int, int);
EXPORT void* weft_create(VerilatedContext* context, const char* name) {{ return new Vtop(context, name); }}
EXPORT void weft_destroy(Vtop* top) {{ delete top; }}
EXPORT void weft_eval(Vtop* top) {{ top->eval(); }}
EXPORT void weft_pins(Vtop* top, void* list, Add add) {{ {0} }}
EXPORT void weft_trace(Vtop* top, VerilatedFstC* file) {{ {1} }}
)";

std::vector<std::string> options_for(const RtlDesign& design, Effort effort) {
  std::vector<std::string> options{"--cc", "--exe", "-o", "model.so", "--prefix", "Vtop"};
  const auto add = [&](std::initializer_list<std::string> more) {
    options.insert(options.end(), more);
  };
  add({"--top-module", design.top, "--no-MMD", "-Wno-fatal", "-Werror-USERERROR", "-Wno-lint",
       "--assert"});
  add({"--x-initial", "unique", "-O3", "-LDFLAGS", "-shared", "-CFLAGS",
       "-fPIC -fvisibility=hidden"});
  // Files small enough to compile quickly, and on every core.
  add({"--output-split", "60000", "--output-split-cfuncs", "2000"});
  if (effort == Effort::quick) add({"-fno-inline", "--expand-limit", "4"});
  if (design.traced) add({"--trace-fst", "--trace-structs", "--trace-max-array", "64"});
  if (design.counting != Counting::nothing) add({"--coverage-line"});
  if (design.counting == Counting::lines_and_toggles) add({"--coverage-toggle"});
  // Only the clock's edges take time, whatever delays and time scales a user's sources have.
  if (design.user) add({"--no-timing", "--timescale-override", "1ns/1ps", "--relative-includes"});
  for (const auto& [name, value] : design.parameters) add({fmt::format("-G{}={}", name, value)});
  return options;
}

/// Later Verilators do not say which way an array of pins goes.
std::string harness_for(const std::string& model_header, bool traced) {
  const RE2 plain(R"(VL_(I|O)(?:N|UT)\d*W?\(\(?&(\w+)\)?(?:\[(\d+)\])?,(\d+),(\d+))");
  const RE2 array(R"(VlUnpacked<[\w<>]+/\*(\d+):(\d+)\*/, (\d+)> &(\w+))");
  std::string pins;
  std::istringstream lines(model_header);
  for (std::string line; std::getline(lines, line);) {
    std::string way, name, count, high, low;
    if (RE2::PartialMatch(line, plain, &way, &name, &count, &high, &low)) {
      pins += fmt::format("PIN({}, '{}', {} - {} + 1, {} + 0) ", name, way, high, low, count);
    } else if (RE2::PartialMatch(line, array, &high, &low, &count, &name)) {
      pins += fmt::format("PIN({}, '?', {} - {} + 1, {}) ", name, high, low, count);
    }
  }
  return fmt::format(kHarness, pins, traced ? "top->trace(file, 99);" : "");
}

/// Whether pins are found not to fit, in a file that the text's `line directives name.
bool warns_of(const std::string& text, const std::string& warnings) {
  const RE2 misfit(R"(%Warning-(?:WIDTH|PINMISSING)\w*: (.*?):\d+:)", RE2::Latin1);
  re2::StringPiece rest(warnings);
  for (std::string file; RE2::FindAndConsume(&rest, misfit, &file);) {
    if (text.find('"' + file + '"') != std::string::npos) return true;
  }
  return false;
}

/// An edit to those, or to what they include, would not change the name in the cache.
bool has_foreign_code(const std::string& makefile) {
  const RE2 rule(R"(\n(\S+)\.o: )", RE2::Latin1);
  re2::StringPiece rest(makefile);
  for (std::string object; RE2::FindAndConsume(&rest, rule, &object);) {
    if (object != "harness") return true;
  }
  return false;
}

std::string list_without(const fs::path& list, const std::string& module) {
  std::istringstream lines(read_file(list));
  std::string kept;
  for (std::string line; std::getline(lines, line);) {
    if (fs::path(line).stem() != module) kept += line + '\n';
  }
  return kept;
}

}  // namespace

std::string recipe_of(const RtlDesign& design, Effort effort) {
  return fmt::format("{} {} {} {} {}", kToolVersions, kHarness, design.allocator,
                     fmt::join(options_for(design, effort), " "), kCompiler);
}

Verilation::Verilation(const RtlDesign& design, Effort effort, const fs::path& rtl)
    : design_(design), effort_(effort) {
  std::vector<std::string> command = options_for(design, effort);
  command.insert(command.begin(), {kVerilator, "--Mdir", work_.path()});
  std::ranges::copy(source_arguments(rtl), std::back_inserter(command));
  std::ranges::copy(design.allocator_arguments(rtl), std::back_inserter(command));
  command.push_back(work_.path() / "harness.cpp");
  warnings_ = run(command, design.folder(rtl));
  if (design.user && has_foreign_code(read_file(work_.path() / "Vtop.mk"))) {
    throw InputError(
        fmt::format("cannot build {}: it has C or C++ sources, and Weft builds only "
                    "Verilog and SystemVerilog",
                    describe(design)));
  }
  if (design.user && warns_of(design.user->text, warnings_))
    throw InputError(fmt::format("{}cannot build {}", warnings_, describe(design)));
}

std::vector<std::string> Verilation::source_arguments(const fs::path& rtl) const {
  if (!design_.user) return {"-f", kRtlFileList};
  const UserSources& user = *design_.user;
  std::vector<std::string> arguments;
  if (!user.replaces.empty()) {
    arguments = {"-f", work_.write("others.f", list_without(rtl / kRtlFileList, user.replaces))};
  } else if (user.with_weft_rtl) {
    arguments = {"-F", rtl / kRtlFileList};
  }
  arguments.insert(arguments.end(), user.arguments.begin(), user.arguments.end());
  if (!user.text.empty()) arguments.push_back(work_.write("generated.sv", user.text));
  return arguments;
}

std::string Verilation::generated_code() const {
  std::string code;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(work_.path()), {})) {
    if (file.extension() == ".cpp" || file.extension() == ".h") code += read_file(file) + '\0';
  }
  // Its messages name their sources, and this folder is another each time.
  boost::erase_all(code, work_.path().string());
  return code;
}

std::string Verilation::compile() const {
  work_.write("harness.cpp", harness_for(read_file(work_.path() / "Vtop.h"), design_.traced));
  std::vector<std::string> make = bundle_sources(work_);
  // With no runtime of its own, a model uses the one in the program that loads it.
  make.insert(make.begin(),
              {"make", "-f", "Vtop.mk", fmt::format("-j{}", core_count()),
               "VM_GLOBAL_FAST=", "VM_GLOBAL_SLOW=", "OBJCACHE=", "AR=ar",
               effort_ == Effort::quick ? "OPT_FAST=-O0" : "OPT_FAST=-O1", "OPT_SLOW=-O0",
               fmt::format("CXX={}", kCompiler), fmt::format("LINK={}", kCompiler)});
  run(make, work_.path());
  return read_file(work_.path() / "model.so");
}

std::string Verilation::run(const std::vector<std::string>& command, const fs::path& folder) const {
  const ProgramResult result = run_program(command, folder, {{"TMPDIR", work_.path()}});
  if (result.status != 0)
    throw InputError(fmt::format("{}cannot build {}", result.err, describe(design_)));
  return result.err;
}

}  // namespace weft
