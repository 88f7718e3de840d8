#include "execution/rank.hpp"

#include <fmt/format.h>

namespace weft {
namespace {

/// In an all-to-all whose size differs by rank, the operation has this rank's, and the schedule the
/// largest.
std::int64_t own_part(std::int64_t bytes, const Operation& collective, const Job& job) {
  if (collective.bytes == 0) return bytes;
  return std::max<std::int64_t>(static_cast<std::int64_t>(Wide(bytes) * collective.bytes /
                                                          job.calls[collective.call].task.bytes),
                                1);
}

}  // namespace

Rank::Rank(const Job& job, int job_number, int rank, JobProgress& progress, Machine& machine)
    : job_(job),
      job_number_(job_number),
      rank_(rank),
      progress_(progress),
      machine_(machine),
      exposure_(job, progress, rank),
      mailbox_(job.has_wildcards) {}

void Rank::start(Time now) {
  now_ = now;
  program_ = job_.program(rank_);
  program_->unfold(*this, kNoOperation);
  settle();
}

void Rank::computed(OperationId id, Time now) {
  now_ = now;
  over_.push_back(id);
  settle();
}

void Rank::sent(const Token& token, Time now) {
  now_ = now;
  finish_part(token.id, live_.at(token.id));
  settle();
}

void Rank::arrived(const QueuePair::Key& queue, std::uint32_t tag, Time now) {
  now_ = now;
  const std::optional<Token> token =
      mailbox_.deliver({queue.group, queue.channel, queue.from, tag});
  if (!token) return;
  Live& live = live_.at(token->id);
  if (queue.group == QueuePair::kSends) {
    over_.push_back(token->id);
  } else if (--live.slices.at({token->channel, token->slice}).receives == 0) {
    advance(*token, live);
  }
  settle();
}

OperationId Rank::add(const Operation& operation, std::span<const OperationId> after,
                      std::span<const OperationId> with) {
  const OperationId id = added_++;
  Live& live = live_[id];
  live.operation = operation;
  live.waits_for = 1;
  for (const OperationId earlier : after) {
    const auto found = live_.find(earlier);
    if (found == live_.end()) continue;
    found->second.after.push_back(id);
    ++live.waits_for;
  }
  for (const OperationId earlier : with) {
    const auto found = live_.find(earlier);
    if (found == live_.end() || found->second.began != kNever) continue;
    found->second.with.push_back(id);
    ++live.waits_for;
  }
  release(id);
  return id;
}

void Rank::release(OperationId id) {
  Live& live = live_.at(id);
  if (--live.waits_for > 0) return;
  live.ready = now_;
  live.blame = blame_;
  ready_.push_back(id);
}

/// Queues, and not calls, lead from each operation to the next, so a long chain needs no stack.
void Rank::settle() {
  const auto take = [](std::deque<OperationId>& queue) {
    const OperationId id = queue.front();
    queue.pop_front();
    return id;
  };
  while (!ready_.empty() || !over_.empty())
    ready_.empty() ? end(take(over_)) : make_ready(take(ready_));
  if (!live_.empty() || !program_ || std::exchange(is_done_, true)) return;
  exposure_.finish(blame_);
  ++progress_.ranks_done;
}

void Rank::make_ready(OperationId id) {
  const Operation& operation = live_.at(id).operation;
  if (operation.kind == Action::compute) {
    std::deque<OperationId>& queue = units_[operation.unit].computations;
    queue.push_back(id);
    if (queue.size() > 1) return;
  } else if (operation.awaits_unit) {
    // Of those that are ready at one time, sends go first.
    Unit& unit = units_[operation.unit];
    if (!unit.computations.empty() && live_.at(unit.computations.front()).began < now_)
      return unit.sends.push_back(id);
  }
  begin(id);
}

void Rank::begin(OperationId id) {
  Live& live = live_.at(id);
  const Operation& operation = live.operation;
  live.began = now_;
  if (operation.opens != kNoLap)
    progress_.laps[operation.opens].start = std::min(progress_.laps[operation.opens].start, now_);
  if (operation.kind != Action::join) exposure_.begin(operation.activity, live.blame, now_);
  blame_ = live.blame;
  for (const OperationId later : live.with) release(later);

  switch (operation.kind) {
    case Action::compute:
      return machine_.compute(*this, id, std::min(now_ + operation.duration, kNever - Time{1}));
    case Action::send:
      live.parts_left = 1;
      return send(live, {{job_number_, QueuePair::kSends, 0, rank_, operation.peer},
                         operation.bytes,
                         static_cast<std::uint32_t>(operation.tag),
                         {id}});
    case Action::receive:
      if (mailbox_.post({QueuePair::kSends, 0, operation.peer, operation.tag}, {id}))
        over_.push_back(id);
      return;
    case Action::collective:
      return begin_collective(id, live);
    case Action::join:
      return over_.push_back(id);
  }
}

void Rank::send(const Live& live, const Message& message) {
  if (message.queue.to != rank_) {
    progress_.totals[live.operation.activity].bytes += message.bytes;
    return machine_.send(message);
  }
  over_.push_back(message.token.id);
  if (const auto receive = mailbox_.deliver({QueuePair::kSends, 0, rank_, message.tag}))
    over_.push_back(receive->id);
}

void Rank::end(OperationId id) {
  auto node = live_.extract(id);
  Live& live = node.mapped();
  const Operation& operation = live.operation;
  progress_.finish = std::max(progress_.finish, now_);
  if (operation.closes != kNoLap) {
    Lap& lap = progress_.laps[operation.closes];
    lap.finish = std::max(lap.finish, now_);
    ++lap.ends;
  }
  if (operation.kind != Action::join) {
    exposure_.end(operation.activity, live.ready, live.blame, now_);
    machine_.note(job_, operation, live.began, now_);
  }
  blame_ = live.blame;
  for (const OperationId later : live.after) release(later);
  program_->unfold(*this, id);
  if (operation.kind != Action::compute) return;
  Unit& unit = units_[operation.unit];
  unit.computations.pop_front();
  for (const OperationId send : std::exchange(unit.sends, {})) begin(send);
  if (!unit.computations.empty()) begin(unit.computations.front());
}

void Rank::begin_collective(OperationId id, Live& live) {
  const Schedule& schedule = job_.schedules[live.operation.call];
  const std::vector<int>& ranks = job_.groups[job_.calls[live.operation.call].group].ranks;
  live.member = static_cast<int>(std::ranges::lower_bound(ranks, rank_) - ranks.begin());
  live.parts_left = std::int64_t{schedule.channels()} * schedule.slices();
  for (int slice = 0; slice < std::min(schedule.slices(), schedule.slices_at_once()); ++slice) {
    for (int channel = 0; channel < schedule.channels(); ++channel)
      advance({id, slice, channel}, live);
  }
}

/// Takes a slice as far as it can go. When it is through, a later one takes its place.
void Rank::advance(Token token, Live& live) {
  const Schedule& schedule = job_.schedules[live.operation.call];
  for (; token.slice < schedule.slices(); token.slice += schedule.slices_at_once()) {
    if (!run_rounds(token, live, live.slices[{token.channel, token.slice}])) return;
    live.slices.erase({token.channel, token.slice});
    finish_part(token.id, live);
  }
}

/// False if it has to wait for a message.
bool Rank::run_rounds(const Token& token, Live& live, Slice& slice) {
  const Schedule& schedule = job_.schedules[live.operation.call];
  const int group = job_.calls[live.operation.call].group;
  const std::vector<int>& ranks = job_.groups[group].ranks;
  const std::vector<Schedule::Stage>& stages = schedule.stages(token.channel);
  Round<Schedule::Transfer> round;
  while (slice.receives == 0 && slice.stage < stages.size()) {
    const Schedule::Stage& stage = stages[slice.stage];
    schedule.fill(live.member, token.channel, token.slice, stage, slice.round, round);
    if (++slice.round == stage.rounds) slice = {slice.stage + 1};
    live.parts_left += std::ssize(round.sends);
    for (const Schedule::Transfer& each : round.sends) {
      send(live, {{job_number_, group, token.channel, rank_, ranks[each.peer]},
                  own_part(each.bytes, live.operation, job_),
                  static_cast<std::uint32_t>(token.slice),
                  token});
    }
    for (const Schedule::Transfer& each : round.receives) {
      if (!mailbox_.post({group, token.channel, ranks[each.peer], token.slice}, token))
        ++slice.receives;
    }
  }
  return slice.receives == 0;
}

void Rank::finish_part(OperationId id, Live& live) {
  if (--live.parts_left == 0) over_.push_back(id);
}

void Rank::leave_word() {
  if (is_done_) return;
  std::string& word = progress_.waits[rank_] = "has not begun";
  OperationId oldest = added_;
  for (const auto& [id, live] : live_) {
    if (live.began != kNever) oldest = std::min(oldest, id);
  }
  if (oldest == added_) return;
  const Operation& operation = live_.at(oldest).operation;
  if (job_.describe) {
    word = "is in " + job_.describe(rank_, oldest);
  } else if (operation.kind == Action::collective) {
    word = "is in its " + name_of(job_.calls[operation.call].task.kind);
  } else if (operation.kind == Action::compute) {
    word = "is computing";
  } else {
    word = fmt::format("{} rank {}", operation.kind == Action::send ? "is sending to" : "waits for",
                       operation.peer);
  }
}

}  // namespace weft
