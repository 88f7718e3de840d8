#pragma once

// The cycles of the cores' pipelines, with no added latency. The RTL and the `cycle` model have
// these stages, and `tlm` waits for as long. docs/switch.md and docs/nic.md give them as tables.

namespace weft {

// A switch or a router, counted from a packet's first beat on its pins.
inline constexpr int kSwitchRouted = 1;   ///< it has its output, and is written to the buffer
inline constexpr int kSwitchGranted = 3;  ///< it is read from the buffer
inline constexpr int kSwitchDepth = 5;    ///< its first bit is out

inline constexpr int kGrantToWire = kSwitchDepth - kSwitchGranted;
inline constexpr int kWrittenToCrossed = kSwitchGranted - kSwitchRouted;

// A NIC, counted from a post or from a packet's last beat.
inline constexpr int kPinsToEngine = 3;  ///< an engine works on it
inline constexpr int kNicDepth = 5;      ///< the first bit of what it causes is out

inline constexpr int kEngineToWire = kNicDepth - kPinsToEngine;
/// From one packet of a connection to its next.
inline constexpr int kRequeue = 2;

}  // namespace weft
