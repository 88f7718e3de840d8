#pragma once

#include <cstdint>
#include <vector>

namespace weft {

/// Items known by small numbers, which are reused. `take` may move the items.
template <class Item>
class Pool {
 public:
  /// The item keeps whatever its last user left in it.
  std::uint32_t take() {
    if (free_.empty()) {
      items_.emplace_back();
      return capacity() - 1;
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    return index;
  }
  void give_back(std::uint32_t index) { free_.push_back(index); }

  Item& operator[](std::uint32_t index) { return items_[index]; }
  const Item& operator[](std::uint32_t index) const { return items_[index]; }
  std::uint32_t capacity() const { return static_cast<std::uint32_t>(items_.size()); }

 private:
  std::vector<Item> items_;
  std::vector<std::uint32_t> free_;
};

}  // namespace weft
