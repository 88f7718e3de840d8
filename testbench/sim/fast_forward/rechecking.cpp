// When a skipped stream must go back to packets, to be measured again.

#include <algorithm>
#include <cmath>

#include "fast_forward/fast_forward.hpp"

namespace weft {
namespace {

/// For up to this part of a message's time, a stream is skipped in a situation that it does not
/// know. The end of one transfer often overlaps the start of the next, too briefly to be measured.
constexpr int kUnknownPart = 128;
/// A situation can be learned if it lasts so many times as long as its queues take to fill.
constexpr int kFillsToLearn = 2;
/// Of the time that a stream spends in a situation that it does not know, if nothing blocks it.
/// That covers any rate above half of its share.
constexpr double kAssumedError = 1;
constexpr double kPsInANs = 1000;

}  // namespace

/// A benchmark reports each of its iterations, so what it has run before pays for no error in them.
void FastForward::make_budgets() {
  for (int number = 0; const Job& job : plan_.traffic.workload.jobs) {
    if (std::ranges::any_of(job.activities, &Activity::is_computation))
      budgets_.try_emplace(number, settling_);
    ++number;
  }
}

ErrorBudget* FastForward::budget_of(int number) {
  const auto found = budgets_.find(plans_[number].job);
  return found == budgets_.end() ? nullptr : &found->second;
}

Slack* FastForward::slack_of(int number) {
  const StreamPlan& planned = plans_[number];
  if (planned.group_with_slack == StreamPlan::kNoGroup) return nullptr;
  return &slacks_.try_emplace({planned.job, planned.group_with_slack}, settling_).first->second;
}

void FastForward::skip_at_share(int number) {
  if (expire(number)) return;
  Stream& stream = streams_[number];
  const Time recheck_at = stream.recheck_at;
  if (is_explained(stream)) {
    stream.last_known_efficiency = efficiency_of(stream);
    stream.unknown_for += now_ - std::min(std::exchange(stream.unknown_from, kNever), now_);
    stream.recheck_at = kNever;
  } else if (stream.unknown_from == kNever) {
    const Time message{
        std::llround(static_cast<double>(stream.message) / shares_.lone_rate(number))};
    stream.unknown_from = now_;
    stream.recheck_at =
        now_ + std::min(message / kUnknownPart, plan_.round_trip) - stream.unknown_for;
  }
  if (stream.last_known_efficiency == 0) return end_skip(number);
  if (stream.recheck_at <= now_ && !try_to_put_off_recheck(number)) return end_skip(number);
  if (stream.recheck_at != recheck_at) stream.due = kNever;
  set_rate(number, shares_.rate(number) * stream.last_known_efficiency);
}

void FastForward::recheck(int number) {
  Stream& stream = streams_[number];
  if (stream.has_steady_rate) return end_skip(number);
  if (!try_to_put_off_recheck(number)) return end_skip(number);
  stream.due = kNever;
  set_rate(number, stream.share);
}

/// True if the stream can go on at its share for another step, in a situation that it does not
/// know.
bool FastForward::try_to_put_off_recheck(int number) {
  Stream& stream = streams_[number];
  if (!plans_[number].follows_its_share || !stream.known.has_any_with(stream.situation.limits))
    return false;
  if (!try_to_pay_for_a_step(number)) return false;
  stream.recheck_at = now_ + settling_;
  return true;
}

bool FastForward::try_to_use_slack(int number, double error) {
  Slack* slack = slack_of(number);
  // With rivals, its error would be theirs too.
  if (slack == nullptr || streams_[number].situation.rivals != 0) return false;
  // Each lap may end with an error that no pause absorbs.
  const int job = plans_[number].job;
  return slack->spend(error, now_,
                      budgets_.at(job).limit_ns(now_) / plan_.traffic.workload.jobs[job].laps);
}

bool FastForward::try_to_pay_for_a_step(int number) {
  const Stream& stream = streams_[number];
  ErrorBudget* budget = budget_of(number);
  if (budget == nullptr) return false;
  // At worst it goes at the pace of the stream that blocks it.
  const double blocking = shares_.blocking(number);
  const double error = std::max(blocking - 1, kAssumedError);

  if (try_to_use_slack(number, error)) return true;

  // The budget is for situations that end before their queues fill, of which packets teach nothing.
  const double backlog =
      static_cast<double>(stream.posted - stream.carried - stream.message) + stream.left;
  const double longest_left_ns = backlog * blocking / shares_.rate(number) / kPsInANs;
  const Time to_learn = kFillsToLearn * (settling_ + refilling_);
  if (now_ - stream.unknown_from >= to_learn || longest_left_ns > in_ns(to_learn)) return false;
  return budget->spend(error, now_);
}

/// True if its efficiency is to be measured again, which ends its skip.
bool FastForward::expire(int number) {
  Stream& stream = streams_[number];
  if (is_shortfall_negligible(number) || !stream.known.expire(stream.situation, stream.carried))
    return false;
  meters_[stream.meter].efficiency.forget(now_);
  end_skip(number);
  return true;
}

/// Whether its job would end at the same time if all that it has carried had had its full share.
bool FastForward::is_shortfall_negligible(int number) {
  const Stream& stream = streams_[number];
  const ErrorBudget* budget = budget_of(number);
  if (budget == nullptr || !is_explained(stream)) return false;
  const double at_share_ns = static_cast<double>(stream.carried) / shares_.rate(number) / kPsInANs;
  return budget->is_negligible(at_share_ns * (1 / efficiency_of(stream) - 1), now_);
}

/// A skipped stream slows down at once, where its packets would first have filled a queue.
void FastForward::enter_overload(int number) {
  Stream& stream = streams_[number];
  if (try_to_use_slack(number, in_ns(stream.longest_wait) / in_ns(settling_))) return;
  stream.missed_queues += stream.longest_wait;
  keep_queues(number);
  if (stream.needs_packets_until > now_) end_skip(number);
}

/// Skipped streams have no queues. Once a job's stream has missed some, it and its neighbours stay
/// as packets, even while it pauses, until the job can afford to miss as much again.
void FastForward::keep_queues(int number) {
  Stream& stream = streams_[number];
  const StreamPlan& planned = plans_[number];
  if (planned.job == StreamPlan::kNoJob) return;
  const int times = static_cast<int>(2 / ErrorBudget::kMostError);
  stream.needs_packets_until =
      std::max(stream.needs_packets_until,
               planned.start + times * std::min<Time>(stream.missed_queues, kLastTime / times));
}

}  // namespace weft
