#pragma once

#include <cstdint>

#include "weft/base/ring.hpp"
#include "weft/base/time.hpp"

namespace weft {

/// Items on their way down a pipeline. They fall due in the order in which they were added.
template <class Item>
class DelayLine {
 public:
  struct Entry {
    Cycle due;
    Item item;
  };

  bool empty() const { return entries_.empty(); }
  std::uint32_t size() const { return entries_.size(); }
  const Entry& operator[](std::uint32_t index) const { return entries_[index]; }
  /// kNoCycle if there is none.
  Cycle next() const { return next_; }

  void push(Cycle due, const Item& item) {
    next_ = empty() ? due : next_;
    entries_.push({due, item});
  }
  Item pop() {
    const Item item = entries_.front().item;
    entries_.pop();
    next_ = empty() ? kNoCycle : entries_.front().due;
    return item;
  }
  /// Takes out all that are due.
  template <class Visit>
  void drain(Cycle now, Visit visit) {
    while (next() <= now) visit(pop());
  }

 private:
  Cycle next_ = kNoCycle;
  Ring<Entry> entries_;
};

/// A value as a later stage sees it: each change shows some cycles after it is made.
template <class Value>
class Lagged {
 public:
  Lagged(Value value, Cycle lag) : seen_(value), lag_(lag) {}

  void set(Cycle now, const Value& value) {
    at(now);
    changes_.push(now + lag_, value);
  }
  const Value& at(Cycle now) {
    changes_.drain(now, [&](const Value& value) { seen_ = value; });
    return seen_;
  }

 private:
  Value seen_;
  Cycle lag_;
  DelayLine<Value> changes_;
};

}  // namespace weft
