#include "fuzz/targets.hpp"

#include <regex>

#include "assume/assumed_scenario.hpp"
#include "calibrate/benchmark_log.hpp"
#include "expression/condition.hpp"
#include "expression/result_path.hpp"
#include "input/text_file.hpp"
#include "input/time_span.hpp"
#include "output/json_text.hpp"
#include "page/page.hpp"
#include "plan/plan.hpp"
#include "study/axis.hpp"
#include "study/journal.hpp"
#include "study/study.hpp"
#include "support/sram_library.hpp"
#include "synth/sram.hpp"
#include "system/files.hpp"
#include "vectors/vector.hpp"
#include "vectors/verdicts.hpp"

namespace weft::test {
namespace {

using namespace std::string_literals;

std::filesystem::path saved_as(const std::string& name, const std::string& bytes) {
  static const ScratchFolder folder;
  return folder.write(name, bytes);
}

/// For a file that a scenario names.
FuzzTarget in_file(const std::string& name, const std::string& yaml,
                   std::vector<std::string> examples) {
  return {std::move(examples), [=](const std::string& bytes) {
            const Location where = Location::of(saved_as(name, bytes).replace_filename("s.yaml"));
            resolve(parse_yaml(yaml, where), Purpose::inspection);
          }};
}

FuzzTarget traffic_in(const std::string& name, std::vector<std::string> examples,
                      const std::string& more = {}) {
  return in_file(
      name,
      "topology: {kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 2}\ntraffic: {file: " +
          name + more + "}",
      std::move(examples));
}

FuzzTarget topology_in(std::vector<std::string> examples) {
  return in_file("fabric", "topology: {file: fabric}", std::move(examples));
}

void read_whole_scenario(const std::string& yaml) {
  const Node document = parse_yaml(yaml, Location::of("s.yaml"));
  // Other files are not the fuzzer's to name, and the largest presets take a minute.
  static const std::regex kBeyond("file|sources|include\\b|pod|\\\\");
  if (!std::regex_search(yaml, kBeyond)) resolve(document);
}

/// As `weft run FILE` does, with no scenario.
void read_bare_file(const std::string& bytes) {
  if (const auto assumed = assume_scenario(saved_as("bare", bytes), {}, Purpose::run))
    resolve(assumed->document, Purpose::inspection);
}

void read_log(const std::string& bytes) {
  std::vector<std::string> warnings;
  read_benchmark_log(saved_as("test.log", bytes), {}, warnings);
}

void read_result(const std::string& bytes) { Page().add_file(saved_as("result.json", bytes)); }

void read_liberty(const std::string& text) {
  const TextFile file{Location::of("cells.lib"), text};
  const std::vector<SramMacro> macros = read_srams(parse_liberty(file), file.where);
  if (!macros.empty()) build_memory(macros, 512, 4096, 0.02);
}

/// These two are small enough to share their inputs.
void read_journal_and_time_span(const std::string& bytes) {
  const Journal journal(saved_as("progress", "study\n" + bytes + '\n'), "study");
  if (journal.earlier_runs().empty()) read_time_span(bytes, Location::of("--window", 1));
}

void read_condition(const std::string& text) {
  static const boost::json::value kResult = parse_json(
      R"({"a": {"b": 2, "c": "text", "d": true}, "x": [], "flows": [{"name": "F1", "finish_ns": 5},
          {"name": "F2#0", "finish_ns": null}, {"name": "F2#1", "finish_ns": 7}]})");
  Condition(text, Location::of("--until", 1)).judge([](const std::string& name) {
    return numbers_at(kResult.as_object(), name);
  });
}

/// Each line is a `--set`.
void read_settings(const std::string& text) {
  Node document =
      parse_yaml("{fidelity: tlm, link: {rate: 1G}, traffic: {flows: [{size: 1B}, {}]}}",
                 Location::of("s.yaml"));
  for (std::string_view rest = text; !rest.empty();)
    apply_setting(document, std::string(take_line(rest)), 1);
  to_json_text(to_json(document));
}

