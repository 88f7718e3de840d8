// Real hosts, from a scenario.

#include <fmt/format.h>

#include "support/at_each_fidelity.hpp"
#include "support/in_a_folder.hpp"
#include "traffic/traffic.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string kStar = "topology: {kind: star, hosts: 4}\n";
const std::string kEveryKind = kStar + R"(host: {pool: {hosts: H3}, transactions: 8}
traffic:
  flows: [{from: H1, to: H0, size: 20kB}]
  operations:
    - {kind: write, from: H0, to: H1, size: 9kB, count: 3}
    - {kind: read, from: H1, to: pool, size: 9kB, count: 3}
    - {kind: send, from: H2, to: H0, size: 5kB, count: 5, outstanding: 2}
    - {kind: load, from: H0, to: H2, size: 700B, count: 4}
    - {kind: store, from: H2, to: H1, size: 64B, count: 9, fence: true}
    - {kind: atomic, from: [H0, H1, H2], to: H3, count: 6}
  unified_memory: [{host: H2, home: pool, size: 32KiB, page: 8KiB, capacity: 16KiB, writes: 50%, fault: 1us}]
)";

class RealHosts : public AtEachFidelity {};

TEST_P(RealHosts, DoEveryKindOfWorkAtOnceThroughLoss) {
  const Result result = run(kEveryKind + "nic: {recovery: selective}\nlink: {loss: 2%}");
  EXPECT_EQ(result.status(), "complete");
  EXPECT_GT(result["packets.dropped"], 0);
  EXPECT_EQ(result["sum(operations.*.completed)"], 3 + 3 + 5 + 4 + 9 + 3 * 6);
  EXPECT_EQ(result["unified_memory.0.pages_out"], 4);
}

INSTANTIATE_TEST_SUITE_P(Each, RealHosts, each_fidelity(), fidelity_name);

