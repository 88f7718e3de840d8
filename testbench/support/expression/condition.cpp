#include "expression/condition.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <optional>
#include <regex>

#include "expression/quantity.hpp"

namespace weft {
namespace {

/// Past this the library's regular expressions could overflow the stack.
constexpr std::size_t kMostLetters = 4096;

bool compares(double left, const std::string& sign, double right) {
  if (std::isnan(left) || std::isnan(right)) return false;
  if (sign == "!=") return left != right;
  return left == right ? sign.ends_with('=') : sign.front() == (left < right ? '<' : '>');
}

}  // namespace

Condition::Condition(std::string text, const Location& where) : text_(std::move(text)) {
  if (text_.size() > kMostLetters)
    throw InputError(where, fmt::format("a condition has at most {} letters", kMostLetters));
  static const std::regex joint(R"(\sand\s|&&)");
  static const std::regex comparison("([^<>=!]+)(==|!=|<=|>=|<|>)([^<>=!]+)");
  for (auto part = std::sregex_token_iterator(text_.begin(), text_.end(), joint, -1);
       part != std::sregex_token_iterator(); ++part) {
    std::smatch match;
    if (!std::regex_match(part->first, part->second, match, comparison)) {
      throw InputError(where, fmt::format("'{}' should be one comparison, such as packets.dropped "
                                          "== 0; join several with 'and'",
                                          part->str()));
    }
    const Comparison& added =
        comparisons_.emplace_back(Comparison{{boost::trim_copy(match.str(1)), where},
                                             match.str(2),
                                             {boost::trim_copy(match.str(3)), where}});
    const std::optional<Quantity> bound = Quantity::parse(added.right.text);
    if (bound && bound->dimension != nullptr)
      throw InputError(where, fmt::format("a condition takes plain numbers; in {}, {} is {}",
                                          bound->unit(), added.right.text, bound->figure()));
    for (const Expression& side : {added.left, added.right}) side.check_grammar();
  }
}

Condition::Verdict Condition::judge(const Lookup& lookup) const {
  std::optional<Verdict> verdict;
  for (const auto& [left, sign, right] : comparisons_) {
    const Numbers values = left.evaluate(lookup);
    const double bound = right.number(lookup);
    const auto fails = std::ranges::find_if(
        values, [&, sign = sign](double value) { return !compares(value, sign, bound); });
    const bool holds = !values.empty() && fails == values.end();
    if (verdict && (holds || !verdict->holds)) continue;
    verdict = {holds, values.empty() ? std::nan("") : holds ? values.front() : *fails};
  }
  return verdict.value_or(Verdict{true, std::nan("")});
}

}  // namespace weft
