#pragma once

#include <vector>

#include "real_hosts/memory_work.hpp"
#include "weft/base/registry.hpp"

namespace weft {

/// How an accelerator gets at a page that is not in its own memory.
struct PagePolicy {
  bool migrates = true;       ///< otherwise each access goes to the page's home
  bool copies_first = false;  ///< all pages come before the first access, so none faults
  /// The pages to bring with no fault, once this one has faulted, or was prefetched and is first
  /// used. Null for none.
  std::vector<int> (*foresee)(const UnifiedRun& run, int page) = nullptr;
};
using PagePolicies = Registry<PagePolicy>;

}  // namespace weft
