#include "expression/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace weft {
namespace {

struct Shown {
  const Dimension* dimension;
  const char* unit;
  long double base_units;
};

const std::array kShown{Shown{nullptr, "", 1}, Shown{&kBytes, "bytes", 1},
                        Shown{&kPicoseconds, "ns", 1e3}, Shown{&kBitsPerSecond, "gbps", 1e9},
                        Shown{&kHertz, "ghz", 1e9}};

const Shown& shown(const Dimension* dimension) {
  return *std::ranges::find(kShown, dimension, &Shown::dimension);
}

}  // namespace

std::optional<Quantity> Quantity::parse(const std::string& text) {
  constexpr long double kMost = 1e18;
  for (const Shown& kind : kShown) {
    const std::optional<long double> value =
        kind.dimension != nullptr ? kind.dimension->parse(text) : parse_number(text);
    if (value && std::abs(*value) <= kMost) return Quantity{kind.dimension, *value};
  }
  if (const auto percent = parse_number(text, "%")) return Quantity{nullptr, *percent / 100};
  return std::nullopt;
}

std::string Quantity::text() const {
  if (dimension != nullptr) return dimension->format(std::llround(value));
  return value == std::round(value) ? std::to_string(std::llround(value))
                                    : fmt::format("{:.12g}", value);
}

double Quantity::figure() const { return static_cast<double>(value / shown(dimension).base_units); }

std::string Quantity::unit() const { return shown(dimension).unit; }

}  // namespace weft
