#include <boost/algorithm/string/replace.hpp>

#include "formats/traces.hpp"

namespace weft::test {
namespace {

const std::string kSimaiWorkload =
    "HYBRID_TRANSFORMER_FWD_IN_BCKWD model_parallel_NPU_group: 2 ep: 1 pp: 1 vpp: 2 ga: 1 "
    "all_gpus: 4 checkpoints: 0 checkpoint_initiates: 0 pp_comm 0\n"
    "2\n"
    "attention\t-1\t1000\tALLREDUCE\t8192\t2000\tALLGATHER\t8192\t3000\tREDUCESCATTER\t40000\t100\n"
    "norm\t-1\t500\tNONE\t0\t600\tNONE\t0\t700\tNONE\t0\t100\n";

class Simai : public Traces {
 protected:
  std::string scenario_of(const std::string& workload) const {
    folder_.write("workload.txt", workload);
    return "topology: {kind: star, hosts: 4}\ntraffic: {file: workload.txt}";
  }
};

TEST_F(Simai, RunsEachLayerForwardsAndThenBackwardsInItsGroups) {
  for (const std::string& saved :
       {kSimaiWorkload, "\xEF\xBB\xBF" + boost::replace_all_copy(kSimaiWorkload, "\n", " \r\n"),
        boost::replace_all_copy(kSimaiWorkload, "\t", "  ") + "\n\n"}) {
    const Result result = run(scenario_of(saved));
    EXPECT_EQ(result["jobs.0.ranks"], 4);
    // An update follows each of the two collectives that block.
    EXPECT_EQ(result["jobs.0.compute_ns"], 6000 + 1800 + 2 * 100);
    EXPECT_EQ(result["jobs.0.sent_bytes.collective"], 8192 + 4096 + 20000);
  }
}

TEST_F(Simai, AMistakeIsRefusedAtItsLine) {
  for (const auto& [from, to, words] :
       {std::tuple{"ALLGATHER", "GATHER", "workload.txt:3:"},
        {"\n2\n", "\n3\n", "workload.txt:2: it says 3 layers, and 2 follow"},
        {"all_gpus: 4", "all_gpus: 5", "workload.txt:1: model_parallel_NPU_group times"}}) {
    const std::string yaml = scenario_of(boost::replace_first_copy(kSimaiWorkload, from, to));
    EXPECT_THAT([&] { plan_of(yaml); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
  }
}

}  // namespace
}  // namespace weft::test
