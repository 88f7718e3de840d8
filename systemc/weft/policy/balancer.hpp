#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "weft/base/random.hpp"
#include "weft/base/registry.hpp"
#include "weft/protocol/layout.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// A packet that has two or more ports to choose from.
struct PortChoice {
  const Header& header;
  int input;
  Cycle now;
  std::uint32_t flow;          ///< a hash of its source, destination and entropy
  std::span<const int> ports;  ///< in rising order
  /// Of each of those. There are none if the balancer reads no load.
  std::span<const std::uint32_t> loads;

  /// A random word that is the same for all packets of its flow.
  std::uint32_t flow_hash() const { return mix(flow); }
  /// And one that differs for each.
  std::uint32_t packet_hash() const { return mix(flow ^ (header.serial << 16)); }
  /// The port with the least load. A random word decides among equals.
  int lightest(std::uint32_t random) const;
};

/// Chooses each packet's port, in one switch or router.
class Balancer {
 public:
  Balancer() = default;
  Balancer(const Balancer&) = delete;
  Balancer& operator=(const Balancer&) = delete;
  virtual ~Balancer() = default;

  virtual int choose(const PortChoice& choice) = 0;
};

/// What a balancer is told of each port.
enum class PortLoad : std::uint8_t {
  none,
  queue,   ///< the bytes that wait on the packet's lane
  sampled  ///< the band that `LoadSampler` gives it
};

enum class Reordering : std::uint8_t {
  never,
  after_gaps,  ///< if a flow pauses, and its earlier packets are held up for longer than that
  freely
};

struct BalancerKind {
  PortLoad load = PortLoad::none;
  Reordering reorders = Reordering::freely;
  /// Null for ECMP, which `RouteSelector` does itself, since most packets take it.
  std::unique_ptr<Balancer> (*make)(const SwitchSpec& spec) = nullptr;
  std::optional<BalancerCode> code;  ///< selects its twin in the RTL, if it has one
};

using Balancers = Registry<BalancerKind>;

inline const BalancerKind& balancer_of(const SwitchSpec& spec) {
  return Balancers::get(spec.balancing);
}
/// Whether it needs the lengths of its queues, as they are or a fixed time ago.
inline bool routes_by_queues(const SwitchSpec& spec) {
  return balancer_of(spec).load == PortLoad::queue || spec.ugal_bias;
}
/// Whether a packet's port can depend on other packets.
inline bool adapts(const SwitchSpec& spec) {
  return balancer_of(spec).make != nullptr || spec.ugal_bias;
}

}  // namespace weft
