#pragma once

#include <boost/json/value.hpp>
#include <string>
#include <vector>

#include "simulate/simulate.hpp"
#include "system/files.hpp"
#include "system/subprocess.hpp"

namespace weft::test {

using Settings = std::vector<std::string>;

/// The result of a run.
struct Result {
  boost::json::value json;

  /// An expression of the vectors' language, such as "max(flows.*.finish_ns)".
  double operator[](const std::string& expression) const;
  /// The count of one kind; of any reason and on any link, unless they are given.
  double incidents(const std::string& what, const std::string& reason = {},
                   const std::string& link = {}) const;
  /// Packets of every kind.
  double sent_on(const std::string& link) const;
  std::string status() const { return text("/status"); }
  /// At a JSON pointer; empty if there is nothing.
  std::string text(const std::string& pointer) const;
};

/// Errors name the file "test.yaml".
Plan plan_of(const std::string& yaml, const Settings& settings = {});
/// In a process of its own.
Result run(const std::string& yaml, const Settings& settings = {},
           const SimulationOptions& options = {});
/// The program itself.
ProgramResult weft(std::vector<std::string> arguments, const std::filesystem::path& folder = ".");

/// For a test that runs the RTL for long enough to repay the compiler's work.
void optimise_rtl();

/// The ODCC rig with no traffic, and a key for a flow of `size` across it.
inline const std::string kRig =
    "topology: {kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 4, parallel_links: 2}\n";
std::string one_flow(const std::string& size);

/// Switches S0, S1, ... in a ring, each with a host that sends 1 MB to the one `ahead` of it.
struct RingOfSwitches {
  RingOfSwitches(int size, int ahead, const std::string& host_rate = "100Gbps");
  std::string yaml() const;

  std::vector<std::string> hosts;
  std::vector<std::string> switches;
  std::vector<std::string> links;
  std::vector<std::string> flows;
};

}  // namespace weft::test
