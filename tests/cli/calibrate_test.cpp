#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "calibrate/benchmark_log.hpp"
#include "calibrate/least_squares.hpp"
#include "support/in_a_folder.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

const std::string kNcclHeadings =
    "#       size         count      type   redop    root     time   algbw   busbw #wrong     time "
    "  algbw   busbw #wrong\n"
    "#        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us) "
    " (GB/s)  (GB/s)\n";

std::string nccl_devices(int hosts, int each, const std::string& gpu = "NVIDIA H100 80GB HBM3") {
  std::string text = "# Collective test starting: all_gather_perf\n# Using devices\n";
  for (int rank = 0; rank < hosts * each; ++rank)
    text +=
        fmt::format("#  Rank {:2} Group  0 Pid   4242 on     node-{} device  {} [0000:18:00] {}\n",
                    rank, rank / each, rank % each, gpu);
  return text + "#\n";
}

std::string nccl_row(std::int64_t size, double time, double in_place) {
  return fmt::format(
      "{:12} {:13}     float    none      -1 {:8.2f}    0.00    0.00      0 {:8.2f}    0.00    "
      "0.00      0\n",
      size, size / 32, time, in_place);
}

const std::string kPerftestHead =
    "                    Send BW Test\n Number of qps   : 1\t\tTransport type : IB\n TX depth      "
    "  : 64\n"
    " Mtu             : 4096[B]\n Max inline data : 0[B]\n"
    " #bytes     #iterations    BW peak[MiB/sec]    BW average[MiB/sec]   MsgRate[Mpps]\n";

class Calibrate : public InAFolder {
 protected:
  ProgramResult calibrate(const std::string& log, std::vector<std::string> flags = {}) const {
    folder_.write("test.log", log);
    flags.insert(flags.begin(), {"calibrate", "test.log"});
    return weft(flags, folder_.path());
  }
  std::vector<BenchmarkTable> read(const std::string& log) {
    return read_benchmark_log(folder_.write("test.log", log), {}, warnings_);
  }

  std::vector<std::string> warnings_;
};

TEST_F(Calibrate, FindsAMachinesCostsAndWritesAPresetThatHasThem) {
  // A machine that takes 25 us longer than a DGX H100 to launch.
  std::string log = nccl_devices(1, 8) + kNcclHeadings;
  for (const auto& [size, time] :
       {std::pair{512, 35.14}, {4096, 35.58}, {262144, 38.6}, {2097152, 47.18}})
    log += nccl_row(size, time, time);
  const ProgramResult result = calibrate(log, {"--fit", "software.ll.launch", "--json", "-"});
  ASSERT_EQ(result.status, 0) << result.err;
  const Result json{parse_json(result.out)};
  EXPECT_GT(json["comparisons_before.0.mean_error"], 0.5);
  EXPECT_LT(json["comparisons.0.mean_error"], 0.02);
  const Result again = result_of(
      "run", "preset: calibrated.yaml\ntraffic: {collective: all-gather, size: 512B}", {});
  EXPECT_NEAR(again["jobs.0.results.0.time_us"], json["comparisons.0.points.0.simulated"], 1e-4);
}

