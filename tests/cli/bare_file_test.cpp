#include "support/in_a_folder.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

class BareFile : public InAFolder {
 protected:
  Result of(const std::string& command, const std::string& text,
            std::vector<std::string> flags = {}) {
    folder_.write("given", text);
    flags.insert(flags.begin(), {command, "given", "--json", "-"});
    const ProgramResult result = weft(flags, folder_.path());
    EXPECT_EQ(result.status, 0) << result.err;
    said_ = result.err;
    return {parse_json(result.out)};
  }

  std::string said_;
};

TEST_F(BareFile, ATraceIsNotHeldInMemory) {
  constexpr int kRanks = 16;
  const auto peak_mib = [&](int layers) {
    std::string text =
        "HYBRID_TRANSFORMER model_parallel_NPU_group: 2 all_gpus: " + std::to_string(kRanks) +
        "\n" + std::to_string(layers) + "\n";
    for (int layer = 0; layer < layers; ++layer)
      text += "layer -1 1000 ALLREDUCE 64 2000 ALLGATHER 64 3000 NONE 0 100\n";
    folder_.write("given", text);
    const ProgramResult result = weft({"run", "given"}, folder_.path());
    EXPECT_EQ(result.status, 0) << result.err;
    return result.peak_mib;
  };
  // A layer is four operations on each rank. 6,000 more would take 40 MiB, at 110 B each.
  EXPECT_LT(peak_mib(9000), peak_mib(3000) + 20);
}

TEST_F(BareFile, GetsAFabricOfItsSizeAndIsToldOfIt) {
  for (const int nodes : {2, 16, 50, 54, 100, 120, 128}) {
    EXPECT_EQ(of("inspect", "Nodes " + std::to_string(nodes) +
                                "\nConnections 1\n0->1 start 0 size 9")["hosts"],
              nodes);
    EXPECT_THAT(said_, HasSubstr("this is an htsim connection matrix. Assumed: topology: {kind: "));
  }
  EXPECT_EQ(of("run", "1\n0 5 3 9 2")["flows.0.delivered_bytes"], 9);
  EXPECT_EQ(of("run", "from,to,bytes\n北京,上海,9").text("/flows/0/to"), "上海");
  EXPECT_EQ(of("inspect", "from,to,bytes\nS0,alpha,9\nALPHA,s0,9")["hosts"], 2);
  EXPECT_EQ(
      of("run", "num_ranks 2\nrank 0 {send 9b to 1}\nrank 1 {recv 9b from 0}")["packets.delivered"],
      1);
}

TEST_F(BareFile, ATopologyGetsTraffic) {
  EXPECT_EQ(of("run", "router 0 node 0 node 1 node 2")["sum(flows.*.delivered_bytes)"], 6e6);
  EXPECT_THAT(said_, HasSubstr("Assumed: traffic: {pattern: permutation"));
}

TEST_F(BareFile, AFlagChangesWhatIsAssumed) {
  EXPECT_EQ(of("inspect", "Nodes 16\nConnections 1\n0->1 start 0 size 9",
               {"--set", "topology.radix=6"})["hosts"],
            54);
  EXPECT_EQ(of("run", "router 0 node 0 node 1",
               {"--set", "traffic.flow_size=1kB"})["sum(flows.*.delivered_bytes)"],
            2000);
}

TEST_F(BareFile, ThatCannotRunIsToldWhy) {
  folder_.write("net", "router 0 node 0 node 1");
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1 2 3 100 10000 2.0\n", "given:1: this is an HPCC or ConWeave topology, and --set"},
           {"PK\3\4\"\\", "save the sheet as CSV"},
           {{"\x90n,\0\"\0\\\0\n\0", 10}, "UTF-16"}}) {
    folder_.write("given", text);
    EXPECT_THAT(weft({"run", "given", "--set", "topology.file=net"}, folder_.path()).err,
                HasSubstr(cause));
  }
  folder_.write("given", "from,to,bytes\n0,100000,9");
  EXPECT_THAT(weft({"run", "given"}, folder_.path()).err, HasSubstr("given:2: host 100000"));
}

TEST_F(BareFile, WhatTheFlagsGiveIsNotAssumedAndTheResultRunsAgain) {
  folder_.write("net", "router 0 node 0 node 1 node 2");
  const Result result =
      of("run", "Connections 1\n0->1 start 3 size 9", {"--set", "topology.file=net"});
  EXPECT_THAT(said_, testing::Not(HasSubstr("kind:")));
  const ProgramResult again =
      weft({"run", folder_.write("r.json", result.text("")), "--json", "-"});
  EXPECT_EQ(again.out, result.text(""));
  EXPECT_EQ(again.err, "");
}

}  // namespace
}  // namespace weft::test
