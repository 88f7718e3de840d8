#pragma once

#include "constrained_random/test_rng.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft::test {

/// Some states take many things going one way for long, which chance alone never does.
enum class Theme : std::uint8_t {
  anything,
  crowd,       ///< every connection waits in the pacer
  stragglers,  ///< one connection runs to the end of its reach, behind a late packet
  trimming,    ///< many connections have many headers sent back
  one_way,     ///< nothing comes back, so every lane carries data
};

/// Nothing but its own subject holds it up.
inline bool is_calm(Theme theme) { return theme != Theme::anything && theme != Theme::one_way; }

/// What a NIC's host, its firmware and the fabric do for a while.
struct NicMood {
  double posting = 0;
  double commanding = 0;
  double losses = 0;
  double trims = 0;
  double copies = 0;
  double marks = 0;
  double stragglers = 0;
  int jitter = 0;  ///< cycles
  int least_packets = 1;
  int most_packets = 1;
  std::uint32_t pace = 0;  ///< that all connections are near to, if any
};

NicSpec draw_nic(Theme theme, TestRng& rng);
NicMood draw_mood(Theme theme, const NicSpec& spec, TestRng& rng);

}  // namespace weft::test
