#pragma once

// The keys of `verify`, and of the `design` of a block.

#include "input/key.hpp"
#include "pins/rtl_design.hpp"

namespace weft::keys {

namespace verify {

inline const KeyTable kTable{"verify", {"commands.verify"}};
inline const TextKey kDevice{kTable, "device",
                             Rule{"the design's first, or else the first switch or router"},
                             "The device of the scenario that is put on the bench."};
inline const ChoiceKey kCompare{
    kTable,
    "compare",
    "scoreboard",
    {"scoreboard", "lockstep"},
    "What [the design is held to](own-rtl.md#comparisons). `--compare` sets it too."};
inline const WholeKey kCases{
    kTable,
    "cases",
    Rule{"100; 1 with `directed`"},
    {1, 1'000'000},
    "How many cases are run, with seeds from `seed` on. `--cases` sets it too."};
inline const WholeKey kPackets{kTable,
                               "packets",
                               Rule{"48 or more: on flit links, enough to fill the buffers, up to "
                                    "1,024; for a block, enough to outlast its bound"},
                               {1, 100'000},
                               "The most packets in a case."};
inline const BytesKey kLeastSize{kTable,
                                 "least_size",
                                 Rule{"the least that fits"},
                                 {1, 65535},
                                 "The size of the smallest packet."};
inline const BytesKey kMostSize{kTable,
                                "most_size",
                                Rule{"the most that `packet` allows"},
                                {1, 65535},
                                "The size of the largest."};
inline const ChoiceKey kWithout{kTable,
                                "without",
                                Rule{"none"},
                                {"stalls", "starving", "gaps", "errors", "resets"},
                                "A list of the troubles that no case has.",
                                {.list = true}};
inline const BytesKey kPeerBuffer{
    kTable,
    "peer_buffer",
    Rule{"two largest packets for each lane"},
    {1, 64 << 20},
    "The buffer that each output has credit for, in the switch's own cells."};
inline const WholeKey kReceiveSlots{kTable,
                                    "receive_slots",
                                    Rule{"3 more than its lanes"},
                                    {1, 4096},
                                    "The packets that a NIC's port can hold."};
inline const NestedKey kDirected{kTable,
                                 "directed",
                                 Rule{"none"},
                                 "A list that takes the place of the random stimulus.",
                                 {.maps = true}};

}  // namespace verify

namespace stimulus {

inline constexpr Range<int> kPorts{0, 65535};
inline constexpr Range<std::int64_t> kCycles{0, 10'000'000};

inline const KeyTable kTable{"stimulus", {"verify.directed"}};
inline const WholeKey kPacket{kTable, "packet", Rule{"none"}, kPorts,
                              "A packet goes into this port."};
inline const WholeKey kStall{kTable, "stall", Rule{"none"}, kPorts, "This output is not ready."};
inline const WholeKey kStarve{kTable, "starve", Rule{"none"}, kPorts,
                              "This output gets no credit back."};
inline const WholeKey kWaitForValid{
    kTable, "wait_for_valid", Rule{"none"}, kPorts,
    "On AXI4-Stream: this output is ready only once it has seen TVALID."};
inline const FlagKey kReset{kTable, "reset", false, "The device is reset."};
inline const LongKey kAtCycle{kTable, "at_cycle", 0, kCycles, "When it starts."};
inline const WholeKey kTo{kTable,
                          "to",
                          Rule{"the first that has a route"},
                          {0, 0xffff},
                          "The address that a packet is for."};
inline const BytesKey kSize{kTable, "size", Rule{"the least that fits"}, {1, 65535}, "Its size."};
inline const WholeKey kLane{kTable, "lane", 0, {0, 15}, "Its virtual lane."};
inline const WholeKey kGap{kTable, "gap", 0, {0, 100}, "The idle cycles between its beats."};
inline const FlagKey kBad{kTable, "bad", false, "Its last beat says that it is bad."};
inline const LongKey kForCycles{kTable, "for_cycles", Rule{"required, for a trouble at an output"},
                                kCycles, "How long the trouble lasts."};
inline const WholeKey kPercent{
    kTable, "percent", 100, {1, 100}, "The share of those cycles that have it."};

}  // namespace stimulus

namespace block {

inline const KeyTable kTable{"block", {"scenario.design"}};
inline const WholeKey kDelayCycles{
    kTable,
    "delay_cycles",
    0,
    {0, 16},
    "The cycles from a request to its grant, or by which a refund may show late."};
inline const WholeKey kMostPasses{kTable,
                                  "most_passes",
                                  Rule{"N − 1 for an arbiter; for an allocator, [iSLIP's proved "
                                       "bound](proofs.md), (N − 1)·N·(N + 1)/2 + N"},
                                  {0, 1'000'000},
                                  "How often a requester may be passed over. An allocator that "
                                  "chooses at random has no bound, and needs a generous one."};
inline const WholeKey kIterations{
    kTable, "iterations", 1, {1, kMaxRtlPorts}, "An allocator's iterations."};
inline const WholeKey kCredits{kTable,
                               "credits",
                               Rule{"required, for a `credit-counter`"},
                               {1, 10'000},
                               "The credits that it starts with."};

}  // namespace block

}  // namespace weft::keys
