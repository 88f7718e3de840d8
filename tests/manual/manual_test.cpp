// The manual's commands, scenarios and links.

#include <fmt/ranges.h>

#include <regex>
#include <set>

#include "support/pages.hpp"
#include "support/synthesis_tools.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

std::string text_of(const Block& block) {
  return fmt::format("{}\n", fmt::join(block.lines, "\n"));
}

/// A block may have a file's name after its kind.
void save(const Block& block, const ScratchFolder& folder) {
  if (const std::size_t space = block.kind.find(' '); space != std::string::npos)
    folder.write(block.kind.substr(space + 1), text_of(block));
}

/// What follows a block of commands is some of what they print.
void follow(const std::string& page, const std::string& programs = WEFT_BINARY_DIR) {
  const ScratchFolder folder;
  const std::vector<Block> blocks = blocks_of(kDocs / page);
  int commands = 0;
  for (auto block = blocks.begin(); block != blocks.end(); ++block) {
    save(*block, folder);
    if (block->kind != "sh") continue;
    const ProgramResult result = type_in(folder.path(), "set -e\n" + text_of(*block), programs);
    EXPECT_EQ(result.status, 0) << text_of(*block) << result.out << result.err;
    if (block + 1 != blocks.end() && block[1].kind.empty())
      expect_printed(result.err + result.out, block[1].lines);
    ++commands;
  }
  EXPECT_GT(commands, 1);
}

TEST(Manual, OtherToolsFiles) { follow("files.md"); }
TEST(Manual, SizingABuffer) { follow("sizing-tutorial.md"); }

TEST(Manual, ComparingDesigns) {
  WEFT_REQUIRE_TOOL(usable_yosys() && find_program("sta"), "Yosys and OpenSTA");
  follow("comparing-tutorial.md");
}

TEST(Manual, EachVariantIsOneNewFile) {
  const ScratchFolder tree;
  copy(fs::path(WEFT_SOURCE_DIR) / "rtl", tree.path() / "rtl", fs::copy_options::recursive);
  copy(kDocs / "examples/extending/weft_fixed_priority.sv", tree.path() / "rtl/policy");
  permissions(
      tree.write("weft", fmt::format("#!/bin/sh\nexec '{}/weft_extended' \"$@\" --rtl '{}/rtl'\n",
                                     WEFT_BINARY_DIR, tree.path().string())),
      fs::perms::owner_all);
  follow("extending.md", tree.path());
}

std::vector<fs::path> pages() {
  std::vector<fs::path> all{WEFT_SOURCE_DIR "/README.md"};
  for (const fs::path& file : fs::directory_iterator(kDocs)) {
    if (file.extension() == ".md") all.push_back(file);
  }
  return all;
}

std::vector<std::smatch> matches(const std::string& text, const char* pattern) {
  const std::regex sought(pattern);
  return {std::sregex_iterator(text.begin(), text.end(), sought), std::sregex_iterator()};
}

/// Runs the program's own commands, on the pages that no test follows. Returns their count.
int run_commands(bool the_long_ones) {
  const std::regex followed("tutorial|files|extending");
  const std::regex takes_long("^(check|synth) |--energy|--each-fault|studies/");
  std::set<std::string> done;
  for (const fs::path& page : pages()) {
    if (std::regex_search(page.filename().string(), followed)) continue;
    const ScratchFolder folder;
    for (const char* linked : {"docs", "vectors"})
      create_symlink(fs::path(WEFT_SOURCE_DIR) / linked, folder.path() / linked);
    for (const Block& block : blocks_of(page)) {
      save(block, folder);
      const std::string text = std::regex_replace(text_of(block), std::regex("\\\\\n"), " ");
      for (const std::smatch& line :
           matches(text,
                   R"((?:^|\n)(?:\./run|weft) (?!tests|long-tests|tools)(.*?) *(?:#.*)?(?=\n))")) {
        const std::string command = line[1];
        if (block.kind != "sh" || std::regex_search(command, takes_long) != the_long_ones ||
            !done.insert(command).second)
          continue;
        const ProgramResult result = type_in(folder.path(), "weft " + command);
        EXPECT_EQ(result.status, 0) << page << command << '\n' << result.out << result.err;
      }
    }
  }
  return static_cast<int>(done.size());
}

TEST(Manual, TheQuickCommandsOfTheOtherPagesRun) { EXPECT_GE(run_commands(false), 12); }

// `.ci/release` runs it.
TEST(Manual, DISABLED_TheLongCommandsOfTheOtherPagesRun) {
  optimise_rtl();
  EXPECT_GE(run_commands(true), 15);
}

TEST(Manual, EveryCommandHasFlagsAndFilesThatExist) {
  std::map<std::string, std::string> helps;
  for (const fs::path& page : pages()) {
    const std::string text = std::regex_replace(read_file(page), std::regex("\\\\\n"), " ");
    for (
        const std::smatch& command : matches(
            text,
            R"((?:\./run|\bweft) (run|check|verify|inspect|sweep|size|calibrate|synth|report|schema)\b([^\n`#|]*))")) {
      if (!helps.contains(command[1])) helps[command[1]] = weft({command[1], "--help"}).out;
      const std::string arguments = command[2];
      for (const std::smatch& flag : matches(arguments, " (--[a-z-]+)"))
        EXPECT_THAT(helps[command[1]], testing::HasSubstr(flag[1])) << page << command[0];
      for (const std::smatch& file : matches(arguments, " ((docs|vectors)/[^ ]+)"))
        EXPECT_TRUE(exists(fs::path(WEFT_SOURCE_DIR) / file.str(1))) << page << command[0];
    }
  }
  EXPECT_EQ(helps.size(), 10);
}

TEST(Manual, EveryLinkLeadsSomewhere) {
  for (const fs::path& page : pages()) {
    const std::string text = read_file(page);
    for (const std::smatch& link : matches(text, R"(\]\(([^):#]*)(?:#([^)]*))?\))")) {
      const fs::path target = link.length(1) == 0 ? page : page.parent_path() / link.str(1);
      ASSERT_TRUE(exists(target)) << page << link[0];
      if (!link[2].matched) continue;
      const std::string other = read_file(target);
      const auto is_it = [&](const std::smatch& heading) {
        const std::string plain = std::regex_replace(heading.str(1), std::regex("[^\\w -]"), "");
        return std::ranges::equal(plain, link.str(2), {},
                                  [](char each) { return each == ' ' ? '-' : std::tolower(each); });
      };
      EXPECT_TRUE(std::ranges::any_of(matches(other, "\n#+ (.*)"), is_it)) << page << link[0];
    }
  }
}

}  // namespace
}  // namespace weft::test
