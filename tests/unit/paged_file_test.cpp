#include "system/paged_file.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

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

TEST(PagedArray, SaysWhatToDoIfThereIsNoTemporaryFolder) {
  const auto page_out = [] {
    setenv("TMPDIR", "/no/such/folder", 1);
    PagedFile file(1);
    try {
      PagedArray<int>(file, 10'000).set(0, std::vector<int>(10'000));
    } catch (const std::runtime_error& error) {
      std::cerr << error.what();
    }
    std::_Exit(0);
  };
  EXPECT_EXIT(page_out(), testing::ExitedWithCode(0), "No such file or directory; set TMPDIR");
}

}  // namespace
}  // namespace weft
