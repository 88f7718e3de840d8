#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace weft {

/// Items known by small numbers, which are reused. `take` may move the items.
template <class Item>
class Pool {
 public:
  /// The item keeps whatever its last user left in it.
  std::uint32_t take() {
    if (free_.empty()) return append({});
    const std::uint32_t index = free_.back();
    free_.pop_back();
    return index;
  }
  bool is_full() const { return free_.empty(); }
  /// Takes a new place. `item` may be a copy of one that this moves.
  [[gnu::cold, gnu::noinline]] std::uint32_t append(Item item) {
    items_.push_back(std::move(item));
    return capacity() - 1;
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
