#include "expression/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>

namespace weft {
namespace {

constexpr int kMostDepth = 64;

template <class Operation>
Numbers combine(const Numbers& left, const Numbers& right, Operation operation) {
  if (left.size() != right.size() && left.size() != 1 && right.size() != 1) {
    throw std::invalid_argument(
        fmt::format("it combines {} numbers with {}", left.size(), right.size()));
  }
  Numbers result(left.size() == 1 ? right.size() : left.size());
  for (std::size_t at = 0; at < result.size(); ++at) {
    result[at] = operation(left[at % left.size()], right[at % right.size()]);
  }
  return result;
}

double sum(const Numbers& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

template <class Order>
Numbers extreme(Numbers values) {
  const double total = sum(values);
  if (values.empty() || std::isnan(total)) return {std::nan("")};
  return {*std::ranges::min_element(values, Order{})};
}

template <double (*Function)(double)>
Numbers each(Numbers values) {
  std::ranges::transform(values, values.begin(), Function);
  return values;
}

const std::map<std::string, std::function<Numbers(const Numbers&)>>& functions() {
  static const std::map<std::string, std::function<Numbers(const Numbers&)>> kAll{
      {"abs", each<std::fabs>},
      {"ceil", each<std::ceil>},
      {"floor", each<std::floor>},
      {"sqrt", each<std::sqrt>},
      {"min", extreme<std::less<>>},
      {"max", extreme<std::greater<>>},
      {"count", [](const Numbers& values) { return Numbers{static_cast<double>(values.size())}; }},
      {"sum", [](const Numbers& values) { return Numbers{sum(values)}; }},
      {"mean", [](const Numbers& values) {
         return Numbers{sum(values) / static_cast<double>(values.size())};
       }}};
  return kAll;
}

/// A condition lacks a sign, or has one too many.
struct NoComparison : std::exception {};

/// Recursive descent that evaluates as it reads.
class Evaluator {
 public:
  Evaluator(std::string_view text, const Lookup& lookup) : rest_(text), lookup_(lookup) {}

  Numbers whole() {
    Numbers value = terms();
    if (peek() != '\0') refuse("an operator");
    return value;
  }

  std::vector<Comparison> comparisons(const Location& where) {
    std::vector<Comparison> all;
    do {
      Comparison& added = all.emplace_back(Comparison{{side(), where}});
      for (const char* sign : {"==", "!=", "<=", ">=", "<", ">"}) {
        if (added.sign.empty() && accept(sign)) added.sign = sign;
      }
      if (added.sign.empty()) throw NoComparison();
      added.right = {side(), where};
    } while (accept("&&") || accept("and"));
    if (std::string_view("=!<>|").find(peek()) != std::string_view::npos) throw NoComparison();
    if (peek() != '\0')
      throw std::invalid_argument(fmt::format("an operator should come at '{}'", rest_));
    return all;
  }

 private:
  /// The text of one side of a comparison.
  std::string side() {
    peek();
    const std::string_view start = rest_;
    terms();
    // A unit is let through, for the condition to explain.
    while (std::isalpha(static_cast<unsigned char>(peek())) != 0 && !rest_.starts_with("and")) {
      name();
      if (rest_.starts_with("/s")) rest_.remove_prefix(2);
    }
    return boost::trim_copy(std::string(start.substr(0, start.size() - rest_.size())));
  }

  Numbers terms() {
    Numbers value = factors();
    while (peek() == '+' || peek() == '-') {
      value = take() == '+' ? combine(value, factors(), std::plus{})
                            : combine(value, factors(), std::minus{});
    }
    return value;
  }

  Numbers factors() {
    Numbers value = power();
    while (peek() == '*' || peek() == '/') {
      value = take() == '*' ? combine(value, power(), std::multiplies{})
                            : combine(value, power(), std::divides{});
    }
    return value;
  }

  Numbers power() {
    if (++depth_ > kMostDepth) throw std::invalid_argument("it nests too deeply");
    Numbers value = accept('-') ? combine({0}, power(), std::minus{}) : atom();
    if (accept('^'))
      value = combine(value, power(), [](double base, double by) { return std::pow(base, by); });
    --depth_;
    return value;
  }

  Numbers atom() {
    if (accept('(')) return arguments();
    if (std::isdigit(static_cast<unsigned char>(peek())) != 0) {
      double value = 0;
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
      if (error != std::errc{}) refuse("a smaller number");
      rest_ = {end, rest_.end()};
      return {value};
    }
    const std::string word = name();
    if (!accept('(')) return lookup_(word);
    const auto function = functions().find(word);
    if (function == functions().end()) {
      throw std::invalid_argument(
          "the functions are abs, ceil, count, floor, max, mean, min, sqrt and sum");
    }
    return function->second(arguments());
  }

  Numbers arguments() {
    Numbers values = terms();
    while (accept(',')) {
      const Numbers more = terms();
      values.insert(values.end(), more.begin(), more.end());
    }
    if (!accept(')')) refuse("')'");
    return values;
  }

  std::string name() {
    std::string word;
    const auto belongs = [&](char letter) {
      const auto code = static_cast<unsigned char>(letter);
      return std::isalnum(code) != 0 || code > 0x7f || letter == '_' || letter == '.' ||
             (letter == '*' && word.ends_with('.'));
    };
    while (!rest_.empty() && belongs(rest_.front())) word += take();
    if (word.empty()) refuse("a number or a name");
    return word;
  }

  char peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
    return rest_.empty() ? '\0' : rest_.front();
  }
  char take() {
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    return letter;
  }
  bool accept(char letter) { return peek() == letter && take() == letter; }

  bool accept(std::string_view word) {
    const bool is_next = peek() != '\0' && rest_.starts_with(word);
    if (is_next) rest_.remove_prefix(word.size());
    return is_next;
  }

  [[noreturn]] void refuse(const char* wanted) const {
    throw std::invalid_argument(fmt::format(
        "{} should come {}", wanted, rest_.empty() ? "at its end" : fmt::format("at '{}'", rest_)));
  }

  std::string_view rest_;
  const Lookup& lookup_;
  int depth_ = 0;
};

}  // namespace

Numbers Expression::evaluate(const Lookup& lookup) const {
  try {
    return Evaluator(text, lookup).whole();
  } catch (const std::invalid_argument& error) {
    throw InputError(where, fmt::format("cannot work out '{}': {}", text, error.what()));
  }
}

std::vector<Comparison> parse_comparisons(const std::string& text, const Location& where) {
  const Lookup any_name = [](const std::string& /*name*/) { return Numbers{1}; };
  try {
    return Evaluator(text, any_name).comparisons(where);
  } catch (const NoComparison&) {
    throw InputError(
        where,
        fmt::format(
            "'{}' should be one comparison, such as packets.dropped == 0; join several with 'and'",
            text));
  } catch (const std::invalid_argument& error) {
    throw InputError(where, fmt::format("cannot work out '{}': {}", text, error.what()));
  }
}

double Expression::number(const Lookup& lookup) const {
  const Numbers values = evaluate(lookup);
  if (values.size() != 1) {
    throw InputError(where, fmt::format("'{}' gives {} numbers; take their min, max, mean or sum",
                                        text, values.size()));
  }
  return values.front();
}

}  // namespace weft
