#include <fmt/format.h>
#include <zlib.h>

#include "formats/traces.hpp"
#include "support/optional_tool.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

// Protobuf's wire format, by hand, with the numbers of Chakra's schema.

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}
std::string sized(const std::string& bytes) { return varint(bytes.size()) + bytes; }
std::string number(int field, std::uint64_t value) { return varint(field * 8) + varint(value); }
std::string bytes(int field, const std::string& value) {
  return varint(field * 8 + 2) + sized(value);
}
std::string attribute(const std::string& name, const std::string& value) {
  return bytes(10, bytes(1, name) + value);
}

std::string node(int id, int type, const std::string& rest) {
  return sized((id == 0 ? "" : number(1, id)) + bytes(2, fmt::format("n{}", id)) + number(3, type) +
               rest);
}
std::string compute(int id, int us, const std::string& rest = {}) {
  return node(id, 4, number(7, us) + rest);
}
std::string collective(int id, int kind, int size, const std::string& rest = {}) {
  return node(
      id, 7,
      attribute("comm_type", number(9, kind)) + attribute("comm_size", number(13, size)) + rest);
}
std::string after(int id) { return number(5, id); }
std::string in_group(const std::string& name) { return attribute("pg_name", bytes(29, name)); }

class Chakra : public Traces {
 protected:
  void SetUp() override {
    write({""});
    const std::string error = error_of("file: t");
    WEFT_REQUIRE_TOOL(error.find("without protobuf") == std::string::npos, "protobuf");
    ASSERT_EQ(error, "");
  }

  void write(const std::vector<std::string>& ranks,
             const std::string& metadata = bytes(1, "0.0.4")) const {
    for (int rank = 0; const std::string& nodes : ranks)
      folder_.write(fmt::format("t.{}.et", rank++), sized(metadata) + nodes);
  }
  static Result replay(const std::string& keys = "file: t.0.et") { return result_of(keys); }
};

TEST_F(Chakra, ACollectiveOverlapsWhatDoesNotDependOnIt) {
  const std::string nodes = compute(2, 7, after(1)) + collective(1, 0, 3 << 20, after(0)) +
                            compute(0, 10) + compute(3, 100, number(4, 0) + number(4, 99));
  write({nodes, nodes, nodes});
  const Result result = replay();
  const double all_reduce = 4 * 256 * 334.24;
  EXPECT_NEAR(result["jobs.0.time_ns"], 17000 + all_reduce, 1500);
  EXPECT_NEAR(result["jobs.0.exposed_ns.collective"], all_reduce - 100'000, 1500);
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
        bytes(2, bytes(1, "schema") + bytes(29, "1.0.1")));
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
  EXPECT_THAT(scenario_of(scenario("file: t")).warnings,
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

}  // namespace
}  // namespace weft::test
