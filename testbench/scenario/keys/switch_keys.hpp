#pragma once

// The keys of the sections `switch` and `router`.

#include "input/key.hpp"
#include "weft/policy/allocator.hpp"
#include "weft/policy/balancer.hpp"
#include "weft/protocol/packet.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft::keys {

inline constexpr int kMostInputBytes = 1 << 28;
inline constexpr int kMostThreshold = 1 << 30;

namespace switch_ {

inline const KeyTable kTable{"switch", {"scenario.switch", "scenario.router"}};
inline const ChoiceKey kForwarding{
    kTable,
    "forwarding",
    "cut-through",
    {"cut-through", "store-and-forward"},
    "Whether a packet may go on once its header has come, or only when it is whole."};
inline const TimeKey kLatency{
    kTable, "latency", Rule{"100ns"}, std::chrono::milliseconds(1),
    "The time from having the header, or the whole packet, to its first bit out. It is "
    "rounded up to whole cycles, and is at least 15, or 19 with a shared memory."};
inline const QuantityKey kClock{
    kTable,
    "clock",
    kHertz,
    Rule{"1GHz to 1.6GHz, [by the links](scenarios.md#clocks-and-widths)"},
    {1'000'000, 1'000'000'000'000},
    "Its period is rounded down to a picosecond. One that is too slow for a link is refused."};
inline const WholeKey kFlitsPerCycle{kTable,
                                     "flits_per_cycle",
                                     Rule{"1 in a switch and 4 in a router, or [more for a fast "
                                          "link](scenarios.md#clocks-and-widths)"},
                                     {1, 64},
                                     "The width of a port, which is at least 32 B."};
inline const WholeKey kCellFlits{kTable,
                                 "cell_flits",
                                 Rule{"`flits_per_cycle`, and in a router at least 8; with "
                                      "`credits`, 1 in a switch and 8 in a router"},
                                 {1, 128},
                                 "The unit of credit, in flits. One that is less than a cycle's "
                                 "flits needs more memory than `buffer`."};
inline const NumberKey kSpeedup{
    kTable,
    "speedup",
    SwitchSpec{}.speedup,
    {1, kMaxPorts},
    "The crossbar's rate over the fastest port's. It moves at most a cycle's flits in a "
    "cycle."};
inline const WholeKey kVirtualLanes{
    kTable,
    "virtual_lanes",
    Rule{"1; 2 under [all-path routing](routing.md)"},
    {1, kMaxLanes},
    "The lanes for data, which are the same throughout the fabric. CFS doubles them. With the"
    " control lane, or its pair, there are 16 at most."};
inline const QuantityKey kBuffer{
    kTable,
    "buffer",
    kBytes,
    Rule{"[by the links](scenarios.md#default-buffers), and at least 256KiB"},
    {1, kMostInputBytes},
    "The buffer of each input. The data lanes share it, above their reserves."};
inline const WholeKey kCredits{kTable,
                               "credits",
                               Rule{"none"},
                               {1, kMostInputBytes},
                               "In place of `buffer`: its size in credit cells."};
inline const QuantityKey kLaneReserve{
    kTable,
    "lane_reserve",
    kBytes,
    Rule{"`auto`"},
    {0, kMostInputBytes},
    "Each data lane's private pool of credit, or its [reserve in a shared "
    "memory](shared-memory.md#admission). `all` leaves no shared pool. `auto` is "
    "[enough to fill a link](scenarios.md#default-buffers), or none in a shared memory.",
    {.words = "auto packet all"}};
inline const BytesKey kControlBuffer{
    kTable,
    "control_buffer",
    Rule{"[by the links](scenarios.md#default-buffers)"},
    {kHeaderBytes, kMostInputBytes},
    "The room for control packets at each input, on top of `buffer`. Under credit it is for "
    "each control lane."};
inline const ChoiceKey kQueueing{
    kTable,
    "queueing",
    "voq",
    {"voq", "fifo", "output"},
    "`voq` has a queue at each input for each output and lane, and `fifo` one for each lane. "
    "`output` is the ideal, at `tlm` and `cycle` only."};
inline const ChoiceKey kAllocator{kTable, "allocator", SwitchSpec{}.allocator, Allocators::names,
                                  "How inputs are matched to outputs."};
inline const WholeKey kIterations{kTable,
                                  "iterations",
                                  SwitchSpec{}.iterations,
                                  {1, 16},
                                  "The allocator's iterations in each cycle."};
/// With `central`, which is a way to make the tables.
inline std::vector<std::string> balancings() {
  std::vector<std::string> names = Balancers::names();
  names.emplace_back("central");
  return names;
}
inline const ChoiceKey kBalancing{
    kTable, "balancing", "ecmp", balancings,
    "[How a port is chosen](balancing.md) where a route has several."};
inline const TimeKey kSampleInterval{
    kTable, "sample_interval", LoadSampling{}.interval, std::chrono::milliseconds(1),
    "The time between two [samples of the ports' loads](balancing.md#sampled-load). It is at least "
    "16 cycles."};
inline const WholeKey kSampleExponent{
    kTable,
    "sample_exponent",
    LoadSampling{}.exponent,
    {0, LoadSampling::kMostExponent},
    "Each sample counts for one part in 2 to this power of a port's mean load."};
inline const NumberKey kQueueWeight{kTable,
                                    "queue_weight",
                                    0.5,
                                    {0, 1},
                                    "The part of a sample that is the bytes waiting, to the "
                                    "nearest sixteenth. The rest is the bytes sent."};
inline const WholeKey kLoadBands{kTable,
                                 "load_bands",
                                 LoadSampling{}.bands,
                                 {1, LoadSampling::kMostBands},
                                 "The levels of load that are told apart."};
inline const TimeKey kFlowletGap{
    kTable, "flowlet_gap", Flowlets{}.gap, std::chrono::milliseconds(100),
    "A flow that has been idle for so long may change its port. It is at least 4 cycles."};
inline const WholeKey kFlowTable{kTable,
                                 "flow_table",
                                 Flowlets{}.entries,
                                 {1, Flowlets::kMostEntries},
                                 "The flowlets that each input remembers; a power of two."};
inline const TimeKey kQueueStateDelay{kTable, "queue_state_delay", Time{},
                                      std::chrono::milliseconds(1),
                                      "How much older the loads are by which a port is chosen, "
                                      "beyond the pipeline's own few cycles."};
inline const WholeKey kHopLimit{
    kTable,
    "hop_limit",
    Rule{"255, or twice the switches and routers"},
    {0, kMaxHopLimit},
    "A packet that has passed so many is dropped, as one in a loop. With 0, hops are not counted."};
inline const QuantityKey kReductionBuffer{kTable,
                                          "reduction_buffer",
                                          kBytes,
                                          SwitchSpec{}.reduction_bytes,
                                          {1024, kMostThreshold},
                                          "Its memory for the sums that are under way, where a job "
                                          "[reduces in the switch](in-switch.md)."};
inline const RateKey kReductionRate{kTable, "reduction_rate", Rule{"that of all its links"},
                                    "The rate at which it takes in operands to add."};
inline const WholeKey kReplicators{
    kTable,
    "replicators",
    16,
    {2, 64},
    "The most packets that it can [multicast](in-switch.md#multicast) at once."};
inline const TimeKey kReroute{
    kTable,
    "reroute",
    Rule{"100us; 1ms if `central`"},
    kLongestTime,
    "The time from a link going down or up to the new tables in every switch. Routers alone "
    "use `notice`.",
    {.words = "never"}};
inline const ChoiceKey kFlowControl{
    kTable,
    "flow_control",
    "credit",
    {"credit", "pfc", "drop", "trim"},
    "What this device's inputs do when they fill. A shared memory gives no credit, so its default "
    "is `pfc`. A NIC's always give credit."};
inline const ChoiceKey kEcn{
    kTable,
    "ecn",
    "auto",
    {"auto", "off"},
    "[When packets are marked](scenarios.md#marking). `auto` marks only if the spray or the "
    "congestion control reads marks.",
    {.map = true}};
inline const ChoiceKey kScheduling{
    kTable,
    "scheduling",
    Rule{"`round-robin`; `weighted` with weights or CFS"},
    {"round-robin", "strict", "weighted"},
    "How data lanes share a link, at NICs too. Under `strict`, lane 0 goes first."};
inline const NestedKey kLanes{
    kTable,
    "lanes",
    Rule{"none"},
    "[Settings for each data lane](scenarios.md#each-lane), in order. Under CFS the hideable "
    "flows' lanes follow the others.",
    {.maps = true}};
inline const NumberKey kControlWeight{
    kTable,
    "control_weight",
    Rule{"`auto`"},
    {0.001, 1000},
    "The weight of the control lane against all data. `auto` is strict or, under `trim`, "
    "[just enough](switch.md#buffers).",
    {.words = "auto strict"}};

}  // namespace switch_

