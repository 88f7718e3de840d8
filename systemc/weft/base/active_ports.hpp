#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "weft/base/port_set.hpp"

namespace weft {

/// A set of ports to visit in every cycle. Unlike a `PortSet`, it costs nothing for empty words.
class ActivePorts {
 public:
  bool empty() const { return used_ == 0; }
  bool has(int port) const { return (words_[port >> 6] & bit(port)) != 0; }

  void add(int port) {
    words_[port >> 6] |= bit(port);
    used_ |= 1U << (port >> 6);
  }
  void remove(int port) {
    words_[port >> 6] &= ~bit(port);
    if (words_[port >> 6] == 0) used_ &= ~(1U << (port >> 6));
  }
  void set(int port, bool member) { member ? add(port) : remove(port); }
  void clear() {
    for_each_bit(std::exchange(used_, 0), [&](int word) { words_[word] = 0; });
  }

  /// In rising order. `visit` may remove its own port.
  template <class Visit>
  void for_each(Visit visit) const {
    for_each_bit(used_, [&](int word) {
      for_each_bit(words_[word], [&](int index) { visit(word * 64 + index); });
    });
  }

 private:
  static std::uint64_t bit(int port) { return std::uint64_t{1} << (port & 63); }

  std::uint32_t used_ = 0;  // a bit for each word that is not zero
  std::array<std::uint64_t, kMaxPorts / 64> words_{};
};

}  // namespace weft
