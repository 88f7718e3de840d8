// Those that guess at nothing.

#include "real_hosts/page_policy.hpp"

namespace weft {
namespace {

const bool kAdded = PagePolicies::add("copy", {.copies_first = true}) &&
                    PagePolicies::add("demand", {}) &&
                    PagePolicies::add("remote", {.migrates = false});

}  // namespace
}  // namespace weft
