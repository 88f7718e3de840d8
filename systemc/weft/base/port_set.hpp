#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace weft {

inline constexpr int kMaxPorts = 512;

/// The first set bit at or after `start`, wrapping: a round-robin choice. `bits` is not zero.
constexpr int first_from(std::uint64_t bits, int start) {
  const std::uint64_t later = start < 64 ? bits & (~std::uint64_t{0} << start) : 0;
  return std::countr_zero(later != 0 ? later : bits);
}

constexpr int nth(std::uint64_t bits, int rank) {
  for (; rank > 0; --rank) bits &= bits - 1;
  return std::countr_zero(bits);
}

template <class Visit>
constexpr void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// A set of a device's ports. Unlike std::bitset it costs one word's work up to 64 ports.
class PortSet {
 public:
  explicit PortSet(int ports = kMaxPorts) : size_((ports + 63) / 64) {}

  bool has(int port) const { return (words_[port >> 6] & bit(port)) != 0; }
  void add(int port) { words_[port >> 6] |= bit(port); }
  void remove(int port) { words_[port >> 6] &= ~bit(port); }
  void set(int port, bool member) { member ? add(port) : remove(port); }

  void clear() {
    each_word([&](int at) { words_[at] = 0; });
  }
  void operator|=(const PortSet& other) {
    each_word([&](int at) { words_[at] |= other.words_[at]; });
  }
  void operator&=(const PortSet& other) {
    each_word([&](int at) { words_[at] &= other.words_[at]; });
  }
  void operator-=(const PortSet& other) {
    each_word([&](int at) { words_[at] &= ~other.words_[at]; });
  }

  bool empty() const {
    std::uint64_t any = 0;
    each_word([&](int at) { any |= words_[at]; });
    return any == 0;
  }
  int count() const {
    int total = 0;
    each_word([&](int at) { total += std::popcount(words_[at]); });
    return total;
  }

  /// The set is not empty.
  int first_from(int start) const {
    if (size_ == 1) return weft::first_from(words_[0], start);
    for (int at = start >> 6; at < size_; ++at) {
      const std::uint64_t bits = at == start >> 6 ? words_[at] & ~(bit(start) - 1) : words_[at];
      if (bits != 0) return at * 64 + std::countr_zero(bits);
    }
    return nth(0);
  }
  int nth(int rank) const {
    int at = 0;
    for (; at + 1 < size_ && rank >= std::popcount(words_[at]); ++at) {
      rank -= std::popcount(words_[at]);
    }
    return at * 64 + weft::nth(words_[at], rank);
  }

  /// In rising order. `visit` may remove the port that it is given.
  template <class Visit>
  void for_each(Visit visit) const {
    int at = 0;
    do {
      for_each_bit(words_[at], [&](int index) { visit(at * 64 + index); });
    } while (++at < size_);
  }

 private:
  static std::uint64_t bit(int port) { return std::uint64_t{1} << (port & 63); }

  template <class Visit>
  void each_word(Visit visit) const {
    visit(0);
    if (size_ > 1) [[unlikely]] {
      for (int at = 1; at < size_; ++at) visit(at);
    }
  }

  int size_;
  std::array<std::uint64_t, kMaxPorts / 64> words_{};
};

}  // namespace weft
