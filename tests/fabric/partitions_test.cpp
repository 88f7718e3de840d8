// One simulation on several processes.

#include <fmt/format.h>
#include <sys/time.h>

#include <csignal>
#include <thread>

#include "fabric/partition.hpp"
#include "processes/messages.hpp"
#include "support/in_a_folder.hpp"
#include "support/mpirun.hpp"
#include "support/optional_tool.hpp"
#include "support/random_scenario.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string bytes_on(int processes, const std::string& yaml, const Settings& settings) {
  const Result result = run(yaml, settings, {.local_processes = processes});
  EXPECT_EQ(result.text("/failure"), "");
  return result.text("");
}

TEST(ProcessGroup, RandomScenariosGiveTheSameBytes) {
  for (int seed = 1; seed <= 200; ++seed) {
    const std::string yaml = random_scenario(seed, Sizes::any);
    Rng rng(Seed(seed) / "mix");
    Settings settings;
    const Plan plan = plan_of(yaml);
    for (const Topology::Device& device : plan.topology.devices())
      settings.push_back("fidelity." + device.name + (rng.below(3) < seed % 4 ? "=cycle" : "=tlm"));
    if (seed % 5 == 0) settings.push_back(fmt::format("stop={}ns", rng.below(8000)));
    const int processes = 2 + seed % 3;
    ASSERT_TRUE(bytes_on(processes, yaml, settings) == bytes_on(1, yaml, settings))
        << yaml << processes << " ranks " << testing::PrintToString(settings);
  }
}

TEST(ProcessGroup, SoDoRtlAndLockstep) {
  const std::string yaml = kRig + "traffic: {pattern: permutation, flow_size: 20kB}";
  const Settings mix{"fidelity={default: lockstep, T1: rtl, H0: tlm, H7: rtl, S0: cycle}"};
  EXPECT_EQ(bytes_on(3, yaml, mix), bytes_on(1, yaml, mix));
}

TEST(ProcessGroup, ThereMayBeMoreThanDevices) {
  const std::string yaml =
      "topology: {kind: star, hosts: 2}\ntraffic: {pattern: permutation, flow_size: 9kB}";
  EXPECT_EQ(bytes_on(7, yaml, {}), bytes_on(1, yaml, {}));
}

TEST(ProcessGroup, EachGetsItsMessageFromEach) {
  int sum = 0;
  on_local_processes(3, [&](ProcessGroup& processes) {
    // Larger than a socket holds, so a process that sent before it received would hang.
    const auto message = [](int from, int to) {
      return ProcessMessage(1'000'000 * to, static_cast<char>(from));
    };
    const int own = processes.own();
    if (processes.exchange({message(own, 0), message(own, 1), message(own, 2)}) !=
        std::vector{message(0, own), message(1, own), message(2, own)})
      throw std::runtime_error("a parcel has gone astray");
    gather(processes, 10 * own, 0, [&](int theirs) { sum += theirs; });
  });
  EXPECT_EQ(sum, 30);
}

TEST(ProcessGroup, AnErrorOrADeathInOneEndsAll) {
  const auto with = [](int process, const std::function<void()>& mishap) {
    return [=] {
      on_local_processes(3, [&](ProcessGroup& processes) {
        for (int round = 0;; ++round) {
          if (round == 5 && processes.own() == process) mishap();
          processes.exchange(std::vector<ProcessMessage>(3));
        }
      });
    };
  };
  for (const int process : {0, 2}) {
    EXPECT_THAT(with(process, [] { throw InputError("a.yaml:1: no"); }),
                ThrowsMessage<InputError>("a.yaml:1: no"));
  }
  EXPECT_THAT(with(1, [] { static_cast<void>(std::raise(SIGKILL)); }),
              ThrowsMessage<std::runtime_error>("rank 1 of 3 is gone: the run died: Killed"));
}