/// What may stand round a scenario.
void read_vector_or_study(const std::string& yaml) {
  const Node document = parse_yaml(yaml, Location::of("s.yaml"));
  if (const Node* section = document.find("study")) {
    const Study study = read_study({}, *section, {}, yaml.find("find") != std::string::npos);
    study.refuse_overlaps();
    study.document_of(study.points() - 1, study.seeds - 1);
    return;
  }
  const Vector vector = read_vector(document, "s.yaml");
  for (const Variant& variant : vector.variants) vector.scenario_of(variant, true);
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> kAll{
      {"matrix",
       traffic_in("matrix",
                  {"Nodes 16\nConnections 4\nTriggers 3\nFailures 1\n"
                   "0->1 id 1 start 0.5 size 100 send_done_trigger 1 recv_done_trigger 2 prio 3\n"
                   "1->3 id 2 trigger 1 size 0 recv_done_trigger 3 # a comment\n"
                   "2->3 id 3 msg trigger 2 size 9\n2->3 id 3 msg 2 trigger 3 size 9\n"
                   "trigger id 1 oneshot\ntrigger id 2 multishot\ntrigger id 3 barrier count 1\n"
                   "failure switch_type AGG switch_id 1 link_id 0\n"})},
      {"fat-tree",
       topology_in({"Nodes 8\nTiers 3\nPodsize 4\n"
                    "Tier 0\nDownlink_speed_Gbps 100\nDownlink_Latency_ns 9\nRadix_Down 2\n"
                    "Radix_Up 2\nSwitch_Latency_ns 50\nOversubscribed 1\nQueue_Up 90000\n"
                    "Tier 1\nDownlink_speed_Gbps 100\nDownlink_Latency_ns 9\nRadix_Down 4\n"
                    "Radix_Up 1\nBundle 2\n"
                    "Tier 2\nDownlink_speed_Gbps 400\nDownlink_Latency_ns 9\nRadix_Down 2\n"})},
      {"ns3-topology",
       topology_in(
           {"4 2 3\n0 3\n0 1 100Gbps 0.001ms 0\n0 3 1 Gbps 5ns 0.01\n"
            "3 2 25Gbps 1us 0\nprose\n",
            "3 1 1 2\n2\n0 2 25000000000.0 1us 0\n1 2 25e9 1us 0\n",
            "4 2 1 1 3 H100\n2 3\n0 2 2880Gbps 25ns 0\n1 2 2880Gbps 25ns 0\n0 3 400Gbps 1us 0\n"})},
      {"ns3-flows", traffic_in("flows", {"2\n0 1 3 100 2000 2.0\n1 2 4 100 1 2.5\nprose\n",
                                         "1\n0 1 3 2000 2\n"})},
      {"flow-sizes",
       traffic_in("sizes", {"0 0\n1000 50.5\n1000 60\n9e4 100\n"}, ", duration: 10us")},
      {"anynet",
       topology_in(
           {"router 0 node 0 node 1 3 router 1 5\nrouter 1 router 0 7\nnode 2 router 1\n"})},
      {"csv",
       traffic_in("flows.csv", {"A title\n\nname;From;to;size (kB);start time [us];note\n"
                                "\"a;\"\"b\";H0;1;1.234,5;0,5;\n;h2;3;2 MB;1,500;\"two\nlines\"\n",
                                "src,dst,bytes,start\n0,1,\"1,000,000\",2e3ns\n"})},
      {"simai", traffic_in("workload", {"HYBRID_TRANSFORMER model_parallel_NPU_group: 2 ep: 2 pp: "
                                        "1 all_gpus: 4 checkpoints: 0\n2\n"
                                        "a -1 10 ALLREDUCE 64 20 ALLTOALL_EP 64 30 ALLGATHER_DP_EP "
                                        "8 1\nb -1 5 NONE 0 6 NONE 0 7 REDUCESCATTER 99 1\n"})},
      {"benchmark-log",
       {{"# Using devices\n#  Rank 0 Group 0 Pid 1 on a device 0 [0x1] H100\n#  Rank 1 Pid 2 on b "
         "device 0 [0x1] H100\n"
         "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n8 2 float "
         "sum -1 9.5 0 0 0 9.1 0 0 0\n",
         " Send BW Test\n TX depth : 8\n Mtu : 1024[B]\n #bytes #iterations BW peak[Gb/sec] BW "
         "average[Gb/sec] MsgRate[Mpps]\n 2 5 0.1 0.1 2.5\n"},
        read_log}},
      {"goal",
       traffic_in("trace.goal",
                  {"num_ranks 2 /* two */\nrank 0 {\na: send 8b to 1 tag 3 nic 0\n"
                   "b: calc 5 cpu 1\nb requires a\n}\n"
                   "rank 1 { c: recv 8b from -1 tag -1; d: calc 1; d irequires c } // end\n"})},
      // Metadata; a computation; and a collective that waits for it.
      {"chakra", traffic_in("trace.0.et", {"\x07\x0a\x05"
                                           "0.0.4"
                                           "\x09\x08\x01\x12\x01x\x18\x04\x38\x05"
                                           "\x25\x08\x02\x18\x07\x2a\x01\x01"
                                           "\x52\x0d\x0a\x09"
                                           "comm_type\x48\x00"
                                           "\x52\x0d\x0a\x09"
                                           "comm_size\x48\x40"s})},
      {"addresses",
       in_file("addresses",
               "topology: {kind: star, hosts: 2}\ntraffic: {unified_memory: [{file: addresses}]}",
               {"R 0x1f40\n8000,store # a comment\n"})},
      {"scenario",
       {{"seed: 2\npreset: uec\ntopology: {kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: "
         "2}\n"
         "link: &a {rate: 12.5GB/s, delay: 1us}\nswitch: {<<: {buffer: 64KiB}, latency: 9ns}\n"
         "faults: [{link: T0-S0/0, at: 1us, down: true}]\nwatch: {ports: [T0]}\n"
         "traffic: {flows: [{from: H0, to: H3, size: 2MB, copies: 2}]}\nstop: 1ms\n",
         "topology: {kind: full-mesh, dimensions: [2, 2]}\nrouter: {routing: detour}\n"
         "traffic: {pattern: tornado, dimensions: [4], load: 50%, burst: 4}\nmeasure: {from: 1us, "
         "to: 2us}\n",
         "topology: {kind: custom, hosts: [A, B], links: [{between: [A, B]}]}\nhost: {link: cxl}\n"
         "traffic: {collective: all-reduce, size: 1MB, operations: [{kind: read, from: A, to: B, "
         "size: 1kB}]}\n"},
        read_whole_scenario}},
      {"bare-file",
       {{"Nodes 3\nConnections 1\n0->2 start 0 size 9\n", "from,to,bytes\nAda,S0,10\n",
         "1\n0 5 3 2000 2\n", "router 0 node 0 node 1\n",
         "num_ranks 2\nrank 0 { a: calc 5 }\nrank 1 { b: calc 1 }\n"},
        read_bare_file}},
      {"result",
       {{R"({"format": 1, "packets": {}, "status": "incomplete", "incidents": [{"count": 2}, {}],
            "scenario": {"traffic": {"flows": []}},
            "flows": [{"name": "F1", "finish_ns": null, "unfinished": "deadlock"}],
            "ports": [{"device": "H0", "link": "H0-S0/0", "utilisation": 0.5, "tx_packets": 3},
                      {"device": "S0", "link": "S0-H0/0", "mean_wait_ns": 2}],
            "series": {"ports": [{"queued_bytes": [1, 2], "utilisation": [0.5]}]}})",
         R"({"format": 1, "rows": []})"},
        read_result}},
      {"liberty", {{kSramLibrary}, read_liberty}},
      {"journal-and-window",
       {{"fc17d626-c6f6-57a5-9a3e-ecce017fd4d2 3 {}", "2us..2.5us"}, read_journal_and_time_span}},
      {"condition",
       {{"max(flows.*.finish_ns) / -2 ^ abs(a.b) >= 1e3 and count(x.*) != (sum(flows.F2.finish_ns) "
         "+ "
         "flows.0.finish_ns)"},
        read_condition}},
      {"settings",
       {{"traffic.flows.*.size=2MB\nfidelity.S0=rtl\ntraffic.flows.1={to: [a, 1]}\nlink=null"},
        read_settings}},
      {"vectors-and-studies",
       {{"title: T\nscenario: {link: {rate: 1G}}\nfidelities: [tlm]\nlet: {a: 2 * 3}\nshortened: "
         "{stop: 1us}\n"
         "variants: {v: {set: {link.rate: 2G}, let: {b: a + 1}, seeds: 2, status: incomplete}}\n"
         "expect: [{what: w, for: each, basis: theory, measure: max(x.*), equals: b, within: 1}]\n",
         "study:\n  vary: {link.delay: 1ns..8ns:x2, nic.spray: [ant, reps]}\n  seeds: 2\n"
         "  columns: {c: a.b / 2}\n  pareto: max:c,min:link.delay\n  cases: {one: {set: {stop: "
         "1us}}}\n",
         "study: {find: switch.buffer, until: a >= 1, from: 1kB, to: 9kB, step: 64B}\n"},
        read_vector_or_study}},
      {"axis", {{"1,2,[3, 4]", "0.1..0.9:0.1", "64KiB..1MiB:x2"}, [](const std::string& text) {
                  Axis::parse("key", text, Location::of("--vary", 1)).unit();
                }}}};
  return kAll;
}

}  // namespace weft::test
