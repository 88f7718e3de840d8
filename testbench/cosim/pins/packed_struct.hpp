#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "weft/protocol/layout.hpp"

namespace weft {

/// The bits of a struct of the shared layout, in whole words. Its functions are flattened, so that
/// each field's place is a constant and costs a shift and a mask.
template <class Struct>
class PackedStruct {
 public:
  PackedStruct() = default;
  explicit PackedStruct(std::span<const std::byte> bytes) {
    std::memcpy(words_.data(), bytes.data(), kBytes);
  }

  [[gnu::flatten]] Struct unpack() const {
    Struct value{};
    Layout<Struct>::visit([&](const char* /*name*/, int first, int width, auto member) {
      value.*member = static_cast<std::remove_cvref_t<decltype(value.*member)>>(get(first, width));
    });
    return value;
  }

  /// Sets the fields, and leaves the reserved bits.
  [[gnu::flatten]] void pack(const Struct& value, std::span<std::byte> into) {
    Layout<Struct>::visit([&](const char* /*name*/, int first, int width, auto member) {
      set(first, width, static_cast<Word>(value.*member));
    });
    std::memcpy(into.data(), words_.data(), kBytes);
  }

 private:
  using Word = std::uint64_t;
  static constexpr std::size_t kBytes = (Layout<Struct>::kBits + 7) / 8;

  static constexpr Word mask(int width) { return ~Word{0} >> (64 - width); }

  Word get(int first, int width) const {
    const int shift = first % 64;
    Word value = words_[first / 64] >> shift;
    if (shift + width > 64) value |= words_[first / 64 + 1] << (64 - shift);
    return value & mask(width);
  }

  void set(int first, int width, Word value) {
    const int shift = first % 64;
    Word& low = words_[first / 64];
    low = (low & ~(mask(width) << shift)) | (value & mask(width)) << shift;
    if (shift + width <= 64) return;
    Word& high = words_[first / 64 + 1];
    high = (high & ~(mask(width) >> (64 - shift))) | (value & mask(width)) >> (64 - shift);
  }

  std::array<Word, (kBytes + 7) / 8> words_{};
};

}  // namespace weft
