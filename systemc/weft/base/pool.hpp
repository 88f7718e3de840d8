#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace weft {

/// Items known by small numbers, which are reused. It grows a block at a time, so no item moves.
template <class Item>
class Pool {
 public:
  /// The item keeps whatever its last user left in it.
  std::uint32_t take() {
    if (free_.empty()) return add();
    const std::uint32_t index = free_.back();
    free_.pop_back();
    return index;
  }
  void give_back(std::uint32_t index) { free_.push_back(index); }

  Item& operator[](std::uint32_t index) { return (*blocks_[index / kBlock])[index % kBlock]; }
  const Item& operator[](std::uint32_t index) const {
    return (*blocks_[index / kBlock])[index % kBlock];
  }
  /// One more than the highest number that has been taken.
  std::uint32_t capacity() const { return capacity_; }

 private:
  static constexpr std::uint32_t kBlock = 8;
  using Block = std::array<Item, kBlock>;

  [[gnu::cold, gnu::noinline]] std::uint32_t add() {
    if (capacity_ % kBlock == 0) blocks_.push_back(std::make_unique<Block>());
    return capacity_++;
  }

  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<std::uint32_t> free_;
  std::uint32_t capacity_ = 0;
};

}  // namespace weft
