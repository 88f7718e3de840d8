#include <algorithm>

#include "collective/relays.hpp"
#include "resolve/network/stage.hpp"

namespace weft {
namespace {

/// Each piece takes a connection.
constexpr std::int64_t kMostPieces = 64;

/// The flow itself becomes the first piece. Each that reaches the relay starts its own next leg.
void cut_into_pieces(Traffic& traffic, std::size_t index, int relay) {
  std::vector<Flow>& flows = traffic.flows;
  const Flow whole = flows[index];
  const std::int64_t piece_bytes = std::max(kRelayedBytes, divide_up(whole.bytes, kMostPieces));
  const std::size_t first_onward = flows.size();
  for (std::int64_t done = 0; done == 0 || done < whole.bytes; done += piece_bytes) {
    Flow inward = whole;
    inward.bytes = std::min(piece_bytes, whole.bytes - done);
    inward.relayed = {index, whole.to, whole.bytes};
    Flow onward = inward;
    inward.to = onward.from = relay;
    inward.first_message = index;
    onward.first_message = first_onward;
    inward.fires_when_received = onward.trigger = static_cast<int>(traffic.triggers.size());
    (done == 0 ? flows[index] : flows.emplace_back()) = inward;
    traffic.triggers.push_back({.name = whole.name, .waiting = {flows.size()}, .hosts = {relay}});
    flows.push_back(onward);
  }
}

}  // namespace

void relay_flows(Network& plan) {
  if (plan.topology.server_size == 0) return;
  for (std::size_t index = 0, given = plan.traffic.flows.size(); index < given; ++index) {
    const Flow& flow = plan.traffic.flows[index];
    const std::optional<int> relay = needed_relay(plan.topology, plan.routes, flow.from, flow.to);
    if (relay && flow.stands_alone()) cut_into_pieces(plan.traffic, index, *relay);
  }
}

}  // namespace weft
