#include "platform/pager.hpp"

#include <ranges>

#include "topology/topology.hpp"
#include "weft/kernel/alarms.hpp"

namespace weft {

Pager::Pager(const UnifiedRun& run, HostProgress::Paging& progress, Copy copy)
    : run_(run),
      policy_(PagePolicies::get(run.policy)),
      progress_(progress),
      copy_(std::move(copy)),
      pages_(run.pages),
      free_frames_(span_of(0, run.frames)) {}

void Pager::use(int number, bool writes, std::function<void(int frame)> ready) {
  Page& page = pages_[number];
  ++page.users;
  page.is_changed |= writes;
  if (std::exchange(page.is_foreseen, false)) foresee(number);
  if (page.state == State::here) {
    by_use_.splice(by_use_.end(), by_use_, page.place);
    return ready(page.frame);
  }
  page.waiting.push_back(std::move(ready));
  if (std::exchange(page.state, State::coming) == State::coming) return;
  ++progress_.faults;
  faults_.push_back(number);
  // Those of this same instant join the batch.
  if (!std::exchange(is_handling_, true)) call_soon([this] { handle_faults(); });
}

void Pager::release(int page) {
  if (--pages_[page].users == 0) bring_wanted();
}

void Pager::handle_faults() {
  is_handling_ = !faults_.empty();
  if (!is_handling_) return;
  ++progress_.fault_batches;
  call_after(run_.fault, [this, batch = std::exchange(faults_, {})] {
    wanted_.insert(wanted_.begin(), batch.begin(), batch.end());
    bring_wanted();
    for (const int page : batch) foresee(page);
    handle_faults();
  });
}

void Pager::foresee(int from) {
  if (policy_.foresee == nullptr) return;
  for (const int number : policy_.foresee(run_, from)) {
    Page& page = pages_[number];
    if (page.state != State::away) continue;
    page.state = State::coming;
    page.is_foreseen = true;
    wanted_.push_back(number);
  }
  bring_wanted();
}

void Pager::bring_wanted() {
  while (!wanted_.empty() && !pages_[wanted_.front()].is_leaving) {
    if (free_frames_.empty()) {
      if (leaving_ >= std::ssize(wanted_) || !evict()) return;
      continue;
    }
    const int number = wanted_.front();
    wanted_.pop_front();
    pages_[number].frame = free_frames_.back();
    free_frames_.pop_back();
    ++arriving_;
    copy_(Way::in, number, pages_[number].frame, [this, number] { arrive(number); });
  }
}

void Pager::arrive(int number) {
  Page& page = pages_[number];
  --arriving_;
  ++progress_.pages_in;
  page.state = State::here;
  page.place = by_use_.insert(by_use_.end(), number);
  for (const auto& ready : std::exchange(page.waiting, {})) ready(page.frame);
  bring_wanted();
  call_if_settled();
}

bool Pager::evict() {
  const auto oldest =
      std::ranges::find_if(by_use_, [&](int number) { return pages_[number].users == 0; });
  if (oldest == by_use_.end()) return false;
  const int number = *oldest;
  by_use_.erase(oldest);
  ++progress_.evictions;
  Page& page = pages_[number];
  page.state = State::away;
  page.is_foreseen = false;
  page.is_changed ? write_home(number, true) : free_frames_.push_back(page.frame);
  return true;
}

void Pager::write_home(int number, bool frees_frame) {
  Page& page = pages_[number];
  page.is_changed = false;
  page.is_leaving = true;
  ++leaving_;
  copy_(Way::out, number, page.frame, [this, &page, frees_frame] {
    page.is_leaving = false;
    --leaving_;
    ++progress_.pages_out;
    if (frees_frame) free_frames_.push_back(page.frame);
    bring_wanted();
    call_if_settled();
  });
}

void Pager::bring_all(Call done) {
  for (int number = 0; number < run_.pages; ++number) {
    pages_[number].state = State::coming;
    wanted_.push_back(number);
  }
  on_settled_ = std::move(done);
  bring_wanted();
}

void Pager::flush(Call done) {
  wanted_.clear();
  for (const int number : by_use_) {
    if (pages_[number].is_changed) write_home(number, false);
  }
  on_settled_ = std::move(done);
  call_if_settled();
}

void Pager::call_if_settled() {
  if (on_settled_ && arriving_ + leaving_ == 0) std::exchange(on_settled_, nullptr)();
}

}  // namespace weft
