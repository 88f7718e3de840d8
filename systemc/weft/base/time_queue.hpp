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
    std::uint32_t place = entries_.size();
    entries_.extend();
    for (; place > 0 && entries_[place - 1].at > at; --place) entries_[place] = entries_[place - 1];
    entries_[place] = {at, item};
    next_ = std::min(next_, at);
  }

  Item pop() {
    const Item item = entries_.front().item;
    entries_.pop();
    next_ = entries_.empty() ? kNever : entries_.front().at;
    return item;
  }

 private:
  struct Entry {
    Time at;
    Item item;
  };

  Time next_ = kNever;
  Ring<Entry> entries_;
};

}  // namespace weft
