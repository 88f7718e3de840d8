#pragma once

#include <boost/json/object.hpp>
#include <filesystem>

#include "fabric/fabric.hpp"
#include "recorders/ordered_file.hpp"
#include "result/result.hpp"

namespace weft {

/// A trace in Chrome's JSON format, which Perfetto opens. A device is a process and a port a
/// thread, on which each packet is a slice; a host also has its jobs' operations. It covers the
/// scenario's `measure`, and the ports of `watch`.
class Timeline {
 public:
  Timeline(const Fabric& fabric, const Watch& watch, const std::filesystem::path& path);

  OrderedFile& file() { return file_; }
  /// Adds the flows, and the queues as counters. It is for the leader, once the file is settled.
  /// The fabric may be gone by then.
  void commit(const RunResult& result, const Series& series);

 private:
  void add_packet(int device, int port, const Packet& packet, const Departure& departure);

  void add_operation(const EndedOperation& ended);

  const Topology& topology_;
  std::map<int, std::uint64_t> operations_;  // by host
  std::map<std::string, int> devices_by_link_;
  OrderedFile file_;
};

}  // namespace weft
