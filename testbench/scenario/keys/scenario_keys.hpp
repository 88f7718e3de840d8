#pragma once

// The keys at the top of a scenario, and its small sections.

#include <limits>

#include "input/key.hpp"
#include "plan/plan.hpp"
#include "resolve/presets.hpp"

namespace weft::keys {

namespace scenario {

inline const KeyTable kTable{"scenario", {}};
inline const LongKey kSeed{kTable,
                           "seed",
                           1,
                           {0, std::numeric_limits<std::int64_t>::max()},
                           "Every random stream follows from it and a device's name."};
inline const ChoiceKey kPreset{
    kTable,
    "preset",
    "none",
    preset_names,
    "A whole [stack](stacks.md), a [fabric or a UB transport](ub-mesh.md), a "
    "[machine](machines.md), or a `.yaml` file of your own with any keys of a scenario. In a list, "
    "such"
    " as `[ub-rack, rtp]`, the later wins. Any key overrides them, and a `topology` of "
    "another `kind` replaces theirs whole.",
    {.text = true, .list = true}};
inline const ChoiceKey kFidelity{
    kTable,
    "fidelity",
    "tlm",
    [] { return fidelity_names(); },
    "How closely devices are modelled. A map gives it by device: `{default: tlm, T0: rtl}`.",
    {.any_keys = true}};
inline const NestedKey kTopology{
    kTable,
    "topology",
    kRequired,
    "The [devices and links](scenarios.md#topologies), unless a preset has them.",
    {.map = true}};
inline const NestedKey kLink{kTable,
                             "link",
                             Rule{"none"},
                             "What [all links](scenarios.md#links-and-packets) have in common.",
                             {.map = true}};
inline const NestedKey kPacket{kTable,
                               "packet",
                               Rule{"none"},
                               "The [sizes of packets](scenarios.md#links-and-packets).",
                               {.map = true}};
inline const NestedKey kSwitch{kTable,
                               "switch",
                               Rule{"none"},
                               "The [settings of every switch](scenarios.md#switch-and-router).",
                               {.map = true}};
inline const NestedKey kRouter{kTable,
                               "router",
                               Rule{"none"},
                               "The same keys for every router, and some more.",
                               {.map = true}};
inline const NestedKey kNic{
    kTable, "nic", Rule{"none"}, "The [settings of every NIC](scenarios.md#nic).", {.map = true}};
inline const NestedKey kHost{kTable,
                             "host",
                             Rule{"ideal"},
                             "[A link and a memory](hosts.md) behind each NIC.",
                             {.words = "ideal", .map = true}};
inline const ChoiceKey kSoftware{kTable,
                                 "software",
                                 "ideal",
                                 software_names,
                                 "[What the collective library costs](machines.md#software): a "
                                 "preset, or a map that changes one.",
                                 {.map = true}};
inline const NestedKey kTraffic{
    kTable, "traffic", kRequired, "[What the hosts send](scenarios.md#traffic).", {.map = true}};
inline const NestedKey kFaults{kTable,
                               "faults",
                               "none",
                               "[Links and devices that fail](scenarios.md#faults) or slow down.",
                               {.words = "none", .maps = true}};
inline const NestedKey kMeasure{
    kTable,
    "measure",
    Rule{"`none`, but for [open-loop traffic](scenarios.md#open-loop-traffic)"},
    "The span of loads, latencies and window goodputs: `{from: 100us, to: 400us}`.",
    {.words = "none", .map = true}};
inline const TimeKey kStop{kTable,
                           "stop",
                           Rule{"`none`"},
                           kLongestTime,
                           "A run that reaches it with work left is `incomplete`.",
                           {.words = "none"}};
inline const FlagKey kFastForward{
    kTable, "fast_forward", false,
    "[Skips the packets](fast-forward.md) of transfers that have become steady."};
inline const NestedKey kWatch{kTable,
                              "watch",
                              "none",
                              "Ports to [record over time](measurement.md#ports-over-time).",
                              {.words = "none", .map = true}};
inline const NestedKey kDesign{
    kTable, "design", Rule{"none"}, "[Your own RTL](own-rtl.md).", {.map = true, .maps = true}};

}  // namespace scenario

namespace commands {

/// The commands take these off before the scenario is resolved.
inline const KeyTable kTable{"commands", {}};
inline const NestedKey kVerify{kTable,
                               "verify",
                               Rule{"none"},
                               "The bench of [`weft verify`](own-rtl.md#weft-verify).",
                               {.map = true}};
inline const NestedKey kStudy{
    kTable,
    "study",
    Rule{"none"},
    "What [`weft sweep`](sweeps.md#a-study-in-a-file) or `weft size` is to do.",
    {.map = true}};

}  // namespace commands

namespace refinement {

inline const KeyTable kTable{
    "for",
    {"scenario.link", "scenario.packet", "scenario.switch", "scenario.router", "scenario.nic"}};
inline const NestedKey kFor{kTable,
                            "for",
                            Rule{"none"},
                            "A map from [a network, a role or a name](devices.md#which-devices) to "
                            "the settings that differ there.",
                            {.any_keys = true, .refines = true}};

inline const KeyTable kEntryTable{"for-entry", {"for.for"}};
inline const FlagKey kInherits{kEntryTable, "inherits", true,
                               "With `false`, what the entry leaves out has its default, whatever "
                               "the section says. It is not for `link`."};

}  // namespace refinement

namespace link {

inline const KeyTable kTable{"link", {"scenario.link"}};
inline const RateKey kRate{kTable, "rate", LinkSpec{}.rate, "The rate of a link, each way."};
inline const TimeKey kDelay{
    kTable, "delay", LinkSpec{}.delay, kLongestDelay,
    "The time from one end to the other. It is raised, with a warning, to the fabric's "
    "longest clock period."};
inline const NumberKey kLoss{
    kTable,
    "loss",
    0,
    {0, 1},
    "The chance that a packet is lost, on each link and each way. A credit or a pause is "
    "never lost."};
inline const NumberKey kBitErrorRate{
    kTable,
    "bit_error_rate",
    0,
    {0, 1},
    "An error loses its packet or, between two routers, is [retried](router.md#link-retry)."};
inline const RateKey kSerdesRate{kTable, "serdes_rate", Rate(106'250'000'000),
                                 "The rate of one [SerDes lane](router.md#serdes)."};

}  // namespace link

namespace packet {

inline const KeyTable kTable{"packet", {"scenario.packet"}};
inline const BytesKey kPayload{
    kTable, "payload", NicSpec{}.payload, {1, kMaxPacketBytes}, "The most that a packet carries."};
inline const BytesKey kOverhead{
    kTable,
    "overhead",
    NicSpec{}.overhead,
    {0, kMaxPacketBytes},
    "Every other byte on the wire, and the size of a control packet or a trimmed header. No "
    "packet is below 32 B."};
inline const BytesKey kHeader{
    kTable,
    "header",
    SwitchSpec{}.header_bytes,
    {0, kMaxPacketBytes},
    "What a cut-through switch waits for, rounded up to the flits of whole cycles."};

}  // namespace packet

namespace fault {

inline const KeyTable kTable{"fault", {"scenario.faults"}};
inline const TextKey kLink{
    kTable, "link", Rule{"none"},
    "The link, such as `T0-S0/0`. Both directions change, from the next packet."};
inline const TextKey kDevice{
    kTable, "device", Rule{"none"},
    "In place of `link`: all the links of this device. A host and a router that have only "
    "each other fail together."};
inline const TimeKey kAt{kTable, "at", Time{}, kLongestTime, "When it happens."};
inline const FlagKey kDown{
    kTable, "down", Rule{"none"},
    "A link that is down loses every packet that is on it, until a later fault says `down: "
    "false`."};
inline const RateKey kRate{kTable, "rate", Rule{"none"}, "The link's new rate."};
inline const WholeKey kSerdesLanes{kTable,
                                   "serdes_lanes",
                                   Rule{"none"},
                                   {1, std::numeric_limits<int>::max()},
                                   "In place of `rate`: the SerDes lanes that the link has left."};

}  // namespace fault

namespace measure {

inline const KeyTable kTable{"measure", {"scenario.measure"}};
inline const TimeKey kFrom{kTable, "from", Rule{"0, or after an open loop's warm-up"}, kLongestTime,
                           "The start of the span."};
inline const TimeKey kTo{kTable, "to", Rule{"required, but for an open loop"}, kLongestTime,
                         "Its end."};

}  // namespace measure

namespace watch {

inline const KeyTable kTable{"watch", {"scenario.watch"}};
inline const NestedKey kPorts{
    kTable,
    "ports",
    "all",
    "Devices, and links from their sending ends, such as `[T0-S0/0, T1]`. They may come to "
    "16,384 ports.",
    {.words = "all", .list = true}};
inline const TimeKey kInterval{
    kTable,
    "interval",
    Rule{"`auto`"},
    std::chrono::seconds(1),
    "The length of a sample. It doubles as often as it must to keep to 256 samples or, if one"
    " is given, to 4 million in all.",
    {.words = "auto"}};

}  // namespace watch

}  // namespace weft::keys