TEST_F(Calibrate, FindsThePostingTimeAndTheLinksRateFromPerftest) {
  // 400 ns for each message, and 4,178 B for each packet at 100 Gb/s.
  const ProgramResult result =
      calibrate(kPerftestHead +
                    " 2 1000 4.77 4.77 2.5\n 256 1000 610 610 2.5\n 16384 1000 11687 11687 0.748\n",
                {"--json", "-"});
  ASSERT_EQ(result.status, 0) << result.err;
  const Plan plan = resolve(
      parse_yaml("{preset: calibrated.yaml, topology: {servers: 2}, traffic: {perftest: latency}}",
                 Location::of(folder_.path() / "s.yaml")));
  EXPECT_NEAR(in_ns(plan.hosts.post_time), 400, 8);
  EXPECT_NEAR(plan.topology.rate_of(0, kMainNetwork).mbps(), 100'000, 2000);
}

TEST_F(Calibrate, FitsNoLinkRateToSizesWhoseTimeIsLatency) {
  const ProgramResult result = calibrate(
      "                    Send Latency Test\n"
      " #bytes #iterations    t_min[usec]    t_max[usec]  t_typical[usec]\n"
      " 2 1000 1.7 1.9 1.72\n 4096 1000 3.2 3.4 3.26\n 16384 1000 4.9 5.1 5.0\n");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out + result.err, testing::HasSubstr("link.rate is not fitted"));
  const Plan plan = resolve(
      parse_yaml("{preset: calibrated.yaml, topology: {servers: 2}, traffic: {perftest: latency}}",
                 Location::of(folder_.path() / "s.yaml")));
  EXPECT_EQ(plan.topology.rate_of(0, kMainNetwork).mbps(), 400'000);
}

TEST_F(Calibrate, ReadsALogAsLaunchersAndEditorsLeaveIt) {
  const std::string clean = nccl_devices(2, 4) + kNcclHeadings + nccl_row(0, 1, 1) +
                            nccl_row(1024, 20, 19) + nccl_row(2048, 90, 21);
  const std::map<std::int64_t, double> expected{{1024, 20}, {2048, 21}};
  for (const std::string& log :
       {clean, "\xEF\xBB\xBF" + boost::replace_all_copy(clean, "\n", "\r\n"),
        boost::replace_all_copy(clean, "\n", "\n 0: "),
        boost::replace_all_copy(clean, "\n", "\n[1,0]<stdout>:"),
        boost::replace_all_copy(clean, "      -1", "      -1[0]"),
        boost::replace_all_copy(clean, "\n",
                                "\nnode-0:42:42 [0] NCCL INFO Connected all rings\n")}) {
    const BenchmarkTable table = read(log).at(0);
    EXPECT_EQ(table.by_size, expected) << log;
    EXPECT_THAT(table.settings, testing::IsSupersetOf({"traffic.collective=all-gather",
                                                       "traffic.hosts=8", "topology.servers=2"}));
    EXPECT_EQ(table.preset, "dgx-h100");
  }
  EXPECT_TRUE(warnings_.empty());
  EXPECT_EQ(read(boost::replace_all_copy(clean, "all_gather", "sendrecv") + clean).size(), 1);
  EXPECT_THAT(std::exchange(warnings_, {}),
              testing::ElementsAre(HasSubstr("no collective like sendrecv_perf")));
  EXPECT_EQ(read(clean + "        4096           128     float    none      -1    2").at(0).by_size,
            expected);
  EXPECT_THAT(warnings_,
              testing::ElementsAre(HasSubstr("test.log:17: warning: this row is broken")));
}

TEST_F(Calibrate, RefusesWhatItCannotRepeatAndWritesNothing) {
  const std::string rows = kNcclHeadings + nccl_row(1024, 20, 19);
  for (const auto& [log, words] : std::vector<std::pair<std::string, std::string>>{
           {"hello\n", "has no table of results"},
           {rows, "test.log:1: the log does not list two ranks"},
           {fmt::format("{0}{2}{1}{2}", nccl_devices(1, 2),
                        nccl_devices(1, 2, "NVIDIA A100-SXM4-80GB"), rows),
            "different kinds of GPU"},
           {boost::replace_all_copy(kPerftestHead, "Send BW", "RDMA_Read BW"),
            "only plain sends and writes"},
           {boost::replace_all_copy(kPerftestHead, "qps   : 1", "qps   : 4"),
            "test.log:2: Weft repeats a test of one queue pair"}}) {
    const ProgramResult result = calibrate(log);
    EXPECT_EQ(result.status, 2) << log;
    EXPECT_THAT(result.err, HasSubstr(words));
    EXPECT_FALSE(exists(folder_.path() / "calibrated.yaml"));
  }
}

TEST_F(Calibrate, KeepsAFileThatItDidNotWrite) {
  folder_.write("mine.yaml", "preset: roce\n");
  EXPECT_EQ(calibrate(nccl_devices(1, 2) + kNcclHeadings + nccl_row(1024, 20, 19),
                      {"--output", "mine.yaml"})
                .status,
            2);
  EXPECT_EQ(file("mine.yaml"), "preset: roce\n");
}

TEST(LeastSquares, FindsALineThroughAnOutlierAndLeavesAnIdleParameter) {
  const LeastSquaresFit fit = fit_least_squares(3, [](const std::vector<LogRatios>& points) {
    std::vector<LogRatios> all;
    for (const LogRatios& point : points) {
      LogRatios& residuals = all.emplace_back();
      for (int power = -6; power <= 6; ++power) {
        const double size = std::exp2(power);
        residuals.push_back(std::log((std::exp(point[0]) + std::exp(point[1]) * size) /
                                     ((3 + size / 2) * (power == -2 ? 5 : 1))));
      }
    }
    return all;
  });
  EXPECT_NEAR(std::exp(fit.parameters[0]), 3, 0.06);
  EXPECT_NEAR(std::exp(fit.parameters[1]), 0.5, 0.01);
  EXPECT_EQ(fit.parameters[2], 0);
}

TEST_F(Calibrate, AVectorJudgesTheMeanErrorOfItsMeasuredPoints) {
  const std::string vector =
      "scenario: {topology: {kind: star, hosts: 2}, traffic: {flows: [{from: H0, to: H1}]}}\n"
      "measured: [{key: traffic.flows.0.size, measure: packets.delivered, points: {4KiB: 1, 40KiB: "
      "8, 80KiB: 99}, outliers: [80KiB], mean_error: 13%}]";
  const Result result = result_of("check", vector, {});
  EXPECT_EQ(result["comparisons.0.points.1.simulated"], 10);
  EXPECT_EQ(result["comparisons.0.mean_error"], 0.125);
  EXPECT_EQ(command("check", boost::replace_all_copy(vector, "13%", "12%"), {}).status, 1);
}

}  // namespace
}  // namespace weft::test
