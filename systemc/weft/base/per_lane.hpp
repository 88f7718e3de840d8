#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "weft/protocol/layout.hpp"

namespace weft {

/// A count for each virtual lane, which starts at `First`. Few links have more than four lanes, and
/// a large fabric has a million ports, so room for the others is made only when they are written.
template <std::uint32_t First = 0>
class PerLane {
 public:
  PerLane() { few_.fill(First); }
  PerLane(const PerLane& other)
      : few_(other.few_), rest_(other.rest_ ? std::make_unique<Rest>(*other.rest_) : nullptr) {}
  PerLane(PerLane&&) noexcept = default;
  PerLane& operator=(const PerLane& other) {
    if (this != &other) *this = PerLane(other);
    return *this;
  }
  PerLane& operator=(PerLane&&) noexcept = default;
  ~PerLane() = default;

  std::uint32_t& operator[](int lane) { return lane < kFew ? few_[lane] : rest()[lane - kFew]; }
  std::uint32_t operator[](int lane) const {
    if (lane < kFew) return few_[lane];
    return rest_ ? (*rest_)[lane - kFew] : First;
  }

 private:
  static constexpr int kFew = 4;
  using Rest = std::array<std::uint32_t, kMaxLanes - kFew>;

  [[gnu::noinline]] Rest& rest() {
    if (!rest_) {
      rest_ = std::make_unique<Rest>();
      rest_->fill(First);
    }
    return *rest_;
  }

  std::array<std::uint32_t, kFew> few_{};
  std::unique_ptr<Rest> rest_;
};

}  // namespace weft
