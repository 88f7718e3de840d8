#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "input/node.hpp"
#include "plan/design.hpp"
#include "plan/sized_fabric.hpp"
#include "topoopt/search_record.hpp"

namespace weft {

/// How closely a device is modelled.
enum class Fidelity : std::uint8_t { tlm, cycle, rtl, lockstep };

/// In the order of the enum.
const std::vector<std::string>& fidelity_names();
inline bool uses_rtl(Fidelity fidelity) { return fidelity >= Fidelity::rtl; }

/// A stretch of simulated time.
struct Span {
  Time from;
  Time to;
};

inline constexpr std::size_t kMostWatchedPorts = 16384;

/// Ports whose utilisation and queue are recorded over time.
struct Watch {
  std::vector<Step> ports;
  std::optional<Time> interval;
};

Watch watch_all(const Topology& topology);

/// A run, checked and with every default settled. Nothing in it can still be bad input, and
/// nothing changes it once `resolve` has made it. Each of its bases is one stage of that work,
/// whose steps cannot see what later ones settle.
struct Plan : SizedFabric {
  std::vector<Fidelity> fidelities;  ///< by device
  std::optional<Span> measure;
  std::optional<Time> stop;
  Watch watch;
  bool fast_forward = false;
  std::vector<Design> designs;
  std::optional<SearchRecord> topoopt;

  Node settings;  ///< every setting in force; it reads back as the same scenario
  std::vector<std::string> warnings;

  /// The user's RTL for a device, or for a module inside Weft's; null if there is none.
  const Design* design_for(int device) const;
  const Design* module_design() const;
};

/// Makes the plan of a scenario's document. Throws `InputError`.
Plan resolve(const Node& document, Purpose purpose = Purpose::run);

}  // namespace weft
