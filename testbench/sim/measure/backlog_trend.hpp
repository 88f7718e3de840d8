#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace weft {

/// The packets that wait at one place, sampled over a window.
struct BacklogSamples {
  static constexpr int kInHalf = 16;

  std::int64_t rise = 0;   ///< from the window's start to its end
  std::int64_t early = 0;  ///< these two are sums over the samples of each half
  std::int64_t late = 0;
  std::int64_t served = 0;  ///< within the window
};

/// Every backlog of an open loop.
struct Backlogs {
  /// A packet in a switch counts twice: for its destination, and for its output.
  enum Kind : std::uint8_t { destination, output, source };

  std::array<std::vector<BacklogSamples>, 3> by_kind;
  std::int64_t refused = 0;  ///< packets dropped or trimmed for want of room

  /// Adds another process's.
  void merge(const Backlogs& other);
  void serialize(auto& archive) {
    archive(by_kind[destination], by_kind[output], by_kind[source], refused);
  }
};

enum class Trend : std::uint8_t { steady, growing, unclear };

constexpr auto names_of(Trend /*trend*/) { return std::array{"steady", "growing", "unclear"}; }

/// Whether an open loop's backlogs are steady, and which of them grows most.
struct BacklogVerdict {
  Trend trend = Trend::steady;
  /// The switches still take up part of the excess, so the fabric accepts more than it will later.
  bool is_filling = false;
  Backlogs::Kind kind = Backlogs::destination;  ///< these three are of the one that rose most
  int index = 0;
  std::int64_t rise = 0;
};

/// `dispersion` is the variance of a count of arrivals over its mean. A window that `is_long` is
/// never found unclear. docs/measurement.md gives the rules.
BacklogVerdict judge_backlogs(const Backlogs& backlogs, double dispersion, bool is_long);

}  // namespace weft
