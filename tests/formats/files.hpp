#pragma once

#include <gmock/gmock.h>

#include "support/runs.hpp"

namespace weft::test {

/// Reads or runs a scenario around another tool's file.
class WithAFile : public testing::Test {
 protected:
  std::string traffic(const std::string& text,
                      const std::string& fabric = "{kind: star, hosts: 8}") const {
    return "topology: " + fabric + "\ntraffic: {file: " + folder_.write("f", text).string() + "}\n";
  }
  std::string topology(const std::string& text) const {
    return "topology: {file: " + folder_.write("f", text).string() +
           "}\ntraffic: {pattern: permutation, flow_size: 1kB}\n";
  }
  static void expect_refusal(const std::string& yaml, int line, const std::string& cause) {
    EXPECT_THAT([&] { plan_of(yaml); }, testing::ThrowsMessage<InputError>(testing::AllOf(
                                            testing::HasSubstr("/f:" + std::to_string(line) + ": "),
                                            testing::HasSubstr(cause))));
  }
  static auto warns(const std::string& words) {
    return testing::Contains(testing::HasSubstr(words));
  }

  /// A line for each: its name, its hosts, its bytes and its start in picoseconds.
  static std::string flows_of(const Plan& plan) {
    std::ostringstream text;
    for (const Flow& flow : plan.traffic.flows) {
      text << flow.name << ' ' << plan.topology.device(flow.from).name << ' '
           << plan.topology.device(flow.to).name << ' ' << flow.bytes << ' ' << flow.start.count()
           << '\n';
    }
    return text.str();
  }
  /// Its name, its rate in Gb/s and its delay in picoseconds.
  static std::vector<std::string> links_of(const Plan& plan) {
    std::vector<std::string> links;
    for (const Topology::Link& link : plan.topology.links()) {
      std::ostringstream text;
      text << plan.topology.link_name(static_cast<int>(links.size())) << ' '
           << link.spec.rate.mbps() / 1000 << ' ' << link.spec.delay.count();
      links.push_back(text.str());
    }
    return links;
  }

  ScratchFolder folder_;
};

}  // namespace weft::test
