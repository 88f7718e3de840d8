// The fuzzers' targets, under a little seeded damage.

#include <gtest/gtest.h>

#include "fuzz/targets.hpp"
#include "input/input_error.hpp"
#include "system/rng.hpp"

namespace weft::test {
namespace {

TEST(DamagedInput, IsReadOrRefusedByEachParser) {
  for (const auto& [name, target] : fuzz_targets()) {
    Rng rng(Seed(1) / name);
    int refused = 0;
    for (const std::string& example : target.examples) {
      EXPECT_NO_THROW(target.read(example)) << name;
      const auto place = [&] { return rng.below(static_cast<int>(example.size())); };
      for (int round = 0; round < 100; ++round) {
        std::string damaged = example;
        const int at = place();
        const int cut = rng.below(4);
        const int from = place();
        damaged.replace(at, cut, example, from, rng.below(4));
        try {
          target.read(damaged);
        } catch (const InputError&) {
          ++refused;
        }
      }
    }
    EXPECT_GT(refused, 0) << name;
  }
}

}  // namespace
}  // namespace weft::test
