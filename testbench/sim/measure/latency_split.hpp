#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "weft/link/protocol.hpp"

namespace weft {

inline constexpr std::array kLatencyParts{"nic",      "serialisation", "wire",
                                          "pipeline", "queueing",      "credit"};

/// A packet's time from its creation to its last bit, in the order of `kLatencyParts`.
using LatencyParts = std::array<Time, kLatencyParts.size()>;

/// Of a packet that has come to its receiver. Throws `Failure` if its times contradict each other.
LatencyParts split_latency(const Transmission& arrival);

/// The parts of many packets, kept by their total, so that the tail has a split of its own.
class LatencySplit {
 public:
  struct Mean {
    LatencyParts parts{};  ///< they add up to the mean total, to the picosecond
    std::uint64_t samples = 0;
  };

  /// `rank` rises with the packet's total, and has few values: its bucket in a `Histogram`.
  void add(std::size_t rank, const LatencyParts& parts);
  void merge(const LatencySplit& other);
  void serialize(auto& archive) { archive(pages_, count_); }
  /// Of the slowest `share` of the packets, and those of the same rank as the last of them.
  Mean of_slowest(double share) const;

 private:
  struct Sums {
    std::array<Wide, kLatencyParts.size()> parts{};
    std::uint64_t count = 0;

    void add(const Sums& other);
  };
  static constexpr std::size_t kPage = 128;

  Sums& sums_of(std::size_t rank);

  std::vector<std::vector<Sums>> pages_;  // each is empty until it is needed
  std::uint64_t count_ = 0;
};

}  // namespace weft
