#pragma once

#include <cstdint>
#include <span>

#include "weft/base/time.hpp"

namespace weft {

/// A receive may take a message from any rank, or with any tag.
inline constexpr int kAnyRank = -1;
inline constexpr std::int64_t kAnyTag = -1;
/// A tag with this bit is a collective's: as in MPI, no receive of any tag takes its message.
inline constexpr std::int64_t kPrivateTag = std::int64_t{1} << 31;
inline constexpr int kNoLap = -1;
/// The most bytes of a flow, a send or a collective: 1 TiB.
inline constexpr std::int64_t kMaxTransferBytes = std::int64_t{1} << 40;

enum class Action : std::uint8_t {
  compute,     ///< has its `unit` for `duration`
  send,        ///< ends when the NIC is done with it, whether or not the receiver is ready
  receive,     ///< ends when a message that it matches has come
  collective,  ///< a group runs one at a time, in the same order on all its ranks
  join         ///< only waits for others
};

/// A node of the workload graph.
struct Operation {
  Action kind = Action::join;
  std::uint8_t activity = 0;  ///< among the job's
  std::uint16_t unit = 0;
  int peer = 0;              ///< a rank
  int call = 0;              ///< among the job's
  bool awaits_unit = false;  ///< a send that cannot begin in the midst of its unit's computation
  Time duration{};
  std::int64_t bytes = 0;
  std::int64_t tag = 0;  ///< of 32 bits
  /// A lap runs from the first start that opens it, on any rank, to the last end that closes it.
  int opens = kNoLap;
  int closes = kNoLap;
};

/// A rank's operations are numbered from 0, as they are added.
using OperationId = std::int64_t;
inline constexpr OperationId kNoOperation = -1;

/// One rank's part of a workload, as far as it has been unfolded.
class WorkGraph {
 public:
  virtual ~WorkGraph() = default;

  /// It starts once the earlier operations of `after` have ended, and those of `with` have begun.
  /// `kNoOperation` counts as ended.
  virtual OperationId add(const Operation& operation, std::span<const OperationId> after,
                          std::span<const OperationId> with) = 0;

  OperationId add_after(const Operation& operation, std::initializer_list<OperationId> after) {
    return add(operation, {after.begin(), after.size()}, {});
  }
};

/// Unfolds one rank's operations, no sooner than they may be needed.
class Program {
 public:
  virtual ~Program() = default;

  /// Called first with `kNoOperation`, and then whenever an operation ends. The rank is done when
  /// all that have been added have ended.
  virtual void unfold(WorkGraph& graph, OperationId ended) = 0;
};

}  // namespace weft
