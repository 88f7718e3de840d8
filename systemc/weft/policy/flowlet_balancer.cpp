// A flow keeps its port until it has been idle for a gap. Its next packet then starts a new
// flowlet, on the port with the least load.

#include <algorithm>
#include <vector>

#include "weft/policy/balancer.hpp"

namespace weft {
namespace {

/// Each input has a table. It keeps no tags, so flows whose hashes collide are taken for one.
class ByFlowlet final : public Balancer {
 public:
  explicit ByFlowlet(const SwitchSpec& spec)
      : gap_(spec.flowlet_gap_cycles()), entries_(spec.flowlets.entries), tables_(spec.ports) {}

  int choose(const PortChoice& choice) override {
    std::vector<Entry>& table = tables_[choice.input];
    table.resize(entries_);
    Entry& entry = table[choice.flow & (entries_ - 1)];
    const auto now = static_cast<std::uint32_t>(choice.now);
    if (now - entry.seen_at >= gap_ || !std::ranges::binary_search(choice.ports, entry.port))
      entry.port = choice.lightest(choice.packet_hash());
    entry.seen_at = now;
    return entry.port;
  }

 private:
  struct Entry {
    int port = -1;
    std::uint32_t seen_at = 0;  // it wraps, as the RTL's count of cycles does
  };

  Cycle gap_;
  std::uint32_t entries_;
  std::vector<std::vector<Entry>> tables_;  // by input; each is made for its first packet
};

std::unique_ptr<Balancer> make_by_flowlet(const SwitchSpec& spec) {
  return std::make_unique<ByFlowlet>(spec);
}

const bool kAdded = Balancers::add(
    "flowlet", {PortLoad::sampled, Reordering::after_gaps, make_by_flowlet, BalancerCode::flowlet});

}  // namespace
}  // namespace weft
