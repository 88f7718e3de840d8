#include "execution/rank.hpp"

#include <fmt/format.h>

#include "execution/step_timer.hpp"

namespace weft {

Rank::Rank(const Job& job, const Topology& topology, int job_number, int rank,
           JobProgress& progress, Machine& machine)
    : job_(job),
      topology_(topology),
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

void Rank::wake(const Token& token, Time now) {
  now_ = now;
  go_on(token, &CollectiveRun::wake);
}

void Rank::sent(const Token& token, Time now) {
  now_ = now;
  go_on(token, &CollectiveRun::sent);
}

void Rank::arrived(const QueuePair::Key& queue, std::uint32_t tag, Time now) {
  now_ = now;
  if (const auto token = mailbox_.deliver({queue.group, queue.channel, queue.from, tag}))
    go_on(*token, &CollectiveRun::arrived);
}

void Rank::go_on(const Token& token, void (CollectiveRun::*tell)(const Token&, Time)) {
  CollectiveRun* collective = live_.at(token.id).collective.get();
  if (collective != nullptr) (collective->*tell)(token, now_);
  if (collective == nullptr || collective->is_over()) over_.push_back(token.id);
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
  if (operation.opens != kNoLap) {
    Time& start = progress_.laps[operation.opens].start;
    if (start == kNever && operation.kind == Action::collective) machine_.begin_size(job_number_);
    start = std::min(start, now_);
  }
  if (operation.kind != Action::join) exposure_.begin(operation.activity, live.blame, now_);
  blame_ = live.blame;
  for (const OperationId later : live.with) release(later);

  switch (operation.kind) {
    case Action::compute:
      return wake_at({id}, std::min(now_ + operation.duration, kNever - Time{1}));
    case Action::send:
      return begin_send(id, operation);
    case Action::receive:
      if (mailbox_.post({QueuePair::kSends, 0, operation.peer, operation.tag}, {id}))
        over_.push_back(id);
      return;
    case Action::collective:
      if (job_.schedules[operation.call].uses_switches()) {
        std::deque<OperationId>& queue = in_switches_[job_.calls[operation.call].group];
        queue.push_back(id);
        if (queue.size() > 1) return;
      }
      return begin_collective(id);
    case Action::join:
      return over_.push_back(id);
  }
}

void Rank::begin_collective(OperationId id) {
  Live& live = live_.at(id);
  live.collective = std::make_unique<CollectiveRun>(job_, job_number_, rank_, id, live.operation,
                                                    static_cast<Surroundings&>(*this));
  live.collective->start(now_);
  if (live.collective->is_over()) over_.push_back(id);
}

void Rank::begin_send(OperationId id, const Operation& operation) {
  const auto tag = static_cast<std::uint32_t>(operation.tag);
  if (operation.peer == rank_) {
    over_.push_back(id);
    if (const auto receive = mailbox_.deliver({QueuePair::kSends, 0, rank_, tag}))
      over_.push_back(receive->id);
    return;
  }
  Message message{
      {job_number_, QueuePair::kSends, 0, rank_, operation.peer}, operation.bytes, tag, {id}};
  if (!job_.software) return send(message, operation.bytes, now_);
  const KernelPlan kernel =
      plan_send(*job_.software, job_.links_of_streams.at({rank_, operation.peer}), operation.bytes,
                job_.scale);
  message.bytes = kernel.on_the_wire(operation.bytes);
  const StepTimer step(kernel, now_ + kernel.launch, operation.bytes, 0);
  send(message, operation.bytes, time_to_send(step, operation.peer, operation.bytes));
}

void Rank::send(const Message& message, std::int64_t data_bytes, Time at) {
  progress_.totals[live_.at(message.token.id).operation.activity].bytes += data_bytes;
  machine_.send(message, at);
}

bool Rank::receive(int group, int from, const Token& token) {
  return mailbox_.post({group, token.channel, from, token.slice}, token);
}

Time Rank::time_to_send(const StepTimer& step, int peer, std::int64_t bytes) {
  return writes_to(peer) ? step.local_send() : step.send_by_proxy(bytes, proxy_free_at_);
}

bool Rank::writes_to(int peer) const {
  return job_.software &&
         is_peer_to_peer(*job_.software, topology_, job_.hosts[rank_], job_.hosts[peer]);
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
  if (operation.kind == Action::collective && job_.schedules[operation.call].uses_switches()) {
    std::deque<OperationId>& queue = in_switches_[job_.calls[operation.call].group];
    queue.pop_front();
    if (!queue.empty()) begin_collective(queue.front());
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
