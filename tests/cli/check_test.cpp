#include <gmock/gmock.h>

#include "support/in_a_folder.hpp"
#include "vectors/ratio_of_means.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

class CheckCommand : public InAFolder {
 protected:
  ProgramResult check(const std::string& rest, std::vector<std::string> flags = {}) const {
    folder_.write("v.yaml",
                  "scenario:\n"
                  "  topology: {kind: star, hosts: 2}\n"
                  "  traffic: {flows: [{from: H0, to: H1, size: 40960B}]}\n" +
                      rest);
    flags.insert(flags.begin(), {"check", "v.yaml"});
    return weft(flags, folder_.path());
  }
};

TEST_F(CheckCommand, EachRelationCanPassAndFail) {
  for (const auto& [bound, status] :
       std::vector<std::pair<std::string, int>>{{"equals: 10", 0},
                                                {"equals: 11", 1},
                                                {"equals: 11, within: 1", 0},
                                                {"equals: 12, within: 1", 1},
                                                {"at_least: 10", 0},
                                                {"at_least: 11", 1},
                                                {"above: 9", 0},
                                                {"above: 10", 1},
                                                {"at_most: 10", 0},
                                                {"at_most: 9", 1},
                                                {"below: 11", 0},
                                                {"below: 10", 1},
                                                {"at_least: 11, at_most: 12", 1}}) {
    EXPECT_EQ(check("expect: [{measure: packets.delivered, " + bound + "}]").status, status)
        << bound;
  }
}

TEST_F(CheckCommand, WritesEachCheckAsJson) {
  const ProgramResult result =
      check("expect: [{what: count, basis: stated, measure: packets.delivered, below: 3}]",
            {"--json", "-"});
  const Result json{parse_json(result.out)};
  EXPECT_EQ(json.text("/checks/0/what"), "count");
  EXPECT_EQ(json["checks.0.measured"], 10);
  EXPECT_EQ(json.text("/checks/0/expected"), "< 3");
  EXPECT_EQ(json.text("/checks/0/basis"), "stated");
  EXPECT_EQ(json.text("/checks/0/passed"), "false\n");
}

TEST_F(CheckCommand, AnUnexpectedEndFailsAndAnExpectedOnePasses) {
  const std::string expect = "expect: [{measure: packets.dropped, equals: 0}]\n";
  const ProgramResult result = check(expect, {"--set", "stop=1us"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("unfinished: F1"));
  EXPECT_EQ(check(expect + "variants: {cut: {set: {stop: 1us}, status: incomplete}}").status, 0);
  EXPECT_EQ(check(expect + "variants: {cut: {status: incomplete}}").status, 1);
}

TEST_F(CheckCommand, AConditionOnNullIsFalse) {
  EXPECT_EQ(check("variants: {cut: {set: {stop: 1us}, status: incomplete}}\n"
                  "expect: [{measure: max(flows.*.finish_ns), below: 1e12}]")
                .status,
            1);
}

// The residuals are -1, 0 and 1, so their mean has a standard error of the root of a third.
TEST(RatioOfMeans, HasOnlyTheErrorThatThePairsDoNotShare) {
  const std::vector<double> below{10, 20, 30};
  const auto [ratio, standard_error] = ratio_of_means(std::vector<double>{19, 40, 61}, below);
  EXPECT_DOUBLE_EQ(ratio, 2);
  EXPECT_DOUBLE_EQ(standard_error, std::sqrt(1.0 / 3) / 20);
  EXPECT_EQ(ratio_of_means(std::vector<double>{20, 40, 60}, below).standard_error, 0);
  EXPECT_EQ(ratio_of_means(std::vector<double>{3}, std::vector<double>{2}).standard_error, 0);
}

TEST_F(CheckCommand, RefusesAVectorThatCannotFailOrNamesNothing) {
  EXPECT_THAT(check("expect: [{measure: packets.delivered}]").err,
              HasSubstr("v.yaml:4: expect should hold"));
  EXPECT_THAT(check("expect: [{measure: packets.delivred, above: 0}]").err,
              HasSubstr("did you mean 'delivered'"));
  EXPECT_EQ(weft({"check", "no-such-suite"}).status, 2);
}

TEST_F(CheckCommand, TheNumberOfJobsChangesNoByte) {
  const auto output = [](const char* jobs) {
    return weft({"check", "theory/littles-law", "--fidelity", "tlm", "--json", "-", "--jobs", jobs})
        .out;
  };
  EXPECT_THAT(output("1"), testing::AllOf(HasSubstr("true"), output("3")));
}

TEST_F(CheckCommand, AVectorOfLockstepIsLeftOutAtAnotherLevel) {
  const ProgramResult result = check("expect: [{measure: packets.delivered, equals: 10}]",
                                     {"ub/9-rack-in-lockstep", "--fidelity", "tlm"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("nothing in it runs at this fidelity"));
}

}  // namespace
}  // namespace weft::test
