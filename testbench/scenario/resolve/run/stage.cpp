#include "resolve/run/stage.hpp"

namespace weft {

Plan resolve_run(Section& root, SizedFabric fabric, Purpose purpose) {
  Plan plan{std::move(fabric)};
  read_designs(root, plan);
  read_fidelities(root, plan, purpose);
  read_times(root, plan);
  read_watch(root, plan);
  read_fast_forward(root, plan);
  return plan;
}

}  // namespace weft
