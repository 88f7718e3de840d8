#pragma once

#include <cstdint>
#include <string_view>

namespace weft {

/// MurmurHash3's finaliser. Not linear, unlike a CRC, so salted switches choose independently.
constexpr std::uint32_t mix(std::uint32_t x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bU;
  x = (x ^ (x >> 13)) * 0xc2b2ae35U;
  return x ^ (x >> 16);
}

/// Marsaglia's 13-17-5 generator: three shifts in hardware.
constexpr std::uint32_t xorshift(std::uint32_t x) {
  x ^= x << 13;
  x ^= x >> 17;
  return x ^ (x << 5);
}

/// Maps the top half of a random word evenly onto 0 .. count - 1.
constexpr std::uint32_t scale(std::uint32_t random, std::uint32_t count) {
  return static_cast<std::uint32_t>((std::uint64_t{random >> 16} * count) >> 16);
}

/// A tree of seeds. Each user of randomness takes a named branch, so none disturbs another.
class Seed {
 public:
  constexpr explicit Seed(std::uint64_t value = 1) : value_(value) {}

  constexpr Seed operator/(std::uint64_t branch) const {
    // SplitMix64's output function.
    std::uint64_t x = value_ * 0x9e3779b97f4a7c15U + branch + 1;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return Seed(x ^ (x >> 31));
  }
  constexpr Seed operator/(std::string_view branch) const {
    Seed seed = *this;
    for (const char letter : branch) seed = seed / static_cast<unsigned char>(letter);
    return seed;
  }

  constexpr std::uint64_t value() const { return value_; }
  /// Never zero, on which `xorshift` would stick.
  constexpr std::uint32_t word() const {
    const auto top = static_cast<std::uint32_t>(value_ >> 32);
    return top != 0 ? top : 1;
  }

 private:
  std::uint64_t value_;
};

/// A hardware random stream, which moves only when drawn.
class Random {
 public:
  constexpr explicit Random(Seed seed) : state_(seed.word()) {}
  constexpr std::uint32_t draw() { return state_ = xorshift(state_); }

 private:
  std::uint32_t state_;
};

}  // namespace weft
