#pragma once

#include <cstdint>
#include <memory>
#include <utility>

namespace weft {

/// A FIFO that grows to its peak size and then never allocates, as std::deque does all the time.
template <class Item>
class Ring {
 public:
  Ring() = default;
  Ring(const Ring& other) {
    for (std::uint32_t index = 0; index < other.size(); ++index) push(other[index]);
  }
  Ring(Ring&& other) noexcept { swap(other); }
  Ring& operator=(const Ring& other) {
    if (this != &other) *this = Ring(other);
    return *this;
  }
  Ring& operator=(Ring&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Ring() = default;

  bool empty() const { return begin_ == end_; }
  std::uint32_t size() const { return end_ - begin_; }
  Item& front() { return items_[begin_ & mask_]; }
  const Item& front() const { return items_[begin_ & mask_]; }
  Item& operator[](std::uint32_t index) { return items_[(begin_ + index) & mask_]; }
  const Item& operator[](std::uint32_t index) const { return items_[(begin_ + index) & mask_]; }

  /// Of the items that are next popped and pushed.
  void prefetch() const {
    if (!items_) return;
    for (const std::uint32_t index : {begin_, end_}) {
      __builtin_prefetch(&items_[index & mask_]);
      __builtin_prefetch(&items_[(index + 64 / sizeof(Item)) & mask_]);
    }
    asm volatile("");
  }

  void pop() { ++begin_; }
  void push(const Item& item) { extend() = item; }
  void push(Item&& item) { extend() = std::move(item); }
  /// A new last item, for the caller to fill in place.
  Item& extend() {
    if (size() == mask_ + 1) grow();
    return items_[end_++ & mask_];
  }

 private:
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would make each ring two thirds larger
  using Items = Item[];

  void swap(Ring& other) noexcept {
    items_.swap(other.items_);
    std::swap(mask_, other.mask_);
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
  }

  [[gnu::cold, gnu::noinline]] void grow() {
    const std::uint32_t capacity = empty() ? 2 : 2 * size();
    auto larger = std::make_unique<Items>(capacity);
    for (std::uint32_t index = 0; index < size(); ++index)
      larger[index] = std::move((*this)[index]);
    end_ = size();
    begin_ = 0;
    items_ = std::move(larger);
    mask_ = capacity - 1;
  }

  std::unique_ptr<Items> items_;
  std::uint32_t mask_ = ~0U;  // capacity - 1
  std::uint32_t begin_ = 0;
  std::uint32_t end_ = 0;
};

}  // namespace weft
