#pragma once

// The keys that several kinds of job share. Each kind adds its own.

#include "input/key.hpp"
#include "jobs/job_reader.hpp"

namespace weft::keys {

namespace job {

inline const KeyTable kTable{"job", {"scenario.traffic", "traffic.jobs"}};
inline const TextKey kName{kTable, "name", Rule{"`J1`, `J2`, ..."}, "Its name in the result."};
inline const WholeKey kHosts{
    kTable,
    "hosts",
    Rule{"the first, as many as it needs"},
    {1, kMaxRanks},
    "Its ranks in order: a count, a range such as `H0..H7` or `H0..H63:8`, or a list of names"
    " and ranges.",
    {.text = true, .list = true}};
inline const TimeKey kStart{kTable, "start", Time{}, kLongestTime, "When it starts."};
inline const FlagKey kHideable{
    kTable, "hideable", false,
    "[CFS](scenarios.md#nic) serves it last. It is not for a training step, which marks each "
    "transfer itself."};

}  // namespace job

namespace schedule {

inline const KeyTable kTable{"schedule", {"scenario.traffic", "traffic.jobs"}};
inline const ChoiceKey kAlgorithm{kTable, "algorithm", "auto", algorithm_choices,
                                  "The [algorithm](jobs.md#algorithms) of its collectives."};
inline const WholeKey kChannels{
    kTable,
    "channels",
    Rule{"`auto`"},
    {1, 64},
    "Copies of the algorithm, each with a share of the data and queue pairs of its own. "
    "Without spraying, they can use more ports and paths. `auto` is 1, or as many as it takes to "
    "use every [rail](machines.md#rails). In the switches it is rounded up to a multiple of a "
    "host's links.",
    {.words = "auto"}};
inline const FlagKey kPxn{
    kTable, "pxn", true,
    "Between servers, a message crosses its own server to reach [the right "
    "rail](machines.md#rails). With `false` it changes rail at a spine, if there is one."};
inline const QuantityKey kSlice{
    kTable,
    "slice",
    kBytes,
    Rule{"`auto`"},
    {1024, kMaxTransferBytes},
    "The most of a member's block that goes through the algorithm at a time.",
    {.words = "auto"}};
inline const ChoiceKey kOrder{
    kTable,
    "order",
    "random",
    {"random", "shift"},
    "The order of a member's sends, where it sends to all its peers at once. It is drawn from"
    " the seed, or in a `shift` starts at the next rank, so that the members move in step and"
    " hardly queue."};

}  // namespace schedule

namespace scale {

inline const KeyTable kTable{"scale", {"scenario.traffic", "traffic.jobs"}};
inline const NumberKey kScale{kTable,
                              "scale",
                              1,
                              {1, 1e9},
                              "A collective, a training step or a trace is [simulated so many "
                              "times smaller](training.md#scale)."};

}  // namespace scale

namespace size_range {

inline const KeyTable kTable{"size-range", {"collective.size", "perftest.size"}};
inline const QuantityKey kFrom{kTable,           "from", kBytes, kRequired, {1, kMaxTransferBytes},
                               "The first size."};
inline const QuantityKey kTo{kTable,        "to", kBytes, kRequired, {1, kMaxTransferBytes},
                             "The largest."};
inline const WholeKey kFactor{
    kTable, "factor", 2, {2, 1 << 20}, "Each size is so many times the one before."};

}  // namespace size_range

}  // namespace weft::keys
