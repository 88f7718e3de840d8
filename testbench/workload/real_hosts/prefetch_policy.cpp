// Keeps the pages that follow the latest new one on their way.

#include <algorithm>

#include "real_hosts/page_policy.hpp"
#include "topology/topology.hpp"

namespace weft {
namespace {

std::vector<int> next_pages(const UnifiedRun& run, int page) {
  return span_of(page + 1, std::min(run.ahead, run.pages - page - 1));
}

const bool kAdded = PagePolicies::add("prefetch", {.foresee = next_pages});

}  // namespace
}  // namespace weft
