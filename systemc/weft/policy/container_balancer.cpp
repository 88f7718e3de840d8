// GSE: the first packet of a container takes the shortest queue, and the others follow it.

#include <algorithm>
#include <vector>

#include "weft/policy/balancer.hpp"

namespace weft {
namespace {

/// Each container has an entropy of its own. A table remembers where recent ones went.
class ByContainer final : public Balancer {
 public:
  int choose(const PortChoice& choice) override {
    if (choice.header.kind != Kind::data) return choice.lightest(choice.packet_hash());
    containers_.resize(kSlots);
    Container& known = containers_[choice.flow_hash() % kSlots];
    if (known.flow != choice.flow || !std::ranges::binary_search(choice.ports, known.port))
      known = {choice.flow, choice.lightest(choice.flow_hash())};
    return known.port;
  }

 private:
  static constexpr std::size_t kSlots = 4096;

  struct Container {
    std::uint32_t flow = 0;
    int port = -1;
  };

  std::vector<Container> containers_;
};

std::unique_ptr<Balancer> make_by_container(const SwitchSpec& /*spec*/) {
  return std::make_unique<ByContainer>();
}

// Only a NIC that sprays gives a flow several containers.
const bool kAdded =
    Balancers::add("containers", {PortLoad::queue, Reordering::never, make_by_container});

}  // namespace
}  // namespace weft
