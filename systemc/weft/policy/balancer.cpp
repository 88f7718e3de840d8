#include "weft/policy/balancer.hpp"

#include <algorithm>

namespace weft {
namespace {

const bool kAddedEcmp =
    Balancers::add("ecmp", {.reorders = Reordering::never, .code = BalancerCode::ecmp});

}  // namespace

int PortChoice::lightest(std::uint32_t random) const {
  const std::uint32_t least = std::ranges::min(loads);
  std::uint32_t rank = scale(random, static_cast<std::uint32_t>(std::ranges::count(loads, least)));
  std::size_t index = 0;
  while (loads[index] != least || rank-- > 0) ++index;
  return ports[index];
}

}  // namespace weft
