#pragma once

// The keys of a `design`.

#include "input/key.hpp"

namespace weft::keys {

namespace design {

inline const KeyTable kTable{"design", {"scenario.design"}};
inline const TextKey kStandsFor{
    kTable,
    "stands_for",
    kRequired,
    "`switch`, `router`, `nic`, the names of devices, or [a "
    "module](own-rtl.md#a-module-inside-wefts-rtl) such as `weft_islip`.",
    {.list = true}};
inline const TextKey kTop{kTable, "top", kRequired, "Your module."};
inline const TextKey kSources{kTable, "sources", Rule{"none"}, "Its files.", {.list = true}};
inline const TextKey kFileList{
    kTable,
    "file_list",
    Rule{"none"},
    "Lists of files, as Verilator's `-F` reads them, so with no byte-order mark.",
    {.list = true}};
inline const TextKey kInclude{
    kTable, "include", Rule{"none"}, "Folders for `` `include `` and for modules.", {.list = true}};
inline const FlagKey kWithWeftRtl{kTable, "with_weft_rtl", false,
                                  "Adds Weft's packages and modules."};
inline const NestedKey kParameters{
    kTable,
    "parameters",
    Rule{"none"},
    "A value may name a [parameter of the device's RTL](switch.md#parameters), and then has "
    "the least size that the scenario needs: `{N: Ports}`.",
    {.any_keys = true}};
inline const NestedKey kDefines{
    kTable, "defines", Rule{"none"}, "`{NAME: VALUE}`, or `{NAME: }`.", {.any_keys = true}};
inline const TextKey kInterface{kTable, "interface", "flit",
                                "`flit`, `axi4-stream`, or [a kind of block](own-rtl.md#blocks)."};
inline const NestedKey kPorts{kTable,
                              "ports",
                              Rule{"none"},
                              "[Weft's name for a pin, and yours](own-rtl.md#ports).",
                              {.any_keys = true}};
inline const NestedKey kTie{
    kTable,
    "tie",
    Rule{"none"},
    "Your name for an input, and a number of up to 64 bits. Other loose inputs are held at 0,"
    " with a warning.",
    {.any_keys = true}};
inline const ChoiceKey kTdest{
    kTable,
    "tdest",
    "port",
    {"port", "address"},
    "On AXI4-Stream: whether TDEST is the output or the destination's address."};
inline const WholeKey kTdestShift{
    kTable, "tdest_shift", 0, {0, 15}, "The bits by which TDEST is shifted left."};
inline const WholeKey kResetCycles{
    kTable, "reset_cycles", 16, {2, 10'000}, "How long reset is held."};
inline const WholeKey kStartCycles{kTable,
                                   "start_cycles",
                                   Rule{"1; 4 on flit links, which cannot refuse a beat"},
                                   {1, 1'000'000},
                                   "How long after reset nothing is offered."};
inline const NestedKey kPromises{
    kTable,
    "promises",
    Rule{"none"},
    "What [the scoreboard](own-rtl.md#the-scoreboard) holds the design to.",
    {.map = true}};

}  // namespace design

namespace promises {

inline const KeyTable kTable{"promises", {"design.promises"}};
inline const FlagKey kOrder{kTable, "order", true,
                            "Packets from one input to one output keep their order on each lane."};
inline const ChoiceKey kBadPackets{kTable,
                                   "bad_packets",
                                   Rule{"`passed`; `never-sent` on AXI4-Stream"},
                                   {"never-sent", "passed", "dropped", "either"},
                                   "What becomes of a packet whose last beat says that it is bad."};
inline const LongKey kLatencyCycles{
    kTable,
    "latency_cycles",
    Rule{"none"},
    {1, 1'000'000},
    "The most cycles from a first beat on offer to the last beat out."};
inline const LongKey kSilenceCycles{kTable,
                                    "silence_cycles",
                                    10'000,
                                    {1, 1'000'000},
                                    "The most cycles with a packet inside, and no beat moving."};

}  // namespace promises

}  // namespace weft::keys
