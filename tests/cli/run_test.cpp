#include <gmock/gmock.h>

#include <algorithm>

#include "report/json_text.hpp"
#include "support/runs.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class RunCommand : public testing::Test {
 protected:
  ProgramResult run(const std::string& yaml, std::vector<std::string> flags = {}) const {
    folder_.write("s.yaml", yaml);
    flags.insert(flags.begin(), {"run", "s.yaml"});
    return weft(flags, folder_.path());
  }
  std::string file(const std::string& name) const { return read_file(folder_.path() / name); }

  const std::string busy_ =
      kRig + "nic: {spray: ant}\ntraffic: {pattern: permutation, flow_size: 100kB}\n";
  ScratchFolder folder_;
};

TEST_F(RunCommand, ExitStatusTellsHowItEnded) {
  EXPECT_EQ(run(busy_).status, 0);
  const ProgramResult stopped = run(busy_ + "stop: 5us");
  EXPECT_EQ(stopped.status, 3);
  EXPECT_THAT(stopped.out, HasSubstr("8 of 8 flows are unfinished: F1, F2"));
  const ProgramResult bad = run(busy_ + "stop: 5");
  EXPECT_EQ(bad.status, 2);
  EXPECT_THAT(bad.err, StartsWith("s.yaml:4: stop is '5'"));
  EXPECT_EQ(bad.out, "");
  for (const char* flag : {"--fidelity=gates", "--seed=x", "--set=stop", "--nonsense",
                           "--waves=w.fst", "--rtl=nowhere", "--hops=-"}) {
    EXPECT_EQ(run(busy_, {flag}).status, 2) << flag;
  }
  EXPECT_EQ(weft({"run", "absent.yaml"}).status, 2);
}

