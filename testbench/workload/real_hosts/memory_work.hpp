#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "input/input_error.hpp"
#include "weft/bus/specs.hpp"

namespace weft {

/// The first three go through a queue, and the others are a processor's own accesses.
enum class Verb : std::uint8_t { write, read, send, load, store, atomic };
/// In the order of the enum.
const std::vector<std::string>& verb_names();

/// Like operations from one host, to each of some others in turn.
struct OperationStream {
  struct End {
    int host;
    std::uint64_t buffer = 0;  ///< where the data comes from, or the first place that it goes to
    std::uint64_t rings = 0;
    int queue = 0;  ///< at the far end of an atomic: its registers, at the near end
  };

  std::string name;
  Location where;
  Verb verb;
  End from;
  std::vector<End> to;
  int bytes;
  std::int64_t count;
  int outstanding;
  bool is_fenced;
  Time start;
  int places = 1;  ///< of `bytes` each, at an end that the data goes to

  bool uses_queue() const { return verb <= Verb::send; }
  bool pulls() const { return verb == Verb::read || verb == Verb::load; }
  std::uint32_t entries() const { return std::bit_ceil(4U * outstanding); }
  std::int64_t count_to(std::size_t target) const {
    return (count + std::ssize(to) - 1 - static_cast<std::int64_t>(target)) / std::ssize(to);
  }
};

/// An accelerator beside a NIC that works through some unified memory.
struct UnifiedRun {
  static constexpr int kCopyBytes = 4096;

  struct Place {
    int host;
    std::uint64_t address = 0;
  };
  struct Touch {
    std::uint32_t block;  ///< of `access` bytes
    bool writes;
  };

  std::string name;
  Location where;
  int host;
  std::vector<Place> homes;  ///< pages go to each in turn
  std::string policy;
  int page;
  int pages;
  int frames;  ///< pages that its own memory holds
  int access;
  std::int64_t accesses;
  std::function<Touch(std::int64_t number)> touch;
  int outstanding;
  int ahead;   ///< pages to prefetch
  int copies;  ///< of kCopyBytes, under way
  Time fault;
  MemorySpec memory;
  Time start;

  std::int64_t size() const { return std::int64_t{page} * pages; }
  Place home_of(std::uint64_t offset) const {
    const std::uint64_t number = offset / page;
    const Place& first = homes[number % homes.size()];
    return {first.host, first.address + number / homes.size() * page + offset % page};
  }
};

/// The traffic that is about memory, and so needs hosts that have some.
struct MemoryWork {
  std::vector<OperationStream> operations;
  std::vector<UnifiedRun> unified;

  bool empty() const { return operations.empty() && unified.empty(); }

  /// Calls `visit(from, to, bytes, where)` for each way that packets take. The bytes are rough.
  void for_each_way(auto visit) const {
    const auto both = [&](int near, int far, double out, double back, const Location& where) {
      if (near == far) return;
      visit(near, far, out, where);
      visit(far, near, back, where);
    };
    for (const OperationStream& stream : operations) {
      for (std::size_t target = 0; target < stream.to.size(); ++target) {
        const auto count = static_cast<double>(stream.count_to(target));
        both(stream.from.host, stream.to[target].host, count * (stream.pulls() ? 1 : stream.bytes),
             count * (stream.pulls() ? stream.bytes : 1), stream.where);
      }
    }
    for (const UnifiedRun& run : unified) {
      const double bytes =
          static_cast<double>(run.accesses) * run.access / static_cast<double>(run.homes.size());
      for (const UnifiedRun::Place& home : run.homes)
        both(run.host, home.host, 1, bytes, run.where);
    }
  }
};

}  // namespace weft
