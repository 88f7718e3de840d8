#include "mutation/mutants.hpp"

#include <fmt/ranges.h>

#include <regex>
#include <sstream>

#include "constrained_random/device_run.hpp"
#include "synth/synthesis.hpp"
#include "system/cache.hpp"
#include "system/files.hpp"
#include "system/subprocess.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

const fs::path kScripts = fs::path(WEFT_SOURCE_DIR) / "tests/mutation";

PinTable pins_of(const RtlDesign& design) {
  const auto ports = static_cast<int>(design.parameters.at("Ports"));
  if (design.top == "weft_nic") return flit_pins(NicSetup(), ports);
  return flit_pins(SwitchSetup{design.top == "weft_router" ? router_spec() : SwitchSpec()}, ports);
}

/// The netlist has a vector for each array of pins, with the first port in its highest bits.
std::string wrapper_for(const RtlDesign& design, int mutants) {
  std::vector<std::string> ports{fmt::format("input [{}:0] select_i", mutants - 1)};
  std::vector<std::string> connections;
  for (int number = 1; number <= mutants; ++number)
    connections.push_back(fmt::format(".select_{}(select_i[{}])", number, number - 1));
  for (const PinSpec& pin : pins_of(design)) {
    ports.push_back(fmt::format("{} [{}:0] {}{}",
                                pin.direction == Direction::in ? "input" : "output", pin.width - 1,
                                pin.name, pin.count > 0 ? fmt::format("[{}]", pin.count) : ""));
    std::vector<std::string> parts;
    parts.reserve(pin.count);
    for (int port = 0; port < pin.count; ++port)
      parts.push_back(fmt::format("{}[{}]", pin.name, port));
    connections.push_back(parts.empty()
                              ? fmt::format(".{0}({0})", pin.name)
                              : fmt::format(".{}({{{}}})", pin.name, fmt::join(parts, ", ")));
  }
  return fmt::format("module weft_mutants({});\n  {} netlist({});\nendmodule\n",
                     fmt::join(ports, ", "), design.top, fmt::join(connections, ", "));
}

std::string option_of(const std::string& command, const std::string& name) {
  const std::size_t at = command.find(" -" + name + ' ');
  if (at == std::string::npos) return {};
  const std::size_t from = at + name.size() + 3;
  return command.substr(from, command.find(' ', from) - from);
}

/// Gives each command of `mutate -list` an input of its own.
std::string with_selects(const std::string& list) {
  std::istringstream lines(list);
  std::string script;
  int number = 0;
  for (std::string line; std::getline(lines, line);)
    script += fmt::format("{} -ctrl select_{} 1 1\n", line, ++number);
  return script;
}

}  // namespace

Mutants::Mutants(const std::string& device, int count, int seed)
    : design_(random_test_design(device)) {
  const fs::path rtl = rtl_folder({});
  folder_ =
      user_cache() /
      ("mutants-" + digest_of(fmt::format("{} {} {} {} {} {}", describe(design_), count, seed,
                                          stamp_of(find_yosys()),
                                          read_file(kScripts / "prepare.ys"), rtl_contents(rtl))));
  std::string read =
      "read_slang --ignore-assertions -DWEFT_KEEP_SIMULATION_AIDS -F rtl/weft.f --top " +
      design_.top;
  for (const auto& [name, value] : design_.parameters) read += fmt::format(" -G{}={}", name, value);
  make_once(folder_ / "device.il",
            [&] { return yosys(read + "; script prepare.ys; write_rtlil out", "out"); });
  make_once(folder_ / "mutants.ys", [&] {
    return with_selects(yosys(
        fmt::format("read_rtlil kept/device.il; mutate -list {} -seed {} -o out", count, seed),
        "out"));
  });
  make_once(folder_ / "netlist.v", [&] {
    // A wire for each driver, or Verilator would see loops in wide ones.
    return yosys(
        "read_rtlil kept/device.il; script kept/mutants.ys; bwmuxmap; splitnets -driver; "
        "rename -hide w:* x:* %d; opt_clean -purge; write_verilog -noattr out",
        "out");
  });
  read_list();
  library_ = RtlBuilder().library(
      {.top = "weft_mutants",
       .user = UserSources{folder_, {"netlist.v", "-Wno-UNOPTFLAT"}, wrapper_for(design_, count)}});
}

std::string Mutants::yosys(const std::string& script, const std::string& result) const {
  const ScratchFolder work;
  fs::copy(kScripts, work.path());
  fs::copy(rtl_folder({}), work.path() / "rtl", fs::copy_options::recursive);
  fs::create_directory_symlink(folder_, work.path() / "kept");
  const ProgramResult run = run_program({find_yosys(), "-q", "-p", script}, work.path());
  if (run.status != 0) throw std::runtime_error("Yosys fails: " + run.out + run.err);
  return read_file(work.path() / result);
}

void Mutants::read_list() {
  const std::regex place(R"(weft_\w+\.svh?:\d+)");
  std::istringstream lines(read_file(folder_ / "mutants.ys"));
  for (std::string line; std::getline(lines, line);) {
    const std::string other_bit = option_of(line, "ctrlbit");
    std::smatch found;
    std::regex_search(line, found, place);
    mutants_.push_back(
        {static_cast<int>(mutants_.size()) + 1,
         fmt::format("{} {} {}.{}[{}]{}", found.str(), option_of(line, "mode"),
                     option_of(line, "cell"), option_of(line, "port"), option_of(line, "portbit"),
                     other_bit.empty() ? "" : " by [" + other_bit + ']')});
  }
}

std::unique_ptr<RtlModel> Mutants::power_on(Selection selection, const std::string& name,
                                            Seed seed) const {
  auto model = std::make_unique<RtlModel>(library_, name, seed);
  const Pin select = model->pin("select_i");
  select.clear();
  for (const int number : selection) select.set(number - 1, 1, 1);
  return model;
}

}  // namespace weft::test
