#pragma once

// What the files of the ns-3 RDMA simulators, HPCC and its forks, have in common.

#include "input/lines.hpp"

namespace weft::ns3 {

enum class File : std::uint8_t {
  none,
  flows,
  flow_sizes,
  hpcc_topology,
  datacenter_topology,
  simai_topology
};
/// Only the lengths of their first lines tell them apart.
File kind_of(const TextFile& start);

/// The line holds nothing but numbers.
bool is_numeric(Lines line);
/// It is that, or SimAI's five counts and the name of a GPU.
bool is_head(const Lines& line);

/// Their own files go on, with more records and then prose. That gets a warning.
void stop_reading(Lines& lines, Section& section, std::int64_t count, const char* what);
/// Goes on to a record that the file has declared.
void require_record(Lines& lines, const Location& head, std::int64_t read, std::int64_t count,
                    const char* what);

}  // namespace weft::ns3
