#pragma once

// The words that name some devices: a network, a role, a device or a range of them.

#include <string>
#include <vector>

#include "topology/topology.hpp"

namespace weft {

/// What a word selects. Settings that are given in a narrower way refine the others.
struct Selection {
  enum class Way : std::uint8_t { network, role, name };

  Way way = Way::name;
  std::vector<int> devices;  ///< rising; none if the topology lacks that role, or servers
  /// Of the devices or, for hosts, of the NICs that are meant.
  int network = kMainNetwork;
};

/// Whether it is a place that a device can have in the main network, such as `leaf`.
bool is_role(const std::string& word);

/// Throws `InputError` if the word names nothing that a topology could have.
Selection select(const Topology& topology, const std::string& word, const Location& where);

/// A device, or a range such as `T0..T7` or `H0..H63:8`. Throws `InputError`.
std::vector<int> devices_named(const Topology& topology, const std::string& word,
                               const Location& where);

/// A host's own name or, for a NIC beside its first, HOST@NETWORK.
std::string nic_name(const Topology& topology, int host, int network);

}  // namespace weft
