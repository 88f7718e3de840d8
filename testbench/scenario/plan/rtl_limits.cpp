#include "plan/rtl_limits.hpp"

#include "keys/nic_keys.hpp"
#include "keys/switch_keys.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {

std::optional<RtlLack> lack_of_rtl(const SwitchSpec& spec, int ports) {
  if (spec.queueing == Queueing::output) return RtlLack{&keys::switch_::kQueueing, "output queues"};
  if (spec.shared_bytes != 0)
    return RtlLack{&keys::without_credit::kSharedBuffer, "a shared buffer"};
  if (spec.balancing == Balancing::containers)
    return RtlLack{&keys::switch_::kBalancing, "containers"};
  if (ports > kMaxRtlPorts)
    return RtlLack{nullptr, "more than " + std::to_string(kMaxRtlPorts) + " ports"};
  return std::nullopt;
}

std::optional<RtlLack> lack_of_rtl(const NicSpec& spec) {
  if (Sprayers::get(spec.spray).code) return std::nullopt;
  return RtlLack{&keys::nic::kSpray, "spray " + spec.spray};
}

}  // namespace weft
