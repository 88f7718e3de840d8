#include "execution/collective_run.hpp"

#include <algorithm>

#include "execution/step_timer.hpp"

namespace weft {

CollectiveRun::CollectiveRun(const Job& job, int job_number, int rank, OperationId id,
                             const Operation& operation, Surroundings& surroundings)
    : call_(job.calls[operation.call]),
      schedule_(job.schedules[operation.call]),
      kernel_(job.kernels[operation.call] ? &*job.kernels[operation.call] : nullptr),
      ranks_(job.groups[call_.group].ranks),
      surroundings_(surroundings),
      job_number_(job_number),
      rank_(rank),
      member_(job.groups[call_.group].member_of(rank)),
      id_(id),
      own_bytes_(operation.bytes),
      parts_left_(std::int64_t{schedule_.channels()} * schedule_.slices()),
      blocks_(kernel_ != nullptr ? 2 * schedule_.channels() : 0) {}

void CollectiveRun::start(Time now) {
  kernel_ != nullptr ? surroundings_.wake_at({id_, kLaunched}, now + kernel_->launch)
                     : begin_slices(now);
}

void CollectiveRun::begin_slices(Time now) {
  for (int slice = 0; slice < std::min(schedule_.slices(), schedule_.slices_at_once()); ++slice) {
    for (int channel = 0; channel < schedule_.channels(); ++channel)
      advance({id_, slice, channel}, now);
  }
}

void CollectiveRun::wake(const Token& token, Time now) {
  if (token.slice == kLaunched) return begin_slices(now);
  --parts_left_;
  if (token.slice == kCopied) release(token.blocks, now);
}

void CollectiveRun::arrived(const Token& token, Time now) {
  if (--slices_.at({token.channel, token.slice}).receives == 0) advance(token, now);
}

void CollectiveRun::sent(const Token& token, Time now) {
  --parts_left_;
  if (token.blocks >= 0) release(token.blocks, now);
}

void CollectiveRun::release(int number, Time now) {
  Blocks& blocks = blocks_[number];
  if (--blocks.busy_with > 0 || blocks.waiting.empty()) return;
  const Token token = blocks.waiting.front();
  blocks.waiting.pop_front();
  advance(token, now);
}

/// Takes a slice as far as it can go. When it is through, a later one takes its place. A token that
/// names blocks has waited for them.
void CollectiveRun::advance(Token token, Time now) {
  bool has_blocks = std::exchange(token.blocks, -1) >= 0;
  for (; token.slice < schedule_.slices(); token.slice += schedule_.slices_at_once()) {
    if (!run_rounds(token, slices_[{token.channel, token.slice}], std::exchange(has_blocks, false),
                    now))
      return;
    slices_.erase({token.channel, token.slice});
    --parts_left_;
  }
}

int CollectiveRun::blocks_for(const Token& token, const Slice& slice) const {
  const std::vector<Schedule::Stage>& stages = schedule_.stages(token.channel);
  if (schedule_.uses_switches()) return 2 * token.channel + (slice.stage == 0 ? 0 : 1);
  const bool goes_down =
      kernel_->splits_blocks && stages[std::min(slice.stage, stages.size() - 1)].is_reversed;
  return 2 * token.channel + (goes_down ? 1 : 0);
}

/// False if it has to wait for a message, or for its blocks.
bool CollectiveRun::run_rounds(const Token& token, Slice& slice, bool has_blocks, Time now) {
  const auto waits_for_blocks = [&] {
    if (kernel_ == nullptr || std::exchange(has_blocks, false)) return false;
    const int number = blocks_for(token, slice);
    if (blocks_[number].busy_with == 0) return false;
    blocks_[number].waiting.push_back({id_, token.slice, token.channel, number});
    return true;
  };
  const std::vector<Schedule::Stage>& stages = schedule_.stages(token.channel);
  while (slice.receives == 0 && slice.stage < stages.size()) {
    const Schedule::Stage& stage = stages[slice.stage];
    schedule_.fill(member_, token.channel, token.slice, stage, slice.round, round_);
    if (!round_.sends.empty()) {
      if (waits_for_blocks()) return false;
      send_round(token, slice, now);
    }
    receive_round(token, slice, reduces(call_.task.kind) && !stage.is_reversed);
    slice.round = (slice.round + 1) % stage.rounds;
    slice.stage += slice.round == 0 ? 1 : 0;
  }
  if (slice.receives != 0) return false;
  if (kernel_ == nullptr || slice.received == 0 || schedule_.uses_switches()) return true;
  if (waits_for_blocks()) return false;
  take_last_step(token, slice, now);
  return true;
}

void CollectiveRun::receive_round(const Token& token, Slice& slice, bool adds) {
  for (const Schedule::Transfer& each : round_.receives) {
    if (!surroundings_.receive(call_.group, ranks_[each.peer], token)) ++slice.receives;
    slice.received += each.bytes;
    slice.by_nic += surroundings_.writes_to(ranks_[each.peer]) ? 0 : each.bytes;
    slice.reduced += adds ? each.bytes : 0;
  }
}

void CollectiveRun::send_round(const Token& token, Slice& slice, Time now) {
  std::optional<StepTimer> step;
  const int blocks = kernel_ != nullptr ? blocks_for(token, slice) : -1;
  if (kernel_ != nullptr) {
    std::int64_t copied = 0;
    for (const Schedule::Transfer& each : round_.sends) copied += bytes_of(each);
    // A tree's node reads its data once for all its children.
    if (schedule_.effect() == Schedule::Effect::reduce) copied /= std::ssize(round_.sends);
    // The stages after a sum in the switches keep pace with it.
    if (schedule_.uses_switches() && slice.stage != 0) copied = 0;
    step.emplace(*kernel_, now, copied, std::exchange(slice.reduced, 0),
                 std::exchange(slice.by_nic, 0));
    slice.received = 0;
    ++blocks_[blocks].busy_with;
    ++parts_left_;
    surroundings_.wake_at({id_, kCopied, 0, blocks}, step->free_at());
  }
  for (const Schedule::Transfer& each : round_.sends) {
    const int peer = ranks_[each.peer];
    const std::int64_t bytes = bytes_of(each);
    const int axis =
        each.via == Via::unicast ? 0 : schedule_.stages(token.channel)[slice.stage].axis;
    Message message{
        {job_number_, call_.group, token.channel, rank_, peer, each.rail, each.via, axis},
        bytes,
        static_cast<std::uint32_t>(token.slice),
        token};
    ++parts_left_;
    if (!step) {
      surroundings_.send(message, bytes, now);
      continue;
    }
    message.bytes = kernel_->on_the_wire(bytes, each.via != Via::unicast && axis == 0);
    // A fence waits for the stores before it.
    if (kernel_->protocol == Protocol::simple && !schedule_.uses_switches() &&
        surroundings_.writes_to(peer)) {
      message.token.blocks = blocks;
      ++blocks_[blocks].busy_with;
    }
    surroundings_.send(message, bytes, surroundings_.time_to_send(*step, peer, bytes));
  }
}

/// It puts what has come last in its place.
void CollectiveRun::take_last_step(const Token& token, const Slice& slice, Time now) {
  const StepTimer step(*kernel_, now, std::min(slice.received, kernel_->last_bytes), slice.reduced,
                       slice.by_nic);
  const int blocks = blocks_for(token, slice);
  ++blocks_[blocks].busy_with;
  parts_left_ += 2;
  surroundings_.wake_at({id_, kCopied, 0, blocks}, step.free_at());
  surroundings_.wake_at({id_, kLastStepOver}, step.end());
}

std::int64_t CollectiveRun::bytes_of(const Schedule::Transfer& send) const {
  std::int64_t bytes = send.bytes;
  // In an all-to-all whose size differs by rank, the operation has this rank's, and the schedule
  // the largest.
  if (own_bytes_ != 0)
    bytes = static_cast<std::int64_t>(Wide(bytes) * own_bytes_ / call_.task.bytes);
  if (call_.sized != Call::Sized::evenly) {
    bytes = std::llround(static_cast<double>(bytes) *
                         call_.loads[call_.sized == Call::Sized::by_sender ? member_ : send.peer]);
  }
  return std::max<std::int64_t>(bytes, 1);
}

}  // namespace weft
