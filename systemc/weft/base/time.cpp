#include "weft/base/time.hpp"

#include <fmt/format.h>

namespace weft {

std::string to_string(Time time) {
  const std::int64_t size = std::abs(time.count());
  std::string digits = fmt::format("{}.{:03}", size / 1000, size % 1000);
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  return fmt::format("{}{}ns", time < Time{} ? "-" : "", digits);
}

}  // namespace weft
