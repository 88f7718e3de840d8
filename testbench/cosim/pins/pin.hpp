#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "pins/packed_struct.hpp"

namespace weft {

static_assert(std::endian::native == std::endian::little);

/// The bits of one pin of a Verilated model, or of one element of an array of pins.
class Pin {
 public:
  Pin() = default;
  explicit Pin(std::span<std::byte> bytes) : bytes_(bytes) {}

  std::span<std::byte> bytes() const { return bytes_; }
  Pin element(std::size_t index, std::size_t count) const {
    const std::size_t size = bytes_.size() / count;
    return Pin(bytes_.subspan(index * size, size));
  }

  /// Up to 64 bits.
  std::uint64_t get(int first, int width) const {
    std::uint64_t value = 0;
    for (int done = 0; done < width;) {
      const int shift = (first + done) % 8;
      value |= (std::to_integer<std::uint64_t>(bytes_[(first + done) / 8]) >> shift) << done;
      done += 8 - shift;
    }
    return width == 64 ? value : value & ((std::uint64_t{1} << width) - 1);
  }

  void set(int first, int width, std::uint64_t value) const {
    for (int done = 0; done < width;) {
      const int shift = (first + done) % 8;
      const int count = std::min(8 - shift, width - done);
      const auto mask = static_cast<std::byte>(((1U << count) - 1) << shift);
      std::byte& byte = bytes_[(first + done) / 8];
      byte = (byte & ~mask) | (static_cast<std::byte>((value >> done) << shift) & mask);
      done += count;
    }
  }

  /// Takes `width` bits of another pin, from its bit `from` on, to its own from `first` on.
  void copy(int first, int width, Pin other, int from, bool inverted = false) const {
    if (!inverted && first % 8 == 0 && from % 8 == 0 && width % 8 == 0) {
      std::memcpy(&bytes_[first / 8], &other.bytes_[from / 8], width / 8);
      return;
    }
    for (int done = 0; done < width; done += 64) {
      const int count = std::min(64, width - done);
      set(first + done, count, other.get(from + done, count) ^ (inverted ? ~std::uint64_t{0} : 0));
    }
  }
  void clear() const { std::ranges::fill(bytes_, std::byte{}); }

  /// The whole pin: a number of up to 64 bits, or a struct of the shared layout at its low end.
  template <class Value>
  Value read() const {
    Value value{};
    if constexpr (std::is_integral_v<Value>) {
      std::memcpy(&value, bytes_.data(), std::min(sizeof value, bytes_.size()));
    } else {
      value = PackedStruct<Value>(bytes_).unpack();
    }
    return value;
  }

  template <class Value>
  void write(const Value& value) const {
    if constexpr (std::is_integral_v<Value>) {
      const auto wide = static_cast<std::uint64_t>(value);
      std::memcpy(bytes_.data(), &wide, std::min(sizeof wide, bytes_.size()));
    } else {
      PackedStruct<Value>().pack(value, bytes_);
    }
  }
  /// Writes a struct's fields, and leaves its reserved bits.
  template <class Struct>
  void overlay(const Struct& value) const {
    PackedStruct<Struct>(bytes_).pack(value, bytes_);
  }

  // For structs whose lowest bit is `valid`: most cycles can skip the other fields.
  template <class Value>
  Value read_if_valid() const {
    return (bytes_[0] & kValid) == kValid ? read<Value>() : Value{};
  }
  template <class Value>
  void write_if_valid(const Value& value) const {
    if (value.valid) return write(value);
    bytes_[0] &= ~kValid;
  }

 private:
  static constexpr std::byte kValid{1};

  std::span<std::byte> bytes_;
};

}  // namespace weft
