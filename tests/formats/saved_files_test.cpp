// Each format as editors save it, and past the limits.

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "formats/files.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class SavedFiles : public WithAFile {};

std::vector<std::string> ways_to_save(const std::string& clean) {
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  for (const char each : boost::replace_all_copy(clean, "\n", "\r\n")) {
    little += {each, '\0'};
    big += {'\0', each};
  }
  std::vector<std::string> ways{"\xef\xbb\xbf" + clean,
                                little,
                                big,
                                boost::to_upper_copy(clean),
                                boost::to_lower_copy(clean),
                                "Run 2 of the test\n\n" + clean,
                                "# mine\n" + clean,
                                "Podsize test\n" + clean,
                                "\ufeff\ufeff\u3000" + clean,
                                clean.substr(0, clean.size() - 1)};
  for (const auto& [old, text] :
       {std::pair{"\n", "\r\n"}, {"\n", "\r"}, {"\n", " \n\t\n"}, {" ", "\t"}, {" ", " \u00a0"}})
    ways.push_back(boost::replace_all_copy(clean, old, text));
  return ways;
}

TEST_F(SavedFiles, GiveTheSameFlows) {
  for (const char* clean :
       {"Nodes 4\nConnections 1\n0->3 start 2 size 900\n", "1\n0 3 3 100 900 2.5\n",
        "0 0\n9000000 100\n", "from,to,size,start\nH0,H3,9kB,2us\n"}) {
    const std::string flows = flows_of(plan_of(traffic(clean)));
    ASSERT_NE(flows, "");
    for (const std::string& saved : ways_to_save(clean))
      EXPECT_EQ(flows_of(plan_of(traffic(saved))), flows) << saved;
  }
}

TEST_F(SavedFiles, GiveTheSameLinks) {
  const std::string tier = "\nDownlink_speed_Gbps 40\nDownlink_Latency_ns 9\nRadix_Down 2\n";
  const std::string tree =
      "Nodes 4\nTiers 2\nPodsize 4\nTier 0" + tier + "Radix_Up 1\nTier 1" + tier;
  for (const std::string& clean :
       {tree, std::string("3 1 2\n0\n0 1 40Gbps 1us 0\n0 2 25Gbps 0.002ms 0\n"),
        std::string("router 0 node 0 node 1 4\n")}) {
    const std::vector<std::string> links = links_of(plan_of(topology(clean)));
    for (const std::string& saved : ways_to_save(clean))
      EXPECT_EQ(links_of(plan_of(topology(saved))), links) << saved;
  }
}

TEST_F(SavedFiles, OfNoKnownFormatSayWhy) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "empty"},
           {"PK\3\4", "save the sheet as CSV"},
           {{"1\0\n\0", 4}, "UTF-16"},
           {"H0,H1,2MB\n", "columns from, to and size"},
           {"\xd0\xcf\x11\xe0", "save the sheet as CSV"},
           {"Nodes 4\nPodsize 4\n", "belongs under topology"},
           {"router 0 node 0", "belongs under topology"}}) {
    const std::string yaml = traffic(text);
    EXPECT_THAT([&] { plan_of(yaml); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

TEST_F(SavedFiles, PastTheLimitOfSizeAreRefused) {
  const std::string yaml = traffic("1\n0 1 3 9 2\n");
  resize_file(folder_.path() / "f", std::uintmax_t{1} << 36);
  EXPECT_THAT([&] { plan_of(yaml); }, ThrowsMessage<InputError>(HasSubstr("256 MiB")));
}

TEST(HardYaml, IsRefusedBeforeItCostsMemory) {
  std::string many_aliases = "a: &a " + std::string(100'000, 'x') + "\nb: [";
  for (int count = 0; count < 20'000; ++count) many_aliases += "*a,";
  for (const auto& [yaml, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{a: 1},", "stray comma"},
           {many_aliases + "]", "aliases expand"},
           {"a: &a [*a]", "what it is in"},
           {"a: &a " + std::string(30, '[') + std::string(30, ']') + "\nb: [[[[*a]]]]", "nest"},
           {"a: \xb5s", "not UTF-8"}}) {
    EXPECT_THAT([&] { parse_yaml(yaml, Location::of("s")); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace weft::test
