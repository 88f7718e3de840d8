#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include "measure/histogram.hpp"
#include "real_hosts/memory_work.hpp"

namespace weft {

/// What real hosts have done. Each figure comes from one host.
struct HostProgress {
  struct Work {
    bool has_finished = false;
    Time finish{};
    std::int64_t done = 0;  ///< operations or accesses
  };
  struct Operations : Work {
    std::int64_t failed = 0;
    std::int64_t bytes_in_span = 0;
    Histogram latency;

    void serialize(auto& archive) {
      archive(has_finished, finish, done, failed, bytes_in_span, latency);
    }
  };
  struct Paging : Work {
    std::int64_t faults = 0;
    std::int64_t fault_batches = 0;
    std::int64_t pages_in = 0;
    std::int64_t evictions = 0;
    std::int64_t pages_out = 0;  ///< written home
  };
  struct Usage {
    Time to_host{};  ///< these three are busy times
    Time to_device{};
    Time memory{};
    std::int64_t most_to_send = 0;
    std::int64_t most_received = 0;
    Time last_event{};
    bool has_given_up = false;
    /// Its memory is not as it must be, once all work is finished.
    bool is_wrong = false;
  };

  bool finished(const MemoryWork& work) const {
    const auto all = [](const auto& progress, std::size_t count) {
      return std::cmp_equal(
          std::ranges::count_if(progress,
                                [](const auto& each) { return each.second.has_finished; }),
          count);
    };
    return all(operations, work.operations.size()) && all(paging, work.unified.size());
  }
  bool has_given_up() const {
    return std::ranges::any_of(usage, [](const auto& each) { return each.second.has_given_up; });
  }

  void merge(const HostProgress& other) {
    operations.insert(other.operations.begin(), other.operations.end());
    paging.insert(other.paging.begin(), other.paging.end());
    usage.insert(other.usage.begin(), other.usage.end());
  }
  void serialize(auto& archive) { archive(operations, paging, usage); }

  std::map<int, Operations> operations;  ///< by stream
  std::map<int, Paging> paging;          ///< by run
  std::map<int, Usage> usage;            ///< by host
};

}  // namespace weft
