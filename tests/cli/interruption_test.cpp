// Ctrl-C, outputs that cannot be written, and a disk that fills.

#include "support/in_a_folder.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

/// It would run for hours.
const std::string kEndless = kRig + "traffic: {pattern: permutation, flow_size: 1TB}\n";

class Interruption : public InAFolder {
 protected:
  ProgramResult shell(const std::string& script) const {
    return run_program({"bash", "-c", script}, folder_.path(),
                       {{"WEFT", WEFT_PROGRAM},
                        {"TMPDIR", folder_.path()},
                        {"WEFT_CACHE_DIR", folder_.path() / "cache"}});
  }

  /// Signals the program alone once `ready` holds, and prints whatever outlives it.
  ProgramResult interrupt(const std::string& arguments, const std::string& ready = "true") const {
    return shell("setsid $WEFT " + arguments +
                 " >out &\n"
                 "catches() { (( 0x$(sed -n 's/^SigCgt:\\s*//p' /proc/$!/status) & 2 )); }\n"
                 "until catches && " +
                 ready +
                 "; do kill -0 $! || exit 99; sleep 0.02; done\n"
                 "sleep 0.3; kill -INT $!; wait $!; status=$?; sleep 0.2\n"
                 "ps -s $! -o stat=,args= | grep -v '^Z'; exit $status");
  }
  Result saved() const { return {parse_json(file("r.json"))}; }
};

TEST_F(Interruption, ARunGivesWhatARunThatStoppedThereWould) {
  for (const auto& [yaml, flags] :
       std::vector<std::pair<std::string, std::string>>{{kEndless, ""},
                                                        {kEndless + "fidelity: cycle", " --jobs 2"},
                                                        {kEndless + "host: {}", ""}}) {
    folder_.write("s.yaml", yaml);
    const ProgramResult ended = interrupt("run s.yaml --json r.json" + flags);
    ASSERT_EQ(ended.status, 3) << ended.err;
    EXPECT_EQ(ended.out, "");
    const Result part = saved();
    EXPECT_EQ(part.status(), "incomplete");
    EXPECT_EQ(part.text("/flows/0/unfinished"), "the run was interrupted");
    const Result stopped = run(yaml, {"stop=" + std::to_string(part["simulated_ns"]) + "ns"});
    for (const char* field : {"/packets", "/latency_ns", "/load", "/flows/0/delivered_bytes"})
      EXPECT_EQ(part.text(field), stopped.text(field)) << yaml;
  }
}

TEST_F(Interruption, AnOpenLoopIsMeasuredUpToIt) {
  folder_.write("s.yaml",
                kRig + "traffic: {pattern: uniform, load: 0.3}\nmeasure: {from: 0s, to: 100s}");
  ASSERT_EQ(interrupt("run s.yaml --json r.json").status, 3);
  EXPECT_EQ(saved().status(), "incomplete");
  EXPECT_NEAR(saved()["load.offered"], 0.3, 4 * 0.3 / std::sqrt(saved()["packets.injected"]));
}

TEST_F(Interruption, ASweepKeepsItsFinishedRowsAndNoOthers) {
  folder_.write("s.yaml", kEndless);
  const ProgramResult ended =
      interrupt("sweep s.yaml --vary traffic.flow_size=1kB,1TB,0.9TB --jobs 2 --json r.json",
                "[[ -e r.json ]]");
  EXPECT_EQ(ended.status, 3) << ended.err;
  EXPECT_EQ(ended.out, "");
  EXPECT_EQ(saved().status(), "incomplete");
  EXPECT_EQ(saved().json.at("rows").as_array().size(), 1);
}

TEST_F(Interruption, ASweepWithNoRowYetIsIncompleteToo) {
  folder_.write("s.yaml", kEndless);
  const ProgramResult ended =
      interrupt("sweep s.yaml --vary seed=1,2 --json r.json --csv r.csv --html r.html",
                "ps --ppid $! >/dev/null");
  EXPECT_EQ(ended.status, 3) << ended.err;
  EXPECT_THAT(ended.err, HasSubstr("after 0 of 2 runs"));
  EXPECT_EQ(saved().status(), "incomplete");
}

