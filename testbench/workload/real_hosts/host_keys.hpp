#pragma once

// The keys of real hosts, and of the work that needs them.

#include <limits>

#include "input/key.hpp"
#include "jobs/graph.hpp"
#include "real_hosts/host_plan.hpp"
#include "real_hosts/memory_work.hpp"
#include "real_hosts/page_policy.hpp"
#include "real_hosts/parts.hpp"
#include "real_hosts/work_readers.hpp"
#include "weft/host/driver.h"
#include "weft/spec/nic_spec.hpp"

namespace weft::keys {

namespace host {

inline const KeyTable kTable{"host", {"scenario.host"}};
inline const ChoiceKey kLink{
    kTable,
    "link",
    Rule{"`pcie5`"},
    host_link_names,
    "A preset, or a map with [the keys of a link](hosts.md#links-and-memories).",
    {.map = true}};
inline const ChoiceKey kMemory{kTable,       "memory",    Rule{"`ddr5`"},
                               memory_names, "Likewise.", {.map = true}};
inline const NestedKey kExcept{kTable,
                               "except",
                               Rule{"none"},
                               "Hosts that differ, each entry with the keys below.",
                               {.maps = true}};
inline const NestedKey kPool{
    kTable,
    "pool",
    Rule{"none"},
    "Hosts that are only memory on the fabric, with the keys below. Their link is `on-chip`, "
    "and `pool` names them all.",
    {.map = true}};
inline const QuantityKey kSendBuffer{
    kTable,
    "send_buffer",
    kBytes,
    Rule{"twice what keeps the NIC fed"},
    {1, kMaxTransferBytes},
    "The bytes that have been read from memory and have not left."};
inline const WholeKey kTransactions{kTable,
                                    "transactions",
                                    Rule{"what the traffic can use, from 8 to 4,096"},
                                    {1, kMaxConnections / 2},
                                    "The operations that may be under way to one peer."};
inline const TimeKey kPostTime{kTable, "post_time", HostPlan{}.post_time,
                               std::chrono::milliseconds(1),
                               "The processor's time for each message of a flow or a job. It does "
                               "one at a time, so this sets the message rate."};
inline const BytesKey kInline{
    kTable,
    "inline",
    HostPlan{}.inline_bytes,
    {0, 4096},
    "A message of up to so many bytes is part of its descriptor, and is not read from memory."};
inline const TimeKey kCompletionTime{
    kTable, "completion_time", HostPlan{}.completion_time, std::chrono::milliseconds(1),
    "The time from a completion's arrival in memory until the processor has acted on it."};

}  // namespace host

namespace some_hosts {

inline const KeyTable kTable{"some-hosts", {"host.except", "host.pool"}};
inline const TextKey kHosts{
    kTable, "hosts", kRequired, "A host, a range or a list.", {.list = true}};
inline const ChoiceKey kLink{kTable,          "link",        Rule{"as for the others"},
                             host_link_names, "Their link.", {.map = true}};
inline const ChoiceKey kMemory{kTable,       "memory",        Rule{"as for the others"},
                               memory_names, "Their memory.", {.map = true}};

}  // namespace some_hosts

namespace host_link {

inline const KeyTable kTable{"host-link", {"host.link", "some-hosts.link"}};
inline const ChoiceKey kPreset{kTable, "preset", Rule{"none"}, host_link_names,
                               "A link that the other keys change."};
inline const RateKey kRate{kTable, "rate", Rule{"the preset's"},
                           "Its rate each way, after line coding."};
inline const TimeKey kLatency{kTable, "latency", Rule{"the preset's"}, std::chrono::milliseconds(1),
                              "Its latency one way."};
inline const BytesKey kPayload{
    kTable, "payload", Rule{"the preset's"}, {32, 4096}, "The most bytes in a packet."};
inline const BytesKey kOverhead{kTable,
                                "overhead",
                                Rule{"the preset's"},
                                {0, 4096},
                                "What every packet costs, a read's request too."};
inline const BytesKey kRequest{
    kTable, "request", Rule{"the preset's"}, {32, 4096}, "The most that one read asks for."};
inline const WholeKey kOutstanding{
    kTable,
    "outstanding",
    Rule{"the preset's"},
    {1, 1 << 16},
    "The reads, and again the writes, that may be under way each way."};

}  // namespace host_link

namespace memory {

inline const KeyTable kTable{"memory",
                             {"host.memory", "some-hosts.memory", "unified-memory.memory"}};
inline const ChoiceKey kPreset{kTable, "preset", Rule{"none"}, memory_names,
                               "A memory that the other keys change."};
inline const QuantityKey kSize{kTable,
                               "size",
                               kBytes,
                               Rule{"the preset's"},
                               {1 << 20, std::int64_t{1} << WEFT_OFFSET_BITS},
                               "The size of all its channels together."};
inline const WholeKey kChannels{
    kTable, "channels", Rule{"the preset's"}, {1, 1024}, "How many there are."};
inline const RateKey kRate{kTable, "rate", Rule{"the preset's"},
                           "The rate of one channel, for reads and writes together."};
inline const WholeKey kOutstanding{kTable,
                                   "outstanding",
                                   Rule{"the preset's"},
                                   {1, 1 << 16},
                                   "The accesses that one channel takes at once."};
inline const TimeKey kLatency{kTable, "latency", Rule{"the preset's"}, std::chrono::milliseconds(1),
                              "An access takes this, and the time of every burst that it touches."};
inline const BytesKey kBurst{
    kTable, "burst", Rule{"the preset's"}, {1, 4096}, "The size of a burst."};

}  // namespace memory

namespace operation {

inline const KeyTable kTable{"operation", {"traffic.operations"}};
inline const ChoiceKey kKind{
    kTable, "kind", kRequired, [] { return verb_names(); },
    "A `write`, `read` or `send` goes through a queue, and a `load`, `store` or `atomic` "
    "straight from the processor. An atomic adds 1 to a word of the target's."};
inline const TextKey kFrom{
    kTable, "from", kRequired, "The host, or several. Each has a stream `NAME#n`.", {.list = true}};
inline const TextKey kTo{
    kTable, "to", kRequired, "The targets, which a stream takes in turn.", {.list = true}};
inline const BytesKey kSize{kTable,
                            "size",
                            kRequired,
                            {1, 1 << 30},
                            "The size of each. Without a queue it is 4 KiB at most."};
inline const LongKey kCount{kTable, "count", 1, {1, kMostOperations}, "How many there are."};
inline const WholeKey kOutstanding{kTable,
                                   "outstanding",
                                   Rule{"16"},
                                   {1, WEFT_MOST_ENTRIES / 4},
                                   "How many are under way at once."};
inline const FlagKey kFence{
    kTable, "fence", false,
    "Each waits until all before it have taken effect, so the processor has only one under "
    "way."};
inline const TextKey kName{kTable, "name", Rule{"`O1`, `O2`, ..."}, "Its name in the result."};
inline const TimeKey kStart{kTable, "start", Time{}, kLongestTime, "When it starts."};

}  // namespace operation

namespace unified_memory {

inline const KeyTable kTable{"unified-memory", {"traffic.unified_memory"}};
inline const TextKey kHost{kTable, "host", Rule{"the first host"},
                           "The accelerator that makes the accesses."};
inline const TextKey kHome{kTable,
                           "home",
                           Rule{"that host"},
                           "Where the pages are. Over a list, or `pool`, they are dealt in turn.",
                           {.list = true}};
inline const ChoiceKey kPolicy{
    kTable, "policy", "demand", PagePolicies::names,
    "`copy` brings all before the first access, and `demand` brings a page at a fault. "
    "`prefetch` also keeps some on their way, and `remote` moves nothing."};
inline const WholeKey kAhead{kTable,
                             "ahead",
                             Rule{"2 MiB of pages"},
                             {0, std::numeric_limits<int>::max()},
                             "The pages that `prefetch` keeps on their way."};
inline const QuantityKey kSize{kTable,
                               "size",
                               kBytes,
                               Rule{"required, without `file`"},
                               {8, kMostBufferBytes},
                               "The size of the buffer that is accessed."};
inline const ChoiceKey kPattern{
    kTable, "pattern", "sequential", {"sequential", "random"}, "The order of the accesses."};
inline const QuantityKey kStride{kTable,
                                 "stride",
                                 kBytes,
                                 Rule{"`access`"},
                                 {8, kMostBufferBytes},
                                 "The distance from one to the next."};
inline const WholeKey kPasses{
    kTable, "passes", 1, {1, kMostOperations}, "The passes over the buffer."};
inline const NumberKey kWrites{kTable, "writes", 0, {0, 1}, "The share of accesses that write."};
inline const FileKey kFile{kTable, "file", Rule{"none"},
                           "An address trace, in place of those five."};
inline const BytesKey kPage{kTable,
                            "page",
                            64 << 10,
                            {UnifiedRun::kCopyBytes, 1 << 30},
                            "The size of a page; a power of two."};
inline const BytesKey kAccess{
    kTable, "access", 256, {8, WEFT_MOST_ACCESS_BYTES}, "The size of an access; likewise."};
inline const WholeKey kOutstanding{
    kTable, "outstanding", 1024, {1, 1 << 15}, "The accesses that are under way at once."};
inline const ChoiceKey kMemory{
    kTable, "memory", Rule{"`hbm3`"}, memory_names, "The accelerator's own memory.", {.map = true}};
inline const QuantityKey kCapacity{
    kTable,
    "capacity",
    kBytes,
    Rule{"all of it"},
    {1, std::int64_t{1} << WEFT_OFFSET_BITS},
    "When so much is full, the page that is longest unused goes, and is written home if it "
    "has changed."};
inline const TimeKey kFault{kTable, "fault", std::chrono::microseconds(45), std::chrono::seconds(1),
                            "The time to handle a batch of faults."};
inline const BytesKey kCopyWindow{kTable,
                                  "copy_window",
                                  1 << 20,
                                  {UnifiedRun::kCopyBytes, 1 << 24},
                                  "The bytes that are being copied at once."};
inline const TextKey kName{kTable, "name", Rule{"`U1`, `U2`, ..."}, "Its name in the result."};
inline const TimeKey kStart{kTable, "start", Time{}, kLongestTime, "When it starts."};

}  // namespace unified_memory

}  // namespace weft::keys
