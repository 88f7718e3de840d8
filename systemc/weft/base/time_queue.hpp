#pragma once

#include <algorithm>
#include <cstdint>

#include "weft/base/ring.hpp"
#include "weft/base/time.hpp"

namespace weft {

/// Items in order of time, and those of one time in the order in which they were added. It is
/// quicker than a heap for items that come nearly in order.
template <class Item>
class TimeQueue {
 public:
  /// kNever if it is empty.
  Time next() const { return next_; }

  void push(Time at, const Item& item) {
    Entry& last = entries_.extend();
    (at >= latest_ ? last : make_room_at(at)) = {at, item};
    latest_ = std::max(latest_, at);
    next_ = std::min(next_, at);
  }

  Item pop() {
    const Item item = entries_.front().item;
    entries_.pop();
    const Time front = entries_.front().at;  // read in any case, which saves a branch
    next_ = entries_.empty() ? kNever : front;
    return item;
  }

  void prefetch() const { entries_.prefetch(); }

 private:
  struct Entry {
    Time at;
    Item item;
  };

  Entry& make_room_at(Time at) {
    std::uint32_t place = entries_.size() - 1;
    for (; place > 0 && entries_[place - 1].at > at; --place) entries_[place] = entries_[place - 1];
    return entries_[place];
  }

  Time next_ = kNever;
  Time latest_{};
  Ring<Entry> entries_;
};

}  // namespace weft
