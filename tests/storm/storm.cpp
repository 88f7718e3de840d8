#include "storm/storm.hpp"

#include "storm/weather.hpp"
#include "weft/base/failure.hpp"

namespace weft::test {

RtlDesign storm_design(const std::string& device) {
  if (device == "nic") {
    return {"weft_nic",
            {{"Ports", 2},
             {"Lanes", 4},
             {"Connections", 64},
             {"Recoveries", 15},
             {"Reach", 256},
             {"PacerSlots", 64},
             {"ReceiveSlots", 1024},
             {"Destinations", 128}}};
  }
  RtlDesign design{"weft_" + device,
                   {{"Ports", 4},
                    {"Lanes", 4},
                    {"BufferBeats", 2048},
                    {"StagingBeats", 2048},
                    {"Segments", 4},
                    {"RouteEntries", 256},
                    {"Iterations", 2},
                    {"Queueings", 3}}};
  if (device == "switch") design.parameters.insert({{"FlitBytes", 64}, {"FlitsPerCycle", 1}});
  if (device == "router") design.parameters.insert({{"RetryBeats", 1024}, {"FlitsPerCycle", 4}});
  return design;
}

bool covers(const RtlDesign& built, const RtlDesign& needed) {
  return built.top == needed.top && std::ranges::all_of(needed.parameters, [&](const auto& each) {
           const std::int64_t size = built.parameters.at(each.first);
           return each.first.starts_with("Flit") ? size == each.second : size >= each.second;
         });
}

StormOutcome run_storm(const std::string& device, std::uint64_t seed,
                       std::shared_ptr<PinDevice> rtl) {
  Weather weather(Seed(seed) / device);
  StormOutcome outcome;
  try {
    (device == "nic" ? storm_nic : storm_relay)(storm_design(device), weather, std::move(rtl),
                                                outcome);
  } catch (const Failure& failure) {
    outcome.failure = failure.what();
  }
  return outcome;
}

}  // namespace weft::test
