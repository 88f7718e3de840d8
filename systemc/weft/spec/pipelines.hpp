#pragma once

// The cycles of the cores' pipelines, with no added latency. The RTL and the `cycle` model have
// these stages, and `tlm` waits for as long. docs/switch.md and docs/nic.md give them as tables.

#include "weft/protocol/layout.hpp"

namespace weft {

// A switch or a router, counted from a beat on its pins.
inline constexpr int kSwitchAdmitted = 6;  ///< its packet is kept or refused
inline constexpr int kSwitchRouted = 7;    ///< `routed` shows that
inline constexpr int kSwitchGranted = 11;  ///< it is matched, or a match that waited for it is over
inline constexpr int kSwitchDepth = 15;    ///< its first bit is out
/// A later beat of a packet that is cut through can be out.
inline constexpr int kSwitchThrough = 12;

inline constexpr int kGrantToCharge = 3;
inline constexpr int kGrantToWire = kSwitchDepth - kSwitchGranted;
/// From the end of a match: the packet's room is given up, and a paused lane is looked at.
inline constexpr int kFreeToRelease = 3;
inline constexpr int kReleaseToResume = 2;
/// From an admission or a match until it shows in its queue's length: to routing, and to admission.
inline constexpr int kQueuedToRouting = 4;
inline constexpr int kQueuedToAdmission = 5;

// A shared memory has those stages up to the match. Then it reads the packet from its bank.
inline constexpr int kGrantToBank = 4;  ///< it may have the bank
inline constexpr int kBankToWire = 4;
inline constexpr int kSharedDepth = kSwitchGranted + kGrantToBank + kBankToWire;
inline constexpr int kSharedThrough = 13;
/// Beside one for each cell, the cycles for which a packet has its bank and its output.
inline constexpr int kBankTurnCycles = 2;
/// From an admission until the ring of banks sees its cells.
inline constexpr int kAdmittedToFill = 5;
/// The descriptors that an output holds, and the cycles from one's getting its bank until the
/// output can be matched with another in its place.
inline constexpr unsigned kUnreadPackets = 2;
inline constexpr int kBankToSlot = 2;
/// From a change in an account until the dynamic threshold follows.
inline constexpr int kAccountToPool = 6;

/// What a replicator adds to a packet's way.
inline constexpr int kReplicationCycles = 6;

// Any port.
inline constexpr int kCreditToOpen = 3;  ///< from a credit or a pause on the pins
inline constexpr int kChargeToOpen = 4;
inline constexpr int kChargeToRank = 3;  ///< until the lanes' arbiter counts it

// A NIC. A job's step is timed by its last cycle.
inline constexpr int kPostToDue = 6;
inline constexpr int kArrivalToDue = 2;  ///< from a packet's last beat
inline constexpr int kChoiceToStep = 2 + kNicSendCycles;
inline constexpr int kTakenToTracked = 2 + kNicReceiveCycles;
inline constexpr int kStepToWire = 2;
/// From one packet of a connection to its next, and from any push to the step that it leads to.
inline constexpr int kRequeue = 1 + kChoiceToStep;
/// From a post to its first bit.
inline constexpr int kNicDepth = kPostToDue + kRequeue + kStepToWire;

}  // namespace weft
