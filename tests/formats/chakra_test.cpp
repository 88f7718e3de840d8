#include "formats/chakra.hpp"

#include <zlib.h>

namespace weft::test {
namespace {

using testing::HasSubstr;

TEST_F(Chakra, ACollectiveOverlapsWhatDoesNotDependOnIt) {
  const std::string nodes = compute(2, 7, after(1)) + collective(1, 0, 3 << 20, after(0)) +
                            compute(0, 10) + compute(3, 100, number(4, 0) + number(4, 99));
  write({nodes, nodes, nodes});
  const Result result = replay();
  EXPECT_NEAR(result["jobs.0.time_ns"], 17000 + kAllReduceNs, 1500);
  EXPECT_NEAR(result["jobs.0.exposed_ns.collective"], kAllReduceNs - 100'000, 1500);
  for (const char* name : {"file: t", "file: t.2.et", "file: ."})
    EXPECT_EQ(replay(name)["jobs.0.time_ns"], result["jobs.0.time_ns"]);
}

TEST_F(Chakra, EachKindSendsWhatItsSizeMeans) {
  // By comm_type, for an input of 3,000 B on each of three ranks.
  const std::vector<double> sent_by_all{12000, 6000, 18000, 6000, 2000, 6000, 6000, 6000, 6000, 12};
  for (int kind = 0; const double sent : sent_by_all) {
    write(std::vector(3, collective(0, kind++, 3000)));
    EXPECT_NEAR(3 * replay("file: t, algorithm: direct")["jobs.0.sent_bytes.collective"], sent,
                1e-3)
        << kind - 1;
  }
}

TEST_F(Chakra, GroupsAndMessagesKeepApart) {
  const auto message = [](int type, const char* end, int rank) {
    return node(5, type,
                attribute(end, number(7, rank)) + attribute("comm_size", number(9, 1)) + after(0));
  };
  write(
      {collective(0, 9, 0, in_group("a")) + message(6, "comm_src", 2),
       collective(0, 9, 0, in_group("a")) + collective(1, 9, 0, in_group("b")),
       compute(1, 50) + collective(0, 9, 0, in_group("b") + after(1)) + message(5, "comm_dst", 0)});
  EXPECT_NEAR(replay()["jobs.0.time_ns"], 50'000 + 3 * kCrossingNs, 1) << "two for the barrier";
}

TEST_F(Chakra, AConvertedTraceGoesByItsDataDependenciesAndItsCpuOnlyLaunches) {
  write({compute(1, 3, after(2)) + compute(2, 4, number(4, 1)) +
         node(3, 7, number(7, 20) + attribute("is_cpu_op", number(27, 1)))},
        schema("1.0.1"));
  const Result result = replay();
  EXPECT_EQ(result["jobs.0.compute_ns"], 7000);
  EXPECT_EQ(result["jobs.0.exposed_ns.cpu"], 13000);
  EXPECT_THAT(error_of("file: t, control_dependencies: true"),
              HasSubstr("node 1 \"n1\" of rank 0; node 2 \"n2\" of rank 0"));
}

TEST_F(Chakra, OperationsNeedARate) {
  write({compute(0, 0, attribute("num_ops", number(9, 4'000'000)))});
  EXPECT_THAT(error_of("file: t"), HasSubstr("traffic.flops is missing"));
  EXPECT_EQ(replay("file: t, flops: 1TFLOPS")["jobs.0.time_ns"], 4000);
}

TEST_F(Chakra, MayBeGzipped) {
  const std::string content = sized("") + compute(0, 6);
  gzFile packed = gzopen((folder_.path() / "z.0.et.gz").c_str(), "wb");
  gzwrite(packed, content.data(), static_cast<unsigned>(content.size()));
  gzclose(packed);
  EXPECT_EQ(replay("file: z")["jobs.0.time_ns"], 6000);
  std::filesystem::resize_file("z.0.et.gz", std::filesystem::file_size("z.0.et.gz") - 6);
  EXPECT_THAT(error_of("file: z"), HasSubstr("is cut short"));
}

TEST_F(Chakra, WhatCannotEndIsRefusedByName) {
  const std::string reduce = collective(0, 0, 64);
  const auto error = [&](const std::vector<std::string>& ranks) {
    write(ranks);
    return error_of("file: t");
  };
  const std::string listed =
      node(9, 1, bytes(8, bytes(1, R"(['[{"pg_name": "g", "ranks": [0, 1]}]'])")));
  EXPECT_THAT(error({listed + collective(0, 0, 64, in_group("g"))}),
              HasSubstr("rank 1 is missing"));
  write({reduce, reduce});
  EXPECT_THAT(plan_of(scenario("file: t")).warnings,
              testing::Contains(HasSubstr("warning: traffic.file has no rank 2")));
  EXPECT_THAT(error_of("file: t, hosts: 3"), HasSubstr("has no rank 2"));
  EXPECT_THAT(error({reduce, reduce, ""}),
              HasSubstr("rank 2 is missing from the collective node 0 \"n0\""));
  EXPECT_THAT(error({reduce, reduce, collective(0, 0, 65)}),
              HasSubstr("t.2.et: node 0 \"n0\" is all-reduce of 65 B"));
  EXPECT_THAT(error({compute(0, 1, after(4)), "", ""}),
              HasSubstr("depends on node 4, which is not in the file"));
  EXPECT_THAT(error({compute(0, 1) + compute(0, 1), "", ""}),
              HasSubstr("the id of an earlier one"));
  EXPECT_THAT(error({node(0, 5, ""), "", ""}), HasSubstr("needs a comm_dst"));
  EXPECT_THAT(error({reduce.substr(0, 9), "", ""}), HasSubstr("t.0.et: message 2 is cut short"));
  const auto from = [](int root) {
    return collective(0, 5, 64, attribute("comm_src", number(7, root)));
  };
  EXPECT_THAT(error({from(1), from(1), from(2)}), HasSubstr("do not agree on its root"));
  const auto crossed = [](const char* first, const char* second) {
    return collective(0, 9, 0, in_group(first)) + collective(1, 9, 0, in_group(second) + after(0));
  };
  EXPECT_THAT(error({crossed("a", "b"), crossed("b", "a"), ""}), HasSubstr("a dependency cycle"));
  std::filesystem::remove(folder_.path() / "t.1.et");
  EXPECT_THAT(error_of("file: t"), HasSubstr("t.1.et: rank 1 is missing"));
}

TEST_F(Chakra, BytesTakeTimeAndTheSlowerOfBytesAndOperationsBounds) {
  const std::string gigabyte = counting("tensor_size", 1'000'000'000);
  const auto time_of = [&](const std::string& nodes, const std::string& keys) {
    write({nodes});
    return replay("file: t, hosts: 1, flops: 400TFLOPS" + keys)["jobs.0.time_ns"];
  };
  const std::string load_and_kernel =
      node(0, 2, gigabyte) + compute(1, 0, after(0) + gigabyte + counting("num_ops", 1'000'000));
  EXPECT_NEAR(time_of(load_and_kernel, ""), 2e9 / 3350, 0.01);
  EXPECT_THAT(warnings("file: t, flops: 400TFLOPS"), say("memory_rate is not given"));
  EXPECT_EQ(time_of(load_and_kernel, ", memory_rate: 8TB/s"), 250'000);
  EXPECT_EQ(time_of(compute(0, 0, gigabyte + counting("num_ops", 400'000'000'000)), ""), 1e6);
  EXPECT_EQ(time_of(node(0, 3, gigabyte + number(7, 5)), ""), 5000) << "as recorded";
}

TEST_F(Chakra, InAnUnevenAllToAllEachRankSendsItsOwn) {
  write({collective(0, 6, 900'000), collective(0, 6, 9000), collective(0, 6, 300)});
  // A third of each stays at home.
  EXPECT_NEAR(3 * replay()["jobs.0.sent_bytes.collective"], 909'300 * 2 / 3.0, 1e-3);
  EXPECT_THAT(warnings(), say("in equal parts"));
}

TEST_F(Chakra, CommGroupNamesAGroup) {
  const auto gather = [](int group) {
    return collective(0, 2, 1000, counting("comm_group", group));
  };
  write({gather(1), gather(1), gather(2), gather(2)});
  EXPECT_EQ(
      run("topology: {kind: star, hosts: 4}\ntraffic: {file: t}")["jobs.0.sent_bytes.collective"],
      1000);
}

TEST_F(Chakra, AGroupRunsItsCollectivesAsTheyBecomeReady) {
  const auto barrier = [](int id, const std::string& rest) {
    return collective(id, 9, 0, in_group("a") + rest);
  };
  // The first in the file waits for a reply to what follows the second.
  const std::string one_byte = counting("comm_size", 1);
  write({node(1, 6, counting("comm_src", 2) + one_byte) + barrier(2, after(1)) + barrier(3, "") +
             node(4, 5, counting("comm_dst", 2) + one_byte + after(3)),
         barrier(2, "") + barrier(3, ""),
         node(1, 6, counting("comm_src", 0) + one_byte) +
             node(2, 5, counting("comm_dst", 0) + one_byte + after(1))});
  EXPECT_NEAR(replay()["jobs.0.time_ns"], 6 * kCrossingNs, 1) << "two for each barrier";

  // The second is ready at once, and hides behind what the first waits for.
  write(std::vector(
      3, compute(0, 500) + collective(1, 0, 3 << 20, after(0)) + collective(2, 0, 3 << 20)));
  EXPECT_NEAR(replay()["jobs.0.time_ns"], 500'000 + kAllReduceNs, 1500);
}

TEST_F(Chakra, CollectivesMatchByTheirPlaceInTheFileWhateverTheyWaitFor) {
  const std::string plain = collective(1, 0, 300) + collective(2, 0, 600);
  write({plain, plain,
         collective(1, 0, 300, after(4)) + collective(2, 0, 600) + compute(3, 1) +
             compute(4, 1, after(3))});
  EXPECT_EQ(replay("file: t, algorithm: ring")["jobs.0.sent_bytes.collective"], 900 * 4 / 3);
}

TEST_F(Chakra, StagesControlDependenciesCountAndItsSizesAreElements) {
  write({compute(0, 3) + node(1, 2, number(7, 4) + number(4, 0))},
        schema("symbolic_tensor_network"));
  EXPECT_EQ(replay()["jobs.0.time_ns"], 7000);
  EXPECT_THAT(warnings(), say("in elements"));
}

TEST_F(Chakra, WhatHasNoEffectIsNamed) {
  write({compute(0, 100) + collective(1, 0, 1000, after(0))});
  EXPECT_THAT(warnings(), say("only one rank in every collective"));
  EXPECT_THAT(weft({"run", "t.0.et"}).out, testing::StartsWith("complete at 100000.00 ns"));
  const auto dimensions = [](char second) {
    return attribute("involved_dim", bytes(28, bytes(1, {'\1', second})));
  };
  for (const auto& [extra, name] : {std::pair{counting("comm_priority", 2), "comm_priority"},
                                    {dimensions(0), "involved_dim"},
                                    {number(6, 9), "start time"}}) {
    write(std::vector(3, collective(0, 0, 64, extra)));
    EXPECT_THAT(warnings(), testing::ElementsAre(HasSubstr(name)));
  }
  write(std::vector(3, collective(0, 0, 64, dimensions(1) + counting("comm_priority", 0))));
  EXPECT_THAT(warnings(), testing::IsEmpty());
}

}  // namespace
}  // namespace weft::test
