#pragma once

// The keys of the section `traffic` that several kinds of traffic share. Each kind adds its own.

#include "input/key.hpp"
#include "traffic/traffic.hpp"
#include "weft/protocol/packet.hpp"

namespace weft::keys {

namespace traffic {

inline const KeyTable kTable{"traffic", {"scenario.traffic"}};
inline const NestedKey kFlows{
    kTable, "flows", Rule{"none"}, "[A list of flows](scenarios.md#flows).", {.maps = true}};
inline const ChoiceKey kPattern{
    kTable, "pattern", Rule{"none"}, Patterns::names,
    "[A pattern](scenarios.md#patterns) of flows, or of open-loop traffic."};
inline const FileKey kFile{kTable, "file", Rule{"none"},
                           "[Another tool's flows](files.md), or [a trace](traces.md)."};
inline const NestedKey kJobs{
    kTable,
    "jobs",
    Rule{"none"},
    "[Collectives, point-to-point tests, training steps and traces](jobs.md). The keys of a "
    "single job may stand in `traffic` itself.",
    {.maps = true}};
inline const NestedKey kOperations{kTable,
                                   "operations",
                                   Rule{"none"},
                                   "[Reads, writes, loads and stores](hosts.md) of real hosts.",
                                   {.maps = true}};
inline const NestedKey kUnifiedMemory{kTable,
                                      "unified_memory",
                                      Rule{"none"},
                                      "[Accesses that bring pages](hosts.md) from other hosts.",
                                      {.maps = true}};

}  // namespace traffic

namespace flow {

inline const KeyTable kTable{"flow", {"traffic.flows"}};
inline const TextKey kName{kTable, "name", Rule{"`F1`, `F2`, ..."}, "Its name in the result."};
inline const TextKey kFrom{kTable, "from", kRequired, "The host that sends."};
inline const TextKey kTo{kTable, "to", kRequired, "The host that receives."};
inline const QuantityKey kSize{kTable,        "size", kBytes, kRequired, {1, kMaxTransferBytes},
                               "Its payload."};
inline const TimeKey kStart{kTable, "start", Time{}, kLongestTime, "When it starts."};
inline const FlagKey kHideable{kTable, "hideable", false,
                               "Computation can hide it, so CFS serves it last."};
inline const WholeKey kLane{
    kTable, "lane", Rule{"a host's flows take them in turn"}, {0, kMaxLanes - 1}, "Its data lane."};
inline const WholeKey kCopies{kTable,
                              "copies",
                              Rule{"none"},
                              {1, kMaxHosts},
                              "It stands for that many flows, `NAME#0`, `NAME#1` and so on."};
inline const WholeKey kStride{
    kTable,
    "stride",
    1,
    {0, kMaxHosts},
    "Both ends of each copy are so many hosts further on, wrapping round."};

}  // namespace flow

namespace pattern {

inline const KeyTable kTable{"pattern", {"scenario.traffic"}};
inline const QuantityKey kFlowSize{kTable,
                                   "flow_size",
                                   kBytes,
                                   Rule{"none"},
                                   {1, kMaxTransferBytes},
                                   "The pattern is made of flows of this size."};
inline const NumberKey kLoad{
    kTable,
    "load",
    Rule{"none"},
    {0.0001, 1},
    "In place of that, it is open loop, at this share of each host's links."};
inline const BytesKey kSize{kTable,
                            "size",
                            1024,
                            {kHeaderBytes, kMaxPacketBytes},
                            "The size of an open loop's packets on the wire."};
inline const FlagKey kIncludeSelf{kTable, "include_self", false,
                                  "In an open loop, a host may send to itself."};
inline const FlagKey kPlain{kTable, "plain", false,
                            "In an open loop, each host is [a plain source and "
                            "sink](scenarios.md#open-loop-traffic), with no NIC."};
inline const NumberKey kBurst{
    kTable,
    "burst",
    Rule{"none"},
    {1, 1e6},
    "Each source is on and off in turn, as in BookSim's `on_off`. It is on for so many slots "
    "in the mean, and off for as long as makes the mean `load`."};
inline const NumberKey kBurstLoad{kTable, "burst_load", 1, {0.0001, 1}, "The load while it is on."};

}  // namespace pattern

}  // namespace weft::keys
