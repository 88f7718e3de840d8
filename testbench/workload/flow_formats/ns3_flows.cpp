// COUNT, and for each flow SRC DST PRIORITY [DST_PORT] BYTES START_SECONDS.

#include <fmt/format.h>

#include <set>

#include "topology_formats/ns3.hpp"
#include "traffic/flow_file.hpp"

namespace weft {
namespace {

bool recognises(const TextFile& start) { return ns3::kind_of(start) == ns3::File::flows; }

/// ns3-rdma's six fields end in a count of packets, a start and a stop. In HPCC's the last but one
/// is a size in bytes, which is all but always above the start in seconds.
void refuse_stop_times(Lines lines, std::int64_t flows) {
  const Location first = lines.where();
  for (; flows > 0 && lines.words_left() == 6 && ns3::is_numeric(lines);
       --flows, lines.next_line()) {
    for (int field = 0; field < 4; ++field) lines.take();
    const std::optional<long double> start = parse_number(lines.take());
    if (start > parse_number(lines.word())) return;
  }
  if (flows > 0) return;
  throw InputError(first,
                   "the last three fields look like packets, a start and a stop, as in ns3-rdma, "
                   "and not like a port, "
                   "a size and a start. Multiply the packets by its PACKET_PAYLOAD_SIZE and remove "
                   "the stop times; "
                   "or, if they are ports, remove those");
}

FlowList read(const FlowFormat::Source& source) {
  Lines lines(source.file);
  lines.skip_title(ns3::is_numeric, &source.section);
  const Location head = lines.where();
  const std::int64_t flows = lines.take_whole({1, kMaxFlows}, "the count of flows");
  // Only a line's length tells HPCC's flows from ConWeave's.
  const int fields = lines.onward().words_left();
  refuse_stop_times(lines, flows);

  FlowList list;
  std::set<int> priorities;
  for (std::int64_t count = 0; count < flows; ++count) {
    ns3::require_record(lines, head, count, flows, "flows");
    if (const int found = lines.words_left(); found != fields || found < 5 || found > 6) {
      throw InputError(
          lines.where(),
          fmt::format("the line has {} fields; each should have SRC DST PRIORITY BYTES "
                      "START_SECONDS, or each those with DST_PORT before BYTES",
                      found));
    }
    const int from = lines.take_count({0, kMaxDevices - 1}, "a host's id");
    const int to = lines.take_count({0, kMaxDevices - 1}, "a host's id");
    if (priorities.insert(lines.take_count({0, 0xffff}, "a priority")).second &&
        priorities.size() == 2)
      source.section.warn_at(lines.where(), "priorities differ, and have no effect");
    if (fields == 6) lines.take_count({0, 0xffff}, "a port");
    const std::int64_t bytes =
        lines.ungrouped().take_whole({0, kMaxTransferBytes}, "the size in bytes");
    const Time start =
        lines.take_time(std::chrono::seconds(1), kLongestTime, "the start in seconds");
    list.add(from, to, bytes, start, lines.where());
  }
  ns3::stop_reading(lines, source.section, flows, "flows");
  return list;
}

const bool kAdded = FlowFormats::add("an HPCC or ConWeave list of flows", {recognises, read});

}  // namespace
}  // namespace weft
