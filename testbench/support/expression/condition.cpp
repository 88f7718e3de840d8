#include "expression/condition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "expression/quantity.hpp"

namespace weft {
namespace {

bool compares(double left, const std::string& sign, double right) {
  if (std::isnan(left) || std::isnan(right)) return false;
  if (sign == "!=") return left != right;
  return left == right ? sign.ends_with('=') : sign.front() == (left < right ? '<' : '>');
}

}  // namespace

Condition::Condition(std::string text, const Location& where)
    : text_(std::move(text)), comparisons_(parse_comparisons(text_, where)) {
  for (const Comparison& each : comparisons_) {
    const std::optional<Quantity> bound = Quantity::parse(each.right.text);
    if (bound && bound->dimension != nullptr)
      throw InputError(where, fmt::format("a condition takes plain numbers; in {}, {} is {}",
                                          bound->unit(), each.right.text, bound->figure()));
    for (const Expression& side : {each.left, each.right}) side.check_grammar();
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
