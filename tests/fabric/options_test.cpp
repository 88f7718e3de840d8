#include <gmock/gmock.h>

#include "support/runs.hpp"

namespace weft::test {
namespace {

const std::string kBusy =
    kRig + "switch: {buffer: 16KiB}\ntraffic: {pattern: all-to-all, flow_size: 20kB}\n";
const Settings kOptions{"link.rate=50G",
                        "link.delay=1us",
                        "link.loss=2%",
                        "packet.payload=2000B",
                        "packet.overhead=64B",
                        "packet.header=128B",
                        "switch.forwarding=store-and-forward",
                        "switch.latency=200ns",
                        "switch.buffer=9KiB",
                        "switch.queueing=fifo",
                        "switch.allocator=pim",
                        "switch.speedup=1",
                        "switch.balancing=adaptive",
                        "switch.flow_control=pfc",
                        "switch.flow_control=trim",
                        "switch.queue_limit=5kB",
                        "nic.spray=ant",
                        "nic.spray=containers",
                        "nic.recovery=go-back-n",
                        "nic.recovery=dcp",
                        "nic.congestion=nscc",
                        "nic.window=4KiB",
                        "nic.latency=1us",
                        "nic.entropies=2",
                        "fidelity=cycle",
                        "host={}"};

TEST(Options, EachChangesTheResultOrDrawsAWarning) {
  const auto outcome = [](const Settings& settings) {
    Result result = run(kBusy, settings);
    result.json.as_object().erase("scenario");
    return result.text("");
  };
  const std::string plain = outcome({});
  for (const std::string& option : kOptions) {
    EXPECT_TRUE(outcome({option}) != plain || !plan_of(kBusy, {option}).warnings.empty()) << option;
  }
}

TEST(Options, EachPairWorksOrIsRefusedBeforeTheRun) {
  std::size_t worked = 0;
  for (std::size_t one = 0; one < kOptions.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      const Settings pair{kOptions[one], kOptions[other]};
      try {
        const Result result = run(kBusy, pair);
        const bool has_losses = result["packets.dropped + packets.trimmed + control.dropped"] > 0;
        EXPECT_EQ(result.text("/failure"), "") << pair[0] << ' ' << pair[1];
        EXPECT_TRUE(result.status() == "complete" || has_losses) << pair[0] << ' ' << pair[1];
        ++worked;
      } catch (const InputError& refusal) {
        EXPECT_THAT(refusal.what(), testing::ContainsRegex("^(--set|test.yaml):[0-9]+: "));
      }
    }
  }
  EXPECT_GT(worked, 0.9 * kOptions.size() * (kOptions.size() - 1) / 2);
}

}  // namespace
}  // namespace weft::test