namespace switch_only {

inline const KeyTable kTable{"switch-only", {"scenario.switch"}};
inline const BytesKey kFlit{kTable,
                            "flit",
                            SwitchSpec{}.flit_bytes,
                            {8, 8192},
                            "In a switch only: the flit. A router's is 20 B."};

inline const ChoiceKey kArchitecture{
    kTable,
    "architecture",
    Rule{"`crossbar`, unless a shared memory's keys are set"},
    {"crossbar", "shared-memory", "auto"},
    "In a switch only: [which kind it is](shared-memory.md#choosing-it). `auto` is a shared "
    "memory, unless the switch gives credit or the crossbar's keys are set."};

}  // namespace switch_only

namespace shared_memory {

inline const KeyTable kTable{"shared-memory", {"scenario.switch"}};
inline const BytesKey kCell{
    kTable,
    "cell",
    Rule{"256B, or more above 1.6 Tb/s"},
    {kHeaderBytes, 8192},
    "The unit of the memory, and what a port moves in one cycle. A packet takes whole cells."};
inline const WholeKey kBanks{kTable,
                             "banks",
                             Rule{"3 for each port"},
                             {kBanksPerPort, kMaxBanks},
                             "Each is read by one output at a time, so with more of them outputs "
                             "wait less. There are at least 3 for each port."};
inline const QuantityKey kPacketRate{kTable,
                                     "packet_rate",
                                     kPacketsPerSecond,
                                     Rule{"`none`"},
                                     {1'000'000, 1'000'000'000'000'000},
                                     "The packets a second that the whole switch can send, such as "
                                     "21.2Gpps. Each port has an equal share.",
                                     {.words = "none"}};
inline const WholeKey kDescriptors{
    kTable,
    "descriptors",
    Rule{"[by the cells](shared-memory.md#sizes)"},
    {1, (1 << 24) - 1},
    "The data packets that one input may have in the memory, beside those in its headroom."};

}  // namespace shared_memory

namespace router {

inline const KeyTable kTable{"router", {"scenario.router"}};
inline const ChoiceKey kRouting{kTable,
                                "routing",
                                "shortest",
                                {"shortest", "detour", "borrow", "valiant", "ugal"},
                                "[Which paths](routing.md) a source may use."};
inline const BytesKey kUgalBias{
    kTable,
    "ugal_bias",
    Rule{"a largest packet, and what a link sends in the time of a hop"},
    {0, 1 << 30},
    "What [UGAL](routing.md#valiant-and-ugal) adds to each load. With more, fewer packets take "
    "detours."};
inline const ChoiceKey kNotice{kTable,
                               "notice",
                               "direct",
                               {"direct", "hop-by-hop", "none"},
                               "How [news of a fault](routing.md#faults) reaches the sources."};
inline const TimeKey kNoticeTime{kTable, "notice_time", std::chrono::microseconds(2),
                                 std::chrono::seconds(1), "A router's time to handle that news."};
inline const QuantityKey kRetryBuffer{
    kTable,
    "retry_buffer",
    kBytes,
    Rule{"a round trip, and two packets"},
    {kHeaderBytes, std::int64_t{kMaxRetryBeats} * 64 * kUbFlitBytes},
    "What is kept for each link that retries. Retry needs `flow_control: credit`."};
inline const WholeKey kSerdesLanes{kTable,
                                   "serdes_lanes",
                                   Rule{"[by chip](router.md#serdes)"},
                                   {1, 1 << 20},
                                   "Each router's budget of SerDes lanes."};

}  // namespace router

namespace without_credit {

inline const KeyTable kTable{"without-credit", {"scenario.switch", "scenario.router"}};
inline const BytesKey kQueueLimit{
    kTable,
    "queue_limit",
    Rule{
        "[1 BDP or a little more](scenarios.md#default-buffers) under `trim`; `none` under `drop`"},
    {kHeaderBytes, kMostThreshold},
    "The bytes that may wait for one output and lane.",
    {.words = "auto none", .bdps = true}};
inline const NumberKey kAlpha{kTable,
                              "alpha",
                              Rule{"`none`; 1 in a shared memory"},
                              {1.0 / 128, 128},
                              "A dynamic threshold: a queue may hold this many times what is free.",
                              {.words = "none"}};
inline const BytesKey kSharedBuffer{
    kTable,
    "shared_buffer",
    Rule{"in a shared memory, the default `buffer` for each port"},
    {kHeaderBytes, kMostThreshold},
    "One buffer for all ports, in place of `buffer`. Giving it selects [the shared "
    "memory](shared-memory.md), which for a router has no RTL.",
    {.words = "none"}};
inline const NumberKey kInjectedLoss{
    kTable,
    "injected_loss",
    0,
    {0, 1},
    "Under `drop` and `trim`: the chance that a data packet is refused, whatever the queue."};
inline const NestedKey kPfc{
    kTable, "pfc", Rule{"none"}, "The thresholds of pauses, below.", {.map = true}};

}  // namespace without_credit

namespace pfc {

inline const KeyTable kTable{"pfc", {"without-credit.pfc"}};
inline const BytesKey kXoff{kTable,
                            "xoff",
                            Rule{"`buffer` over the data lanes, or all of `shared_buffer`"},
                            {0, kMostThreshold},
                            "A lane is paused above so many bytes at one input."};
inline const BytesKey kXon{
    kTable, "xon", Rule{"two packets less"}, {0, kMostThreshold}, "It resumes at so many."};
inline const TimeKey kResponse{
    kTable, "response", Rule{"by the fastest link: 2.02us at 100 Gb/s"}, std::chrono::seconds(1),
    "A sender's time to obey a pause. The default is the most that IEEE 802.3 allows."};
inline const BytesKey kHeadroom{
    kTable,
    "headroom",
    Rule{"[enough](switch.md#buffers) for the longest link"},
    {0, kMostThreshold},
    "The room for what comes after a pause, for each lane and input, on top of `buffer`."};
inline const BytesKey kHeadroomPool{
    kTable,
    "headroom_pool",
    Rule{"the sum of all"},
    {0, kMostThreshold},
    "In a shared memory: the headroom of all lanes and inputs together. With less than their sum, "
    "packets are dropped if too many pause at once."};

}  // namespace pfc

namespace ecn {

inline const KeyTable kTable{"ecn", {"switch.ecn", "lane.ecn"}};
inline const BytesKey kMin{
    kTable,
    "min",
    Rule{"0.2 BDP or, under DCQCN with no trimming, [one depth](stacks.md#roce)"},
    {0, kMostThreshold},
    "No packet is marked up to this depth of queue."};
inline const BytesKey kMax{kTable,
                           "max",
                           Rule{"0.8 BDP, or that same depth"},
                           {0, kMostThreshold},
                           "Every packet is marked above it."};
inline const NumberKey kProbability{kTable,
                                    "probability",
                                    Rule{"1"},
                                    {0.0001, 1},
                                    "The chance of a mark rises to this between the two."};
inline const RateKey kRate{
    kTable, "rate", Rule{"none; the fastest port's under DCQCN"},
    "The depths are for a port of this rate, and other ports' are in proportion."};

}  // namespace ecn

namespace lane {

inline const KeyTable kTable{"lane", {"switch.lanes"}};
inline const NumberKey kWeight{
    kTable, "weight", 1, {1, 256}, "The lane's share under `scheduling: weighted`."};
inline const NestedKey kEcn{kTable,
                            "ecn",
                            Rule{"the device's"},
                            "Marking on this lane.",
                            {.words = "auto off", .map = true}};
inline const BytesKey kQueueLimit{kTable,
                                  "queue_limit",
                                  Rule{"the device's"},
                                  {kHeaderBytes, kMostThreshold},
                                  "The limit of this lane's queues.",
                                  {.words = "auto none", .bdps = true}};

}  // namespace lane

}  // namespace weft::keys