std::string random_work(int seed) {
  Rng rng{Seed(seed)};
  const auto one_of = [&](const std::vector<std::string>& words) {
    return words[rng.below(static_cast<int>(words.size()))];
  };
  const std::string stack = one_of({"infiniband", "roce", "uec", "gse", "ant"});
  std::string yaml = kRig + "preset: " + stack + "\nseed: " + std::to_string(seed);
  if (rng.chance(0.5)) yaml += "\nlink: {loss: 0.5%}";
  yaml += "\nhost: {link: " + one_of({"pcie3", "pcie6", "cxl", "ub", "nvlink3"});
  yaml +=
      fmt::format(", send_buffer: {}KiB, transactions: {}}}", 4 << rng.below(5), 1 + rng.below(9));
  yaml += "\ntraffic:\n  jobs: [{collective: all-reduce, size: 40kB}]\n  operations:\n";
  for (int stream = 0; stream < 4; ++stream) {
    const int verb = rng.below(6);
    const int from = rng.below(8);
    const int to = rng.below(8);
    yaml += fmt::format("    - {{kind: {}, from: H{}, to: H{}, count: 12, size: {}B}}\n",
                        verb_names()[verb], from, to, 1 + rng.below(verb < 3 ? 30'000 : 4096));
  }
  return yaml + "  unified_memory: [{home: [H0, H5], size: 64KiB, page: 4KiB, capacity: 16KiB, " +
         "fault: 1us, pattern: random, writes: 30%, outstanding: 16, policy: " +
         one_of({"demand", "prefetch", "remote"}) + "}]\n";
}

TEST(RandomWork, EndsWithEveryByteRightAndIsTheSameOnRanks) {
  for (int seed = 1; seed <= 40; ++seed) {
    const std::string yaml = random_work(seed);
    const Settings level{seed % 2 == 0 ? "fidelity=cycle" : "fidelity=tlm"};
    const Result result = run(yaml, level);
    ASSERT_EQ(result.status(), "complete") << result.text("/failure") << '\n' << yaml;
    ASSERT_TRUE(run(yaml, level, {.local_processes = 3}).text("") == result.text("")) << yaml;
  }
}

TEST(RealHost, AddsItsLinkAndMemoryToAFlow) {
  const std::string yaml = kStar + "traffic: {flows: [{from: H0, to: H1, size: 32B}]}\n";
  const auto added = [&](const std::string& host) {
    return run(yaml + "host: " + host)["flows.0.finish_ns"] - run(yaml)["flows.0.finish_ns"];
  };
  // A doorbell that carries the data, and a write. Without that the NIC reads the data.
  EXPECT_NEAR(added("{}"), 250 + 250 + 90, 10);
  EXPECT_NEAR(added("{inline: 0B}"), 250 + (500 + 90) + 250 + 90, 10);
}

TEST(RealHost, AWriteEndsOnlyOnceItsBytesAreInMemory) {
  const std::string yaml =
      kStar +
      "host: {except: [{hosts: H1, memory: {rate: 1Gbps, channels: 1}}]}\n"
      "traffic: {operations: [{kind: write, from: H0, to: H1, size: 4KiB, fence: true}]}";
  for (const std::string kind : {"write", "send", "store"})
    EXPECT_GT(run(yaml, {"traffic.operations.0.kind=" + kind})["operations.0.time_ns"], 8 * 4096)
        << kind;
}

TEST(RealHost, ALoadWaitsForNothingThatItDoesNotTouch) {
  const auto latency = [](const std::string& other) {
    return run(kStar +
               "traffic: {operations: [{kind: load, from: H0, to: H1, size: 64B, count: 9, "
               "outstanding: 1}, " +
               other + "]}")["operations.0.latency_ns.mean"];
  };
  const double alone = latency("");
  for (const char* other : {"{kind: atomic, from: H0, to: H2, count: 99}",
                            "{kind: store, from: H0, to: H2, size: 8B, count: 99, fence: true}",
                            "{kind: read, from: H0, to: H1, size: 1MiB, count: 4}"})
    EXPECT_LT(latency(other), 2 * alone) << other;
}

TEST(RealHost, WarnsOfWhatWouldSurprise) {
  const std::string yaml =
      kStar + "traffic: {operations: [{kind: load, from: H0, to: H1, size: 8B}]}";
  EXPECT_THAT(plan_of(yaml).warnings, testing::IsEmpty());
  EXPECT_THAT(plan_of(yaml, {"link.rate=800G"}).warnings,
              testing::Contains(HasSubstr("pcie5 by default")));
}

TEST(RealHost, ItsLinkIsBusyForItsPacketsAndNoMore) {
  const Result result = run(kStar + "host: {link: {rate: 50Gbps, payload: 256B, overhead: 24B}}\n" +
                            "traffic: {flows: [{from: H0, to: H1, size: 4MiB}]}");
  // Its 16,384 packets of 280 B, and a completion.
  EXPECT_NEAR(result["hosts.1.to_host_utilisation * simulated_ns"] / (16384 * 280 * 8 / 50.0), 1,
              1e-3);
  for (const char* part : {"to_host", "to_device", "memory"})
    EXPECT_LT(result[fmt::format("max(hosts.*.{}_utilisation)", part)], 1) << part;
}

TEST(RealHost, WorkThatCannotEndIsIncompleteAndSaysWhy) {
  const std::string yaml = kStar +
                           "traffic: {operations: [{kind: read, from: H0, to: H1, size: 1MB}]}\n"
                           "faults: [{link: H1-S0, at: 9us, down: true}]\n";
  for (const auto& [setting, why] :
       std::map<std::string, std::string>{{"stop=5us", "the run stopped"},
                                          {"nic.recovery=selective", "retries ran out"},
                                          {"seed=1", "packets were lost, with no recovery"}}) {
    const Result result = run(yaml, {setting});
    EXPECT_EQ(result.status(), "incomplete");
    EXPECT_EQ(result.text("/operations/0/unfinished"), why);
  }
}

TEST(RealHost, ASettingBesideAPresetKeepsThePreset) {
  const Plan plan =
      plan_of(kStar + one_flow("1kB") + "host: {link: cxl, memory: hbm2}",
              {"topology.hosts=5", "host.link.latency=1us", "host.memory.channels=2"});
  const HostPlan::Machine& machine = plan.hosts.machines[0];
  EXPECT_EQ(machine.link.payload, 64);
  EXPECT_EQ(machine.link.latency, std::chrono::microseconds(1));
  EXPECT_EQ(machine.memory.rate.bits_per_second(), 2 * 307 * 8'000'000'000);
}

TEST(RealHost, BadInputIsRefusedWithItsCause) {
  const auto operation = [](const std::string& keys) {
    return "traffic.operations=[{" + keys + "}]";
  };
  const auto pages = [](const std::string& keys) {
    return "traffic.unified_memory=[{" + keys + "}]";
  };
  for (const auto& [setting, words] : std::vector<std::pair<std::string, std::string>>{
           {"host.link=pcie7", "pcie6"},
           {"host.link.payload=100B", "multiple of 32B"},
           {"host.except=[{hosts: H3, link: cxl}]", "given already"},
           {"packet.overhead=40B", "64B or more"},
           {"traffic={pattern: uniform, load: 0.5}", "open-loop"},
           {operation("kind: load, from: H0, to: H1, size: 5kB"), "size"},
           {operation("kind: write, from: H3, to: H1, size: 5kB"), "has no processor"},
           {operation("kind: send, from: H0, to: pool, size: 5kB"), "has no processor"},
           {operation("kind: read, from: H0, to: H1, size: 1GiB, count: 9"), "over 4 GiB"},
           {pages("size: 1MiB, page: 5kB"), "power of two"},
           {pages("size: 1MiB, policy: copy, capacity: 64KiB"), "brings at once"}}) {
    EXPECT_THAT([&] { plan_of(kEveryKind, {setting}); },
                ThrowsMessage<InputError>(HasSubstr(words)));
  }
}

class HostCommand : public InAFolder {
 protected:
  ProgramResult trace(const std::string& text) const {
    folder_.write("t.txt", text);
    return command("run",
                   kStar +
                       "traffic: {unified_memory: [{file: t.txt, page: 4KiB, capacity: 8KiB, "
                       "outstanding: 1}]}",
                   {"--json", "-"});
  }
};

TEST_F(HostCommand, AResultReproducesItsRun) {
  ASSERT_EQ(command("run", kEveryKind, {"--json", "r.json"}).status, 0);
  EXPECT_EQ(weft({"run", "r.json", "--json", "-"}, folder_.path()).out, file("r.json"));
}

TEST_F(HostCommand, AnAddressTraceEvictsThePageThatIsLongestUnused) {
  const std::string clean =
      trace("W 0x1000\nR 0x7fff0000\nR 0x1fff\nR 0x9000\nR 0x1000\nR 0x7fff0008\n").out;
  const Result result{parse_json(clean)};
  EXPECT_EQ(result["unified_memory.0.faults"], 4);
  EXPECT_EQ(result["unified_memory.0.evictions"], 2);
  EXPECT_EQ(result["unified_memory.0.pages_out"], 1);
  EXPECT_EQ(trace("\xef\xbb\xbf# mine\r\n4096,store\r\n\r\n0X7FFF0000;LD\r\nread\t8191\rr "
                  "0x9000\nR 4096 # again\nR 0x7fff0008")
                .out,
            clean);
}

TEST_F(HostCommand, ABadLineOfAnAddressTraceIsNamed) {
  for (const char* line : {"X 0x10", "R 1f40", "R 00001000", "R 0x10 8", "R 0x10000000000000000"}) {
    const ProgramResult result = trace(std::string("R 0\n") + line);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("t.txt:2: ")) << line;
  }
}

}  // namespace
}  // namespace weft::test
