#define SC_INCLUDE_DYNAMIC_PROCESSES
#include "weft/kernel/agenda.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "weft/base/failure.hpp"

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

Agenda& Agenda::instance() {
  // Never destroyed: the kernel, which it refers to, has no defined end.
  static auto* const agenda = new Agenda;
  return *agenda;
}

Agenda::Agenda() {
  sc_core::sc_spawn_options options;
  options.spawn_method();
  options.dont_initialize();
  options.set_sensitivity(&due_);
  sc_core::sc_spawn([this] { run_round(); }, "weft_agenda", &options);
}

bool Agenda::idle() const {
  return stopped_with_work_ == 0 && std::ranges::all_of(rounds_, [](const Round& round) {
           return std::ranges::none_of(
               round.clients, [&](const Client* client) { return client->booked_ == round.time; });
         });
}

void Agenda::hold_at(Time fence) {
  fence_ = fence;
  notify();
}

void Agenda::book(Client& client, Time time) {
  if (time >= end_) {
    stopped_with_work_ += std::exchange(client.has_work_after_end_, true) ? 0 : 1;
    return;
  }
  const Time now = running_ ? now_ : kernel_time();
  const Time next = now + client.lookahead_;
  Time slot = time >= next && time < next + client.lookahead_
                  ? next
                  : std::max(now, time - time % client.lookahead_);
  if (time >= fence_) slot = std::max(slot, fence_);
  client.booked_ = slot;

  auto round = rounds_.end();
  while (round != rounds_.begin() && (round - 1)->time <= slot) --round;
  if (round == rounds_.end() || round->time != slot) {
    if (spare_lists_.empty()) spare_lists_.emplace_back();
    round = rounds_.insert(round, {slot, std::move(spare_lists_.back())});
    spare_lists_.pop_back();
  }
  round->clients.push_back(&client);
  if (!running_) notify();
}

void Agenda::run_round() {
  now_ = rounds_.back().time;
  std::vector<Client*> clients = std::move(rounds_.back().clients);
  rounds_.pop_back();
  running_ = true;
  try {
    for (Client* client : clients) {
      if (client->booked_ != now_) continue;  // since moved to an earlier round
      const Time until = std::min({now_ + client->lookahead_, end_, fence_});
      const Time next = client->advance(until);
      client->horizon_ = until;
      client->booked_ = kNever;
      stopped_with_work_ -= std::exchange(client->has_work_after_end_, false) ? 1 : 0;
      client->wake_by(next);
    }
  } catch (const Failure& failure) {
    SC_REPORT_ERROR(kFailureReport, failure.what());
    return;
  }
  running_ = false;
  clients.clear();
  spare_lists_.push_back(std::move(clients));
  notify();
}

void Agenda::notify() {
  if (next_round() < fence_) due_.notify(to_sc_time(next_round() - kernel_time()));
}

}  // namespace weft
