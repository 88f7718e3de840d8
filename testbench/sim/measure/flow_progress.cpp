#include "measure/flow_progress.hpp"

#include <algorithm>

namespace weft {

void merge_pieces(std::vector<FlowProgress>& flows, const std::vector<Flow>& planned) {
  std::size_t given = 0;
  for (std::size_t index = 0; index < flows.size(); ++index) {
    const std::optional<Flow::Whole>& whole = planned[index].relayed;
    if (!whole || whole->flow == index) given = index + 1;
    if (!whole) continue;
    const FlowProgress piece = flows[index];
    FlowProgress& flow = flows[whole->flow];
    if (whole->flow == index) flow = {.start = piece.start, .has_begun = piece.has_begun};
    flow.abandoned |= piece.abandoned;
    flow.resends += piece.resends;
    if (planned[index].to != whole->to) continue;
    flow.delivered_bytes += piece.delivered_bytes;
    flow.parts_in_span += piece.parts_in_span;
    flow.last_arrival = std::max(flow.last_arrival, piece.last_arrival);
    const bool is_first = planned[index].first_message == index;
    flow.finished = (is_first || flow.finished) && piece.finished;
    flow.acknowledged = (is_first || flow.acknowledged) && piece.acknowledged
                            ? std::max(flow.acknowledged, piece.acknowledged)
                            : std::nullopt;
  }
  flows.resize(given);
}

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
