#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "support/sram_library.hpp"
#include "synth/sram.hpp"

namespace weft::test {
namespace {

std::vector<SramMacro> srams_in(const std::string& text) {
  const TextFile file{Location::of("r.lib"), text};
  return read_srams(parse_liberty(file), file.where);
}

std::string library_with(const char* old, const char* changed) {
  return boost::replace_all_copy(std::string(kSramLibrary), old, changed);
}

TEST(Liberty, GivesARamsShapeAreaAndDelays) {
  for (const char* line_end : {"\n", "\r\n"}) {
    const SramMacro ram = srams_in(library_with("\n", line_end)).at(0);
    EXPECT_EQ(std::tie(ram.name, ram.words, ram.width, ram.ports),
              std::tuple("ram128x32", 128, 32, 2));
    EXPECT_EQ(std::tie(ram.area_um2, ram.access_ns, ram.setup_ns, ram.least_period_ns),
              std::tuple(1000, 2, 0.5, 1));
  }
  EXPECT_EQ(srams_in(library_with("address : wa", "address : ra")).at(0).ports, 1);
  EXPECT_THAT(srams_in(library_with("type : ram", "type : rom")), testing::IsEmpty());
}

TEST(Liberty, TimesAreInTheFilesOwnUnit) {
  EXPECT_DOUBLE_EQ(srams_in(library_with("1ps", "10ps")).at(0).access_ns, 20);
  EXPECT_DOUBLE_EQ(srams_in(library_with("1ps", "1ns")).at(0).access_ns, 2000);
  EXPECT_DOUBLE_EQ(srams_in(library_with("time_unit", "comment")).at(0).access_ns, 2000);
}

TEST(Liberty, AMistakeIsNamedWithItsLine) {
  for (const auto& [old, changed, message] :
       {std::tuple{"1ps", "1 week", "r.lib:3: time_unit should be"},
        {"area : 1000", "area 1000", "r.lib:6: a colon or a bracket should follow \"area\""},
        {"area : 1000", "area : 10 * 100", "r.lib:6: a RAM's area should be a number"},
        {"word_width : 32", "word_width : wide", "r.lib:7: a RAM's word_width should be"},
        {"1000, 2000", "1000, soon", "r.lib:13: these values should be numbers"},
        {"rising_edge", "combinational", "r.lib:5: this RAM has no delay"},
        {"  }\n}\n", "", "the file ends inside a group"},
        {"semicolon */", "", "r.lib:6: the closing */ is missing"}}) {
    const std::string text = library_with(old, changed);
    EXPECT_THAT([&] { srams_in(text); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  }
}

TEST(Sram, AMemoryTakesTheMacroThatGivesLeastArea) {
  const std::vector<SramMacro> macros{{"small", 64, 16, 2, 100, 1, 0.1},
                                      {"large", 1024, 64, 2, 3200, 2, 0.2}};
  const BankedMemory tiny = build_memory(macros, 8, 64, 0.02);
  EXPECT_EQ(std::tie(tiny.macro.name, tiny.area_um2, tiny.access_ns, tiny.setup_ns),
            std::tuple("small", 50, 1, 0.1));
  EXPECT_EQ(build_memory(macros, 40, 1024, 0.02).area_um2, 3200);
  const BankedMemory deep = build_memory(macros, 64, 16384, 0.02);
  EXPECT_EQ(deep.area_um2, 16 * 3200);
  EXPECT_DOUBLE_EQ(deep.access_ns, 2 + 4 * 0.02);
  EXPECT_DOUBLE_EQ(deep.setup_ns, 0.2 + 2 * 0.02);
}

}  // namespace
}  // namespace weft::test