TEST_F(Interruption, ACheckJudgesTheVectorsThatAreDone) {
  for (const std::string size : {"1kB", "1TB"}) {
    folder_.write(size + ".yaml", "scenario:\n  " + kRig + "  " + one_flow(size) +
                                      "expect: [{measure: packets.dropped, equals: 0}]");
  }
  // The second has begun once a child has worked for a second.
  const ProgramResult ended = interrupt("check 1kB.yaml 1TB.yaml --jobs 1 --json r.json",
                                        "ps --ppid $! -o times= | grep -q '[1-9]'");
  EXPECT_EQ(ended.status, 3) << ended.err;
  EXPECT_EQ(ended.out, "");
  EXPECT_EQ(saved().status(), "incomplete");
  EXPECT_EQ(saved().json.at("checks").as_array().size(), 1);
}

TEST_F(Interruption, ABuildOfTheRtlLeavesNoCompilerAndNoDraft) {
  folder_.write("s.yaml", kEndless + "fidelity: {T0: rtl}");
  const ProgramResult ended =
      interrupt("run s.yaml --exact-rtl", "compgen -G 'weft-*/Vtop.mk' >/dev/null");
  EXPECT_EQ(ended.status, 3) << ended.err;
  EXPECT_EQ(ended.out, "");
  EXPECT_EQ(shell("compgen -G 'weft-*'").out, "");
}

TEST_F(Interruption, AnOutputThatCannotBeWrittenIsFoundBeforeTheRun) {
  for (const char* flag : {"--json", "--html", "--junit", "--hops", "--packets", "--timeline",
                           "--waves", "--coverage", "--record"}) {
    const ProgramResult result =
        command("run", kEndless + "fidelity: lockstep", {flag, "s.yaml/out"});
    EXPECT_EQ(result.status, 2) << flag;
    EXPECT_THAT(result.err, HasSubstr("s.yaml/out"));
  }
  EXPECT_EQ(command("sweep", kEndless, {"--vary", "seed=1,2", "--csv", "s.yaml/out"}).status, 2);
}

TEST_F(Interruption, NoOutputReplacesAFileThatTheScenarioReads) {
  const std::string flows = "from,to,bytes\n0,1,9\n";
  folder_.write("mine", flows);
  folder_.write("s.yaml", kRig + "traffic: {file: mine}");
  folder_.write("none.yaml", kRig);
  folder_.write("design.yaml", kRig + "design: {top: t, sources: [mine]}");
  folder_.write("v.yaml", "scenario:\n  " + kRig + "  traffic: {file: mine}\n" +
                              "expect: [{measure: packets.dropped, equals: 0}]");
  for (const std::string words :
       {"run s.yaml --packets", "inspect s.yaml --json",
        "run none.yaml --set traffic.file=mine --json", "verify design.yaml --json",
        "sweep s.yaml --vary seed=1,2 --csv",
        "sweep none.yaml --vary traffic.file=other,mine --csv", "check v.yaml --junit"}) {
    EXPECT_THAT(shell("$WEFT " + words + " ./mine").err, HasSubstr("would destroy")) << words;
    EXPECT_EQ(file("mine"), flows);
  }
}

TEST_F(Interruption, AFullDiskKeepsTheEarlierResult) {
  folder_.write("s.yaml", kRig + one_flow("1MB"));
  for (const std::string flag : {"--json", "--html", "--packets", "--timeline"}) {
    folder_.write("result", "earlier");
    const ProgramResult result = shell("ulimit -f 4; $WEFT run s.yaml " + flag + " result");
    EXPECT_EQ(result.status, 2) << flag;
    EXPECT_THAT(result.err, HasSubstr("result: cannot write it"));
    EXPECT_EQ(file("result"), "earlier");
    EXPECT_EQ(shell("compgen -G '*.part'").out, "");
  }
}

}  // namespace
}  // namespace weft::test
