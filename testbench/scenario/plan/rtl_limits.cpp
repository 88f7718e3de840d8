#include "plan/rtl_limits.hpp"

#include "keys/nic_keys.hpp"
#include "keys/switch_keys.hpp"
#include "weft/policy/balancer.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {

std::optional<RtlLack> lack_of_rtl(const SwitchSpec& spec, int ports) {
  if (spec.has_output_queues()) return RtlLack{&keys::switch_::kQueueing, "output queues"};
  if (spec.shares_memory() && spec.is_router)
    return RtlLack{&keys::without_credit::kSharedBuffer, "a router with a shared buffer"};
  if (spec.banks > kMaxRtlBanks)
    return RtlLack{&keys::shared_memory::kBanks,
                   "more than " + std::to_string(kMaxRtlBanks) + " banks"};
  if (spec.queued_bytes(spec.largest_packet) > kMaxPacketBytes)
    return RtlLack{&keys::shared_memory::kCell, "a packet whose cells hold more than 65,535 B"};
  if (!balancer_of(spec).code) return RtlLack{&keys::switch_::kBalancing, spec.balancing};
  if (ports > kMaxRtlPorts)
    return RtlLack{nullptr, "more than " + std::to_string(kMaxRtlPorts) + " ports"};
  return std::nullopt;
}

std::optional<RtlLack> lack_of_rtl(const NicSpec& spec) {
  if (Sprayers::get(spec.spray).code) return std::nullopt;
  return RtlLack{&keys::nic::kSpray, "spray " + spec.spray};
}

}  // namespace weft
