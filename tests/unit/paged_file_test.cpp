#include "system/paged_file.hpp"

#include <gtest/gtest.h>

#include "system/rng.hpp"

namespace weft {
namespace {

TEST(PagedArray, AgreesWithAVectorOfManyTimesItsCache) {
  using Item = std::array<int, 7>;  // so that some lie across two pages
  constexpr int kItems = 3000;
  Rng rng(Seed(1));
  PagedFile file(3);
  std::vector<std::vector<Item>> expected(2, std::vector<Item>(kItems));
  std::vector<PagedArray<Item>> arrays{{file, kItems}, {file, kItems}};
  for (int step = 0; step < 5000; ++step) {
    const int array = rng.below(2);
    const int index = rng.below(kItems);
    if (rng.chance(0.5)) {
      expected[array][index].fill(step);
      arrays[array].set(index, expected[array][index]);
    } else {
      ASSERT_EQ(arrays[array][index], expected[array][index]);
    }
  }
  EXPECT_EQ(arrays[0].load(), expected[0]);
  EXPECT_EQ(arrays[1].load(), expected[1]);
}

}  // namespace
}  // namespace weft
