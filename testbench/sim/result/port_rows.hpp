#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/base/time.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

/// The traffic of one port, and the waits for it.
struct PortRow {
  std::string device;
  int port = 0;
  std::string link;
  PortCounters counters;
  std::optional<double> utilisation;  ///< none if packets were skipped
  std::optional<Time> mean_wait;      ///< these two only in a switch or a router
  std::optional<Time> max_wait;
  std::uint64_t max_queued_bytes = 0;
  std::optional<std::int64_t> max_reordered_bytes;

  void fields(auto& field) {
    field("device", device);
    field("port", port);
    field("link", link);
    Layout<PortCounters>::visit([&](const char* name, int /*bit*/, int /*width*/, auto member) {
      field(name, counters.*member);
    });
    field("utilisation", utilisation);
    field.if_any("mean_wait_ns", mean_wait);
    field.if_any("max_wait_ns", max_wait);
    field("max_queued_bytes", max_queued_bytes);
    field.if_any("max_reordered_bytes", max_reordered_bytes);
  }
};

/// The packet memory of a switch or a router.
struct SwitchRow {
  std::string device;
  std::int64_t sram_bytes = 0;
  std::int64_t peak_buffer_bytes = 0;

  void fields(auto& field) {
    field("device", device);
    field("sram_bytes", sram_bytes);
    field("peak_buffer_bytes", peak_buffer_bytes);
  }
};

/// The clock and the width of one kind of device, and the packet rate that follows from them.
struct DatapathRow {
  std::string device;  ///< nic, switch or router
  double clock_ghz = 0;
  int beat_bytes = 0;
  double mpps = 0;  ///< of each port of a switch or router, and of a whole NIC
  std::int64_t line_rate_from_bytes = 0;  ///< some smaller packets fall below line rate

  void fields(auto& field) {
    field("device", device);
    field("clock_ghz", clock_ghz);
    field("beat_bytes", beat_bytes);
    field("mpps", mpps);
    field("line_rate_from_bytes", line_rate_from_bytes);
  }
};

/// The count of one kind of drop, trim, mark, pause or resend at one port.
struct IncidentRow {
  std::string what;
  std::string reason;
  std::string of;
  std::string device;
  int port = 0;
  std::string link;
  std::uint64_t count = 0;

  void fields(auto& field) {
    field("what", what);
    field("reason", reason);
    field("of", of);
    field("device", device);
    field("port", port);
    field("link", link);
    field("count", count);
  }
};

/// One buffer of a cycle in which each waits for the next.
struct BufferRow {
  std::string device;
  int port = 0;
  std::string link;
  int lane = 0;

  void fields(auto& field) {
    field("device", device);
    field("port", port);
    field("link", link);
    field("lane", lane);
  }
};

/// What followed some links going down. The later times count from `at`.
struct FaultRow {
  Time at{};
  std::string link;  ///< the first of them
  std::int64_t links = 0;
  int sources_told = 0;
  std::int64_t pairs_cut_off = 0;
  std::optional<Time> told;
  std::optional<Time> last_loss;
  std::optional<Time> recovery;
  std::optional<Time> resent;

  void fields(auto& field) {
    field("at_ns", at);
    field("link", link);
    field("links", links);
    field("sources_told", sources_told);
    field("pairs_cut_off", pairs_cut_off);
    field("told_ns", told);
    field("last_loss_ns", last_loss);
    field("recovery_ns", recovery);
    field("resent_ns", resent);
  }
};

/// One port's load and queue in each interval.
struct PortSamples {
  std::string link;
  std::vector<double> utilisation;
  std::vector<double> queued_bytes;

  void fields(auto& field) {
    field("link", link);
    field("utilisation", utilisation);
    field("queued_bytes", queued_bytes);
  }
};

/// Some ports over time.
struct Series {
  Time start{};
  Time interval{};
  std::vector<PortSamples> ports;

  void fields(auto& field) {
    field("start_ns", start);
    field("interval_ns", interval);
    field("ports", ports);
  }
};

}  // namespace weft