TEST_F(RunCommand, WarnsOfExactRtlWhereNothingIsRtl) {
  const ProgramResult result = run(busy_, {"--exact-rtl"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, testing::HasSubstr("--exact-rtl has no effect"));
}

TEST_F(RunCommand, EqualRunsGiveEqualBytesWhateverIsTraced) {
  const std::vector<std::string> flags{"--json", "-", "--set",
                                       "fidelity={H0: rtl, H1: lockstep, T0: cycle}"};
  std::vector<std::string> traced = flags;
  traced.insert(traced.end(), {"--waves", "w.fst", "--hops", "h.csv"});
  const std::string plain = run(busy_, flags).out;
  EXPECT_EQ(Result{parse_json(plain)}.status(), "complete");
  EXPECT_EQ(run(busy_, traced).out, plain);
  EXPECT_NE(run(busy_, {"--json", "-", "--seed", "2"}).out, run(busy_, {"--json", "-"}).out);

  // An FST file opens with a header block of 329 bytes, which holds its first and last times.
  const std::string waves = file("w.fst");
  ASSERT_GT(waves.size(), 10'000);
  const auto big_endian = [&](int at) {
    std::uint64_t value = 0;
    for (const char byte : waves.substr(at, 8))
      value = value << 8 | static_cast<unsigned char>(byte);
    return value;
  };
  EXPECT_EQ(big_endian(1), 329);
  EXPECT_GT(big_endian(17), Result{parse_json(plain)}["flows.F1.finish_ns"] * 1000);
}

TEST_F(RunCommand, AWindowWithNoEdgeInItDrawsAWarning) {
  const ProgramResult late =
      run(busy_, {"--set", "fidelity={H0: rtl}", "--waves", "w.fst", "--window", "1s..2s"});
  EXPECT_EQ(late.status, 0);
  EXPECT_THAT(late.err, HasSubstr("no RTL has a clock edge within --window"));
}

TEST_F(RunCommand, AResultsScenarioReproducesItWithNoWarning) {
  const ProgramResult first =
      run(busy_ + "switch: {latency: 1ns}\nlink: {rate: 300G}\nrouter: {buffer: 1MiB}",
          {"--json", "r.json"});
  EXPECT_THAT(first.err, HasSubstr("warning"));
  const ProgramResult again =
      run(Result{parse_json(file("r.json"))}.text("/scenario"), {"--json", "-"});
  EXPECT_EQ(again.err, "");
  EXPECT_EQ(again.out, file("r.json"));
  EXPECT_EQ(run(file("r.json"), {"--json", "-"}).out, file("r.json"));
}

TEST_F(RunCommand, ReadsAFileAsPeopleSaveIt) {
  const std::string clean = run(busy_, {"--json", "-"}).out;
  std::string crlf = "\xef\xbb\xbf";
  std::string utf16 = "\xff\xfe";
  for (const char letter : busy_) {
    crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
    utf16 += {letter, '\0'};
  }
  EXPECT_EQ(run(crlf, {"--json", "-"}).out, clean);
  EXPECT_EQ(run(utf16, {"--json", "-"}).out, clean);
  std::string lone_cr = busy_;
  std::ranges::replace(lone_cr, '\n', '\r');
  EXPECT_EQ(run(lone_cr, {"--json", "-"}).out, clean);
  EXPECT_THAT(run("```yaml\n" + busy_ + "```\n").err,
              HasSubstr("s.yaml:1: this is a Markdown fence"));
}

TEST_F(RunCommand, NamesACharacterThatCannotBeSeen) {
  EXPECT_THAT(run("link:\n  rate: 100G\n\tdelay: 1us\n").err,
              HasSubstr("line 3 is indented with a tab"));
  EXPECT_THAT(run("seed:\u00a02\nlink:\n  rate: 100G\n").err,
              HasSubstr("line 1 has a no-break space"));
}

TEST_F(RunCommand, BadInputLeavesAnEarlierResultAlone) {
  folder_.write("r.json", "earlier");
  EXPECT_EQ(run(busy_, {"--json", "r.json", "--hops", "no/such/folder.csv"}).status, 2);
  EXPECT_EQ(file("r.json"), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 2);
}

TEST_F(RunCommand, HopsSayWhereEachPacketWaitedAndNamesStayText) {
  run("topology: {kind: custom, hosts: ['=1+1', 'a,b', 主机], switches: [S], links: [{between: "
      "['=1+1', S]}, "
      "{between: ['a,b', S]}, {between: [主机, S]}]}\n"
      "traffic: {pattern: incast, target: 主机, flow_size: 4096B}",
      {"--hops", "h.csv"});
  EXPECT_EQ(file("h.csv"),
            "kind,from,to,connection,serial,length_bytes,lane,device,input_port,output_port,"
            "arrived_ns,left_ns,waited_ns\n"
            "data,'=1+1,主机,0,16777200,4178,0,S,0,2,505.000,610.120,0.000\n"
            "data,\"a,b\",主机,0,16777200,4178,0,S,1,2,505.000,944.360,334.240\n");
}

TEST(Examples, TheReadmesScenarioRuns) {
  EXPECT_THAT(weft({"run", WEFT_SOURCE_DIR "/docs/examples/rig.yaml"}).out, StartsWith("complete"));
}

TEST(Examples, AUsersModuleBindsToTheNicAndTheSwitch) {
  const ProgramResult result = run_program({WEFT_BINARY_DIR "/own_module"});
  EXPECT_EQ(result.status, 0);
  // Posted at 1 us and seen 1 ps later; 5 cycles; 85,565.44 ns of sending; two links and a switch.
  EXPECT_THAT(result.out, HasSubstr("1048576 bytes had arrived by 87675.561ns"));
}

TEST(Examples, ACoreOnAClockGivesTheSameTimes) {
  const ProgramResult result = run_program({WEFT_BINARY_DIR "/own_clock"});
  EXPECT_EQ(result.status, 0);
  // 100 ns after the header, or when the packet ahead has left.
  EXPECT_THAT(result.out,
              HasSubstr("on pins:  110ns 126ns 130ns 400ns\non links: 110ns 126ns 130ns 400ns"));
}

}  // namespace
}  // namespace weft::test
