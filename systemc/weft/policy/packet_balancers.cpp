// Each packet takes the port with the least load. `adaptive` is an ideal that sees every queue, and
// `per-packet` goes by samples, as chips do.

#include "weft/policy/balancer.hpp"

namespace weft {
namespace {

class ByPacket final : public Balancer {
 public:
  int choose(const PortChoice& choice) override { return choice.lightest(choice.packet_hash()); }
};

std::unique_ptr<Balancer> make_by_packet(const SwitchSpec& /*spec*/) {
  return std::make_unique<ByPacket>();
}

const bool kAdded = Balancers::add("adaptive", {PortLoad::queue, Reordering::freely, make_by_packet,
                                                BalancerCode::adaptive}) &&
                    Balancers::add("per-packet", {PortLoad::sampled, Reordering::freely,
                                                  make_by_packet, BalancerCode::per_packet});

}  // namespace
}  // namespace weft
