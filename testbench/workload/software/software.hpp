#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "input/section.hpp"

namespace weft {

/// How NCCL tells a peer that data is there: by a flag in each 8 B, in each 128 B, or after a
/// fence.
enum class Protocol : std::uint8_t { ll, ll128, simple };
inline constexpr std::array kProtocols{Protocol::ll, Protocol::ll128, Protocol::simple};
inline const char* name_of(Protocol protocol) {
  return std::array{"ll", "ll128", "simple"}[static_cast<int>(protocol)];
}

/// NCCL's rules differ among them.
enum class Gpu : std::uint8_t { ampere, hopper, blackwell };

struct ProtocolCosts {
  Time launch{};
  Time step{};
  Time proxy_latency{};
  Rate block_rate;
  std::optional<Rate> proxy_rate;
  double efficiency = 1;
};

/// Those of an all-reduce in the switches of a server.
struct NvlsCosts {
  Time launch{};
  int blocks = 1;
  double efficiency = 1;
};

/// What a collective library costs. docs/machines.md explains each.
struct Software {
  std::string name;
  Gpu gpu = Gpu::hopper;
  std::vector<Protocol> allowed;  ///< in the order of the enum
  int blocks = 1;
  Rate reduce_rate;
  Time proxy_time{};
  Time peer_time{};
  bool is_all_peer_to_peer = false;
  std::array<ProtocolCosts, kProtocols.size()> protocols;
  std::optional<NvlsCosts> nvls;  ///< none if `auto` is not to use it

  bool allows(Protocol protocol) const { return std::ranges::count(allowed, protocol) != 0; }
  const ProtocolCosts& costs(Protocol of) const { return protocols[static_cast<int>(of)]; }
};

/// The presets, and `ideal`.
std::vector<std::string> software_names();
/// None if it is ideal. Throws `InputError`.
std::optional<Software> read_software(Section& parent, const std::string& key);

}  // namespace weft
