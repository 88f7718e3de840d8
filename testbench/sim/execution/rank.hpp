#pragma once

#include <boost/container/small_vector.hpp>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <unordered_map>

#include "execution/exposure.hpp"
#include "execution/mailbox.hpp"
#include "jobs/workload.hpp"

namespace weft {

/// Runs one rank of a job: it starts each operation when those before it allow, and unfolds
/// collectives into messages.
class Rank final : private WorkGraph {
 public:
  /// An operation, or one slice of a collective.
  struct Token {
    OperationId id = kNoOperation;
    int slice = 0;
    int channel = 0;
  };
  struct Message {
    QueuePair::Key queue;
    std::int64_t bytes;
    std::uint32_t tag;
    Token token;
  };
  /// What it runs on. Neither call may call back.
  class Machine {
   public:
    virtual ~Machine() = default;
    /// `sent` is due once the NIC is done with it.
    virtual void send(const Message& message) = 0;
    /// `computed` is due at that time.
    virtual void compute(Rank& rank, OperationId id, Time until) = 0;
    /// Records an operation for a timeline.
    virtual void note(const Job& /*job*/, const Operation& /*operation*/, Time /*began*/,
                      Time /*ended*/) {}
  };

  /// Keeps references to the job, its progress and the machine.
  Rank(const Job& job, int job_number, int rank, JobProgress& progress, Machine& machine);

  void start(Time now);
  void computed(OperationId id, Time now);
  void sent(const Token& token, Time now);
  void arrived(const QueuePair::Key& queue, std::uint32_t tag, Time now);
  /// Says where it is, if it is unfinished when the run ends.
  void leave_word();

 private:
  using Ids = boost::container::small_vector<OperationId, 2>;

  /// Where a slice is in its channel's stages.
  struct Slice {
    std::size_t stage = 0;
    int round = 0;
    int receives = 0;  // that it waits for
  };
  struct Unit {
    std::deque<OperationId> computations;  // the first has it
    std::vector<OperationId> sends;        // that wait for that one
  };
  struct Live {
    Operation operation;
    int waits_for = 0;  // operations
    Ids after;          // these two wait for it
    Ids with;
    Time ready = kNever;
    Time began = kNever;
    Exposure::Blame blame;
    // Of a collective.
    int member = 0;
    std::int64_t parts_left = 0;                  // slices, and sends
    std::map<std::pair<int, int>, Slice> slices;  // by channel and number
  };

  OperationId add(const Operation& operation, std::span<const OperationId> after,
                  std::span<const OperationId> with) override;
  void release(OperationId id);
  void settle();
  void make_ready(OperationId id);
  void begin(OperationId id);
  void end(OperationId id);
  void send(const Live& live, const Message& message);

  void begin_collective(OperationId id, Live& live);
  void advance(Token token, Live& live);
  bool run_rounds(const Token& token, Live& live, Slice& slice);
  void finish_part(OperationId id, Live& live);

  const Job& job_;
  int job_number_;
  int rank_;
  JobProgress& progress_;
  Machine& machine_;
  std::unique_ptr<Program> program_;
  Exposure exposure_;
  Mailbox<Token> mailbox_;
  std::unordered_map<OperationId, Live> live_;
  std::map<int, Unit> units_;
  std::deque<OperationId> ready_;
  std::deque<OperationId> over_;
  OperationId added_ = 0;
  Exposure::Blame blame_;  // of the operation that has just begun or ended
  Time now_{};
  bool is_done_ = false;
};

}  // namespace weft
