#pragma once

#include <gtest/gtest.h>

#include "traffic/traffic.hpp"
#include "verilated/rtl_build.hpp"
#include "verilated/rtl_model.hpp"

namespace weft {

inline constexpr int kRounds = 5000;

/// One module of the RTL, alone.
class RtlCell : public testing::Test {
 protected:
  void load(const RtlDesign& design) {
    rtl_ = std::make_unique<RtlModel>(RtlBuilder().library(design), "cell", Seed());
    if (!rtl_->has_pin("rst_ni")) return;
    rtl_->tick();
    set("rst_ni", true);
  }
  template <class Value>
  void set(const char* pin, const Value& value) {
    rtl_->pin(pin).write(value);
  }
  template <class Value = std::uint64_t>
  Value get(const char* pin) {
    rtl_->settle();
    return rtl_->pin(pin).read<Value>();
  }
  void configure(const Write& write) {
    set("write_i", write);
    rtl_->tick();
    set("write_i", Write{});
  }
  template <class Integer>
  Integer below(Integer count) {
    return static_cast<Integer>(rng_.below(static_cast<int>(count)));
  }

  std::unique_ptr<RtlModel> rtl_;
  Rng rng_{Seed(6)};
};

}  // namespace weft
