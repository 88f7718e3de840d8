#include "constrained_random/device_run.hpp"

#include "constrained_random/test_rng.hpp"
#include "weft/base/failure.hpp"

namespace weft::test {

RtlDesign random_test_design(const std::string& device) {
  if (device == "nic") {
    return {"weft_nic",
            {{"Ports", 2},
             {"Lanes", 4},
             {"Connections", 64},
             {"Recoveries", 15},
             {"Reach", 256},
             {"PacerSlots", 64},
             {"CacheEntries", 16},
             {"ReceiveSlots", 1024},
             {"Destinations", 128}}};
  }
  if (device == "shared_switch") {
    return {"weft_shared_switch",
            {{"Ports", 4},
             {"Lanes", 4},
             {"CellBytes", 96},
             {"Banks", 23},
             {"BankCells", 500},
             {"Descriptors", 2000},
             {"StagingBeats", 256},
             {"Segments", 4},
             {"RouteEntries", 256},
             {"DelaySlots", 2048},
             {"StateSlots", 64},
             {"FlowEntries", 16}}};
  }
  RtlDesign design{"weft_" + device,
                   {{"Ports", 4},
                    {"Lanes", 4},
                    {"BufferBeats", 2048},
                    {"StagingBeats", 2048},
                    {"Segments", 4},
                    {"RouteEntries", 256},
                    {"Iterations", 2},
                    {"Queueings", 3},
                    {"Allocators", 3},
                    {"DelaySlots", 2048},
                    {"StateSlots", 64},
                    {"FlowEntries", 16}}};
  if (device == "multicast_switch")
    design.parameters.insert({{"Replicators", 3}, {"Groups", 128}, {"CopyBeats", 512}});
  if (device != "router") design.parameters.insert({{"FlitBytes", 64}, {"FlitsPerCycle", 1}});
  if (device == "router") design.parameters.insert({{"RetryBeats", 1024}, {"FlitsPerCycle", 4}});
  return design;
}

bool covers(const RtlDesign& built, const RtlDesign& needed) {
  return built.top == needed.top && std::ranges::all_of(needed.parameters, [&](const auto& each) {
           const std::int64_t size = built.parameters.at(each.first);
           return each.first.starts_with("Flit") || each.first == "CellBytes" ? size == each.second
                                                                              : size >= each.second;
         });
}

DeviceRunOutcome run_random_test(const std::string& device, std::uint64_t seed,
                                 std::shared_ptr<PinDevice> rtl) {
  TestRng rng(Seed(seed) / device);
  DeviceRunOutcome outcome;
  try {
    (device == "nic" ? drive_nic : drive_switch)(random_test_design(device), rng, std::move(rtl),
                                                 outcome);
  } catch (const Failure& failure) {
    outcome.failure = failure.what();
  }
  return outcome;
}

}  // namespace weft::test
