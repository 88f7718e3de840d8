#pragma once

#include <boost/container/small_vector.hpp>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <unordered_map>

#include "execution/collective_run.hpp"
#include "execution/exposure.hpp"
#include "execution/mailbox.hpp"
#include "jobs/workload.hpp"

namespace weft {

/// Runs one rank of a job: it starts each operation when those before it allow.
class Rank final : private WorkGraph, CollectiveRun::Surroundings {
 public:
  /// What it runs on. No call may call back.
  class Machine {
   public:
    virtual ~Machine() = default;
    /// Posts it at that time. `sent` is due once the NIC is done with it.
    virtual void send(const Message& message, Time at) = 0;
    /// `wake` is due at that time.
    virtual void wake_at(Rank& rank, const Token& token, Time at) = 0;
    /// A benchmark of a collective goes on to its next size.
    virtual void begin_size(int /*job*/) {}
    /// Records an operation for a timeline.
    virtual void note(const Job& /*job*/, const Operation& /*operation*/, Time /*began*/,
                      Time /*ended*/) {}
  };

  /// Keeps references to the job, the topology, its progress and the machine.
  Rank(const Job& job, const Topology& topology, int job_number, int rank, JobProgress& progress,
       Machine& machine);

  void start(Time now);
  void wake(const Token& token, Time now);
  void sent(const Token& token, Time now);
  void arrived(const QueuePair::Key& queue, std::uint32_t tag, Time now);
  /// Says where it is, if it is unfinished when the run ends.
  void leave_word();

 private:
  using Ids = boost::container::small_vector<OperationId, 2>;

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
    std::unique_ptr<CollectiveRun> collective;
  };

  OperationId add(const Operation& operation, std::span<const OperationId> after,
                  std::span<const OperationId> with) override;
  void release(OperationId id);
  void settle();
  void make_ready(OperationId id);
  void begin(OperationId id);
  void end(OperationId id);
  void begin_collective(OperationId id);
  void begin_send(OperationId id, const Operation& operation);
  /// Ends a send or a computation, or tells a collective and ends that if it is over.
  void go_on(const Token& token, void (CollectiveRun::*tell)(const Token&, Time));

  void send(const Message& message, std::int64_t data_bytes, Time at) override;
  bool receive(int group, int from, const Token& token) override;
  void wake_at(const Token& token, Time at) override { machine_.wake_at(*this, token, at); }
  Time time_to_send(const StepTimer& step, int peer, std::int64_t bytes) override;
  bool writes_to(int peer) const override;

  const Job& job_;
  const Topology& topology_;
  int job_number_;
  int rank_;
  JobProgress& progress_;
  Machine& machine_;
  std::unique_ptr<Program> program_;
  Exposure exposure_;
  Mailbox<Token> mailbox_;
  std::unordered_map<OperationId, Live> live_;
  std::map<int, Unit> units_;
  /// By group: its collectives that use the switches, whose memory is for one at a time.
  std::map<int, std::deque<OperationId>> in_switches_;
  std::deque<OperationId> ready_;
  std::deque<OperationId> over_;
  OperationId added_ = 0;
  Exposure::Blame blame_;  // of the operation that has just begun or ended
  Time now_{};
  Time proxy_free_at_{};
  bool is_done_ = false;
};

}  // namespace weft
