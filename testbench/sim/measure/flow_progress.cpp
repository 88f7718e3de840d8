#include "measure/flow_progress.hpp"

namespace weft {

void merge_restarts(std::vector<FlowProgress>& flows, const std::vector<Flow>& planned) {
  for (; !flows.empty(); flows.pop_back()) {
    const Flow& again = planned[flows.size() - 1];
    if (!again.restarts) return;
    FlowProgress later = flows.back();
    FlowProgress& first = flows[*again.restarts];
    later.parts_in_span = first.parts_in_span += later.parts_in_span;
    later.resends = first.resends += later.resends;
    later.spare =
        later.spare.value_or(again.from != planned[*again.restarts].from ? again.from : again.to);
    if (!first.finished) first = later;
    if (later.acknowledged && !first.acknowledged) first.acknowledged = later.acknowledged;
    first.abandoned &= !first.acknowledged;
  }
}

}  // namespace weft
