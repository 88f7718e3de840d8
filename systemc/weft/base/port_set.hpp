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

/// Without `-mpopcnt`, GCC makes a call of std::has_single_bit.
constexpr bool is_one_bit(std::uint64_t bits) { return (bits ^ (bits - 1)) > bits - 1; }

constexpr int nth(std::uint64_t bits, int rank) {
  for (; rank > 0; --rank) bits &= bits - 1;
  return std::countr_zero(bits);
}

template <class Visit>
constexpr void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// A set of a device's ports, in `Words` words. Unlike std::bitset it can find its members quickly.
template <int Words>
class BasicPortSet {
 public:
  static constexpr int kCapacity = 64 * Words;

  BasicPortSet() = default;
  /// The members of a larger set that this one has room for.
  template <int MoreWords>
  explicit BasicPortSet(const BasicPortSet<MoreWords>& other) {
    for (int at = 0; at < Words; ++at) words_[at] = other.words_[at];
  }

  static BasicPortSet of(int port) {
    BasicPortSet set;
    set.add(port);
    return set;
  }

  bool has(int port) const { return (words_[word(port)] & bit(port)) != 0; }
  void add(int port) { words_[word(port)] |= bit(port); }
  void remove(int port) { words_[word(port)] &= ~bit(port); }
  void set(int port, bool member) {
    remove(port);
    words_[word(port)] |= member ? bit(port) : 0;
  }
  void clear() { words_ = {}; }

  void operator|=(const BasicPortSet& other) {
    for (int at = 0; at < Words; ++at) words_[at] |= other.words_[at];
  }
  void operator&=(const BasicPortSet& other) {
    for (int at = 0; at < Words; ++at) words_[at] &= other.words_[at];
  }
  void operator-=(const BasicPortSet& other) {
    for (int at = 0; at < Words; ++at) words_[at] &= ~other.words_[at];
  }

  bool operator==(const BasicPortSet&) const = default;
  friend BasicPortSet operator&(BasicPortSet left, const BasicPortSet& right) {
    left &= right;
    return left;
  }
  friend BasicPortSet operator-(BasicPortSet left, const BasicPortSet& right) {
    left -= right;
    return left;
  }

  bool empty() const {
    std::uint64_t any = 0;
    for (const std::uint64_t bits : words_) any |= bits;
    return any == 0;
  }
  int count() const {
    int total = 0;
    for (const std::uint64_t bits : words_) total += std::popcount(bits);
    return total;
  }

  /// Its member, or -1 unless it has just one.
  int only() const {
    int member = -1;
    for (int at = 0; at < Words; ++at) {
      if (words_[at] == 0) continue;
      if (member >= 0 || !is_one_bit(words_[at])) return -1;
      member = at * 64 + std::countr_zero(words_[at]);
    }
    return member;
  }

  /// The set is not empty.
  int first_from(int start) const {
    if constexpr (Words == 1) return weft::first_from(words_[0], start);
    for (int at = start / 64; at < Words; ++at) {
      const std::uint64_t bits = at == start / 64 ? words_[at] & ~(bit(start) - 1) : words_[at];
      if (bits != 0) return at * 64 + std::countr_zero(bits);
    }
    return nth(0);
  }
  int nth(int rank) const {
    int at = 0;
    for (; at + 1 < Words && rank >= std::popcount(words_[at]); ++at) {
      rank -= std::popcount(words_[at]);
    }
    return at * 64 + weft::nth(words_[at], rank);
  }

  /// In rising order. `visit` may remove the port that it is given.
  template <class Visit>
  void for_each(Visit visit) const {
    for (int at = 0; at < Words; ++at) {
      for_each_bit(words_[at], [&](int index) { visit(at * 64 + index); });
    }
  }

 private:
  template <int>
  friend class BasicPortSet;

  static int word(int port) { return Words == 1 ? 0 : port >> 6; }
  static std::uint64_t bit(int port) { return std::uint64_t{1} << (port & 63); }

  std::array<std::uint64_t, Words> words_{};
};

// Most switches have 64 ports or fewer, and run much faster on sets of one word.
using SmallPortSet = BasicPortSet<1>;
using PortSet = BasicPortSet<kMaxPorts / 64>;

}  // namespace weft
