#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace weft {

/// A FIFO that grows to its peak size and then never allocates, as std::deque does all the time.
template <class Item>
class Ring {
 public:
  bool empty() const { return begin_ == end_; }
  std::uint32_t size() const { return end_ - begin_; }
  Item& front() { return items_[begin_ & mask_]; }
  const Item& front() const { return items_[begin_ & mask_]; }
  Item& operator[](std::uint32_t index) { return items_[(begin_ + index) & mask_]; }
  const Item& operator[](std::uint32_t index) const { return items_[(begin_ + index) & mask_]; }

  void pop() { ++begin_; }
  void push(const Item& item) { extend() = item; }
  /// A new last item, for the caller to fill in place.
  Item& extend() {
    if (size() == mask_ + 1) grow();
    return items_[end_++ & mask_];
  }

 private:
  [[gnu::cold, gnu::noinline]] void grow() {
    std::vector<Item> larger(empty() ? 4 : 2 * items_.size());
    for (std::uint32_t index = 0; index < size(); ++index) larger[index] = (*this)[index];
    end_ = size();
    begin_ = 0;
    items_ = std::move(larger);
    mask_ = static_cast<std::uint32_t>(items_.size()) - 1;
  }

  std::vector<Item> items_;
  std::uint32_t mask_ = ~0U;  // capacity - 1
  std::uint32_t begin_ = 0;
  std::uint32_t end_ = 0;
};

}  // namespace weft