TEST(ProcessGroup, ADeathThatOnlyAnotherRankSeesEndsAll) {
  const auto work = [](ProcessGroup& processes) {
    // Rank 2 is done with the leader when it dies. Rank 1 is late, with more than a socket holds.
    const itimerval soon{.it_value = {.tv_usec = 100'000}};
    if (processes.own() == 2) setitimer(ITIMER_REAL, &soon, nullptr);
    if (processes.own() == 1) std::this_thread::sleep_for(std::chrono::milliseconds(500));
    processes.exchange(std::vector(3, ProcessMessage(processes.own() == 1 ? 50'000'000 : 0, 'x')));
  };
  EXPECT_THAT([&] { on_local_processes(3, work); },
              ThrowsMessage<std::runtime_error>(HasSubstr("rank 2 of 3 is gone")));
}

TEST(Partition, SharesEachTierAndKeepsPodsWhole) {
  const Plan plan = plan_of(
      "topology: {kind: fat-tree, radix: 8, tiers: 3}\ntraffic: {pattern: permutation, flow_size: "
      "1MB}");
  const std::vector<int> processes = partition(plan, 4).processes;
  for (int process = 0; process < 4; ++process)
    EXPECT_EQ(std::ranges::count(processes, process), (128 + 80) / 4);
  // Three quarters of the 128 links to the core.
  EXPECT_EQ(std::ranges::count_if(plan.topology.links(),
                                  [&](const Topology::Link& link) {
                                    return processes[link.one] != processes[link.other];
                                  }),
            96);
}

TEST(Partition, SparesShortLinksAndSpreadsRtl) {
  const std::string yaml =
      "topology: {kind: custom, hosts: [H0, H1, H2, H3], switches: [A, B], links: [{between: [A, "
      "B]},"
      " {between: [H0, A], delay: 5ns}, {between: [H2, A], delay: 5ns},"
      " {between: [H1, B], delay: 5ns}, {between: [H3, B], delay: 5ns}]}\n"
      "traffic: {pattern: permutation, flow_size: 1MB}";
  EXPECT_EQ(partition(plan_of(yaml), 2).lookahead, std::chrono::nanoseconds(500));
  const std::vector<int> processes =
      partition(plan_of(yaml, {"fidelity={H0: rtl, H2: rtl}"}), 2).processes;
  EXPECT_NE(processes[0], processes[2]);
}

class PartitionsCommand : public InAFolder {
 protected:
  PartitionsCommand() {
    folder_.write("s.yaml", kRig +
                                "preset: uec\nlink: {loss: 1%}\nfidelity: {T0: cycle, H5: cycle}\n"
                                "traffic: {pattern: permutation, flow_size: 200kB}");
  }

  /// All that it prints and writes.
  std::string outputs_of(std::vector<std::string> words) const {
    const std::array kinds{"json", "html", "hops", "packets", "timeline"};
    for (const std::string kind : kinds) words.insert(words.end(), {"--" + kind, kind});
    const ProgramResult result = run_program(words, folder_.path());
    EXPECT_EQ(result.status, 0) << result.err;
    std::string all = result.out;
    for (const char* kind : kinds) {
      all += file(kind);
      remove(folder_.path() / kind);
    }
    return all;
  }
};

TEST_F(PartitionsCommand, JobsAndMpiWriteTheSameFiles) {
  const std::string alone = outputs_of({WEFT_PROGRAM, "run", "s.yaml"});
  EXPECT_TRUE(outputs_of({WEFT_PROGRAM, "run", "s.yaml", "--jobs", "4"}) == alone);
  WEFT_REQUIRE_TOOL(find_program("mpirun"), "Open MPI");
  EXPECT_TRUE(outputs_of(under_mpirun(3, {"run", "s.yaml"})) == alone);
}

TEST_F(PartitionsCommand, SoTheyDoWhenANicFallsBehindItsLink) {
  // Each packet ends in a short beat, which costs a clocked NIC a whole cycle.
  folder_.write("s.yaml",
                "topology: {kind: star, hosts: 6}\nlink: {rate: 400G, delay: 3ns}\n"
                "fidelity: {H0: cycle, H3: cycle}\npacket: {payload: 1B}\n"
                "traffic: {pattern: permutation, flow_size: 3000B}");
  EXPECT_TRUE(outputs_of({WEFT_PROGRAM, "run", "s.yaml", "--jobs", "2"}) ==
              outputs_of({WEFT_PROGRAM, "run", "s.yaml"}));
}

TEST_F(PartitionsCommand, SoTheyDoWhenPacketsOfOneSourceArriveTogether) {
  folder_.write(
      "s.yaml",
      "topology: {kind: custom, hosts: [H0, H1], links: [{between: [H0, H1], delay: 508ns},\n"
      "  {between: [H0, H1]}]}\nnic: {spray: oblivious}\n"
      "traffic: {pattern: uniform, load: 1, size: 200B}\nmeasure: {from: 1us, to: 2us}");
  EXPECT_TRUE(outputs_of({WEFT_PROGRAM, "run", "s.yaml", "--jobs", "2"}) ==
              outputs_of({WEFT_PROGRAM, "run", "s.yaml"}));
}

TEST_F(PartitionsCommand, UnderMpiADeathEndsAll) {
  WEFT_REQUIRE_TOOL(find_program("mpirun"), "Open MPI");
  std::vector<std::string> words =
      under_mpirun(2, {"run", "s.yaml", "--set=traffic.flow_size=900GB"});
  // The run would take days, and the kernel kills process 1 after a second of work.
  words.insert(std::ranges::find(words, WEFT_PROGRAM),
               {"sh", "-c", R"([ $OMPI_COMM_WORLD_RANK = 0 ] || ulimit -t 1; exec "$0" "$@")"});
  words.insert(words.end(), {"--json", "r.json"});
  const ProgramResult result = run_program(words, folder_.path());
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err + result.out, HasSubstr("rank 1"));
  EXPECT_FALSE(exists(folder_.path() / "r.json"));
}

TEST_F(PartitionsCommand, BadInputIsReportedOnce) {
  EXPECT_THAT(weft({"run", "s.yaml", "--jobs", "2", "--record", "r"}, folder_.path()).err,
              HasSubstr("needs a run in one process"));
  WEFT_REQUIRE_TOOL(find_program("mpirun"), "Open MPI");
  // The first is met by every process, and the second by the leader alone.
  for (const std::string flag : {"--set=no_such=1", "--hops=no_such/h.csv"}) {
    const ProgramResult result =
        run_program(under_mpirun(3, {"run", "s.yaml", flag}), folder_.path());
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("no_such"));
    EXPECT_EQ(result.err.find("no_such"), result.err.rfind("no_such")) << result.err;
  }
}

}  // namespace
}  // namespace weft::test
