#pragma once

#include <deque>
#include <map>

#include "execution/message.hpp"

namespace weft {

class StepTimer;

/// One rank's part in one collective. It takes each slice through the rounds of its channel. With a
/// library's costs, each round that sends is a *step*, for which the slice needs its channel's
/// thread blocks.
class CollectiveRun {
 public:
  /// Its rank. No call may call back.
  class Surroundings {
   public:
    virtual ~Surroundings() = default;
    /// `sent` is due once the NIC is done with it. It has `data_bytes` without its flags.
    virtual void send(const Message& message, std::int64_t data_bytes, Time at) = 0;
    /// False if the message has not come; `arrived` is then due when it does.
    virtual bool receive(int group, int from, const Token& token) = 0;
    /// `wake` is due at that time.
    virtual void wake_at(const Token& token, Time at) = 0;
    /// When a message of that step can be posted.
    virtual Time time_to_send(const StepTimer& step, int peer, std::int64_t bytes) = 0;
    virtual bool writes_to(int peer) const = 0;
  };

  /// Keeps references to the job and the surroundings.
  CollectiveRun(const Job& job, int job_number, int rank, OperationId id,
                const Operation& operation, Surroundings& surroundings);

  void start(Time now);
  void wake(const Token& token, Time now);
  void arrived(const Token& token, Time now);
  void sent(const Token& token, Time now);
  bool is_over() const { return parts_left_ == 0; }

 private:
  /// In place of a slice, in the token of an alarm.
  static constexpr int kLaunched = -1;
  static constexpr int kCopied = -2;
  static constexpr int kLastStepOver = -3;

  /// Where a slice is in its channel's stages.
  struct Slice {
    std::size_t stage = 0;
    int round = 0;
    int receives = 0;           // that it waits for
    std::int64_t received = 0;  // these three since its last step, in bytes
    std::int64_t reduced = 0;
    std::int64_t by_nic = 0;
  };
  /// The thread blocks of a channel, or those for one direction of its tree.
  struct Blocks {
    int busy_with = 0;  // a copy, and stores that have not left
    std::deque<Token> waiting;
  };

  void begin_slices(Time now);
  void advance(Token token, Time now);
  bool run_rounds(const Token& token, Slice& slice, bool has_blocks, Time now);
  void receive_round(const Token& token, Slice& slice, bool adds);
  void send_round(const Token& token, Slice& slice, Time now);
  void take_last_step(const Token& token, const Slice& slice, Time now);
  int blocks_for(const Token& token, const Slice& slice) const;
  void release(int blocks, Time now);
  std::int64_t bytes_of(const Schedule::Transfer& send) const;

  const Call& call_;
  const Schedule& schedule_;
  const KernelPlan* kernel_;  // null if the software is ideal
  const std::vector<int>& ranks_;
  Surroundings& surroundings_;
  int job_number_;
  int rank_;
  int member_;
  OperationId id_;
  std::int64_t own_bytes_;
  std::int64_t parts_left_;                      // slices, sends and alarms
  std::map<std::pair<int, int>, Slice> slices_;  // by channel and number
  std::vector<Blocks> blocks_;
  Round<Schedule::Transfer> round_;
};

}  // namespace weft
