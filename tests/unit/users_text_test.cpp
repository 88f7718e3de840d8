#include <gmock/gmock.h>

#include <boost/json/value.hpp>

#include "report/junit.hpp"
#include "system/shell_words.hpp"
#include "system/subprocess.hpp"

namespace weft {
namespace {

using testing::HasSubstr;

TEST(UsersText, StaysTextInXmlAndInACommand) {
  const std::string text = "<a b=\"c\">&\x01 'd' $HOME";
  EXPECT_THAT(
      junit_of(text, {{text, text, "unmet"}}),
      HasSubstr(R"(name="&#60;a b=&#34;c&#34;&#62;&#38;\x01 'd' $HOME" tests="1" failures="1")"));
  EXPECT_EQ(run_program({"sh", "-c", "printf %s " + shell_word(text)}).out, text);
}

}  // namespace
}  // namespace weft
