#include "weft/kernel/event_scheduler.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

#include "weft/base/failure.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/kernel/spawn.hpp"

namespace weft {
namespace {

std::uint64_t ticks_per_ps() {
  static const std::uint64_t ticks = sc_core::sc_time(1, sc_core::SC_PS).value();
  if (ticks == 0) throw std::invalid_argument("Weft needs a time resolution of 1 ps or finer");
  return ticks;
}

}  // namespace

Time to_time(const sc_core::sc_time& time) { return Time(time.value() / ticks_per_ps()); }

sc_core::sc_time to_sc_time(Time time) {
  return sc_core::sc_time::from_value(time.count() * ticks_per_ps());
}

void EventScheduler::Client::set_lookahead(Time lookahead) {
  lookahead_ = TimeGrid(lookahead);
  if (group_ != nullptr) group_->set_lookahead(std::min(lookahead, group_->lookahead_.step()));
}

void EventScheduler::Group::add(Client& member) {
  member.group_ = this;
  members_.push_back(&member);
}

EventScheduler::Client& EventScheduler::Group::first() const {
  return **std::ranges::min_element(members_, {}, &Client::booked_);
}

Time EventScheduler::Group::next_turn() const { return first().booked_; }

void EventScheduler::Group::take_turn() {
  Client& member = first();
  const Time until = std::max(member.booked_ + Time{1}, member.horizon_);
  member.booked_ = member.advance(until);
  member.horizon_ = until;
}

EventScheduler& EventScheduler::instance() {
  // Never destroyed: the kernel, which it refers to, has no defined end.
  static auto* const scheduler = new EventScheduler;
  return *scheduler;
}

EventScheduler::EventScheduler() {
  sc_core::sc_spawn_options options;
  options.spawn_method();
  options.dont_initialize();
  options.set_sensitivity(&due_);
  sc_core::sc_spawn([this] { run_round(); }, "weft_event_scheduler", &options);
}

bool EventScheduler::idle() const {
  return stopped_with_work_ == 0 && std::ranges::all_of(rounds_, [&](const Round& round) {
           return std::ranges::none_of(lists_[round.list], [&](const Client* client) {
             return client->booked_ == round.time;
           });
         });
}

void EventScheduler::hold_at(Time fence) {
  fence_ = fence;
  notify();
}

void EventScheduler::book(Client& client, Time time) {
  if (client.group_ != nullptr) return client.group_->wake_by(client.booked_ = time);
  if (time >= end_) {
    stopped_with_work_ += std::exchange(client.has_work_after_end_, true) ? 0 : 1;
    return;
  }
  const Time now = running_ ? now_ : kernel_time();
  const Time next = now + client.lookahead_.step();
  Time slot = time >= next && time < next + client.lookahead_.step()
                  ? next
                  : std::max(now, client.lookahead_.floor(std::max(time, now)));
  if (time >= fence_) slot = std::max(slot, fence_);
  client.booked_ = slot;

  Round& round = recent_round(slot);
  if (round.time != slot) open_round(round, slot);
  lists_[round.list].push_back(&client);
}

EventScheduler::Round& EventScheduler::recent_round(Time time) {
  // Fibonacci hashing spreads the multiples of any lookahead.
  return recent_[static_cast<std::uint64_t>(time.count()) * 0x9e3779b97f4a7c15U >>
                 (64 - kRecentBits)];
}

void EventScheduler::open_round(Round& recent, Time time) {
  recent = {time, lists_.take()};
  rounds_.push_back(recent);
  std::ranges::push_heap(rounds_, std::greater{}, &Round::time);
  if (!running_) notify();
}

void EventScheduler::run_round() {
  now_ = next_round();
  running_ = true;
  if (before_round_) before_round_(now_);
  try {
    while (next_round() == now_) {
      const std::uint32_t list = rounds_.front().list;
      std::ranges::pop_heap(rounds_, std::greater{}, &Round::time);
      rounds_.pop_back();
      if (Round& recent = recent_round(now_); recent.time == now_) recent = {};
      run(lists_[list]);
      lists_[list].clear();
      lists_.give_back(list);
    }
  } catch (const Failure& failure) {
    failed_at_ = failure.at();
    SC_REPORT_ERROR(kFailureReport, failure.what());
    return;
  }
  running_ = false;
  notify();
}

void EventScheduler::run(const std::vector<Client*>& clients) {
  for (std::size_t index = 0; index < clients.size(); ++index) {
    if (index + 2 < clients.size()) prefetch(*clients[index + 2]);
    if (index + 1 < clients.size()) clients[index + 1]->prefetch_for_turn();
    run(*clients[index]);
  }
}

void EventScheduler::run(Client& client) {
  if (client.booked_ != now_) return;  // since moved to an earlier round
  if (now_ >= end_) {                  // the stop has since been brought forward
    client.booked_ = kNever;
    return book(client, now_);
  }
  const Time until = std::min({now_ + client.lookahead_.step(), end_, fence_});
  const Time next = client.advance(until);
  client.horizon_ = until;
  client.booked_ = kNever;
  stopped_with_work_ -= std::exchange(client.has_work_after_end_, false) ? 1 : 0;
  client.wake_by(next);
}

void EventScheduler::notify() {
  if (next_round() < fence_) due_.notify(to_sc_time(next_round() - kernel_time()));
}

}  // namespace weft
