#include "constrained_random/nic_setup.hpp"

#include "weft/congestion/congestion_control.hpp"

namespace weft::test {
namespace {

/// The constrained-random test is its own firmware. These only say what a NIC is to report, and
/// whether it needs grants.
const char* listening_firmware(bool grants) {
  using enum EventKind;
  const EventSet all{opened, cut, acked, lost, timeout, marked, notified, requested, granted};
  [[maybe_unused]] static const bool kAdded =
      CongestionControls::add("constrained-random test", {.events = all}) &&
      CongestionControls::add("constrained-random test with grants",
                              {.events = all, .ungranted = 0.7});
  return grants ? "constrained-random test with grants" : "constrained-random test";
}

NicSpec draw_any(TestRng& rng) {
  NicSpec spec{.address = rng.below(65536), .ports = rng.pick({2, 2, 2, 1})};
  spec.latency = spec.clock.time_of(rng.chance(0.5) ? 0 : rng.mostly(0, 10, 1 << 24));
  spec.data_lanes = rng.between(1, 3);
  spec.connections = 64;
  spec.receive_slots = rng.wide(4, 1024);
  spec.payload = rng.chance(0.8) ? rng.wide(1, 130) : rng.wide(1, 65'000);
  spec.overhead = rng.mostly(0, 60, kMaxPacketBytes - spec.payload);
  spec.window = rng.chance(0.2) ? 0 : rng.mostly(1U, 400U, kMaxWindow);
  spec.ack_every = rng.mostly(1, 4, 255);
  spec.spray = rng.pick({"none", "oblivious", "ant", "reps", "bitmap", "mixed"});
  spec.entropies = rng.mostly(1, 100, 65536);
  spec.recovery = rng.pick({"none", "go-back-n", "selective", "selective", "dcp", "dcp"});
  spec.fabric_trims = (spec.recovery == "selective" || spec.recovery == "dcp") && rng.chance(0.7);
  spec.timeout = spec.clock.time_of(rng.mostly(20, 2000, (1 << 30) - 1));
  spec.retries = rng.pick({kMaxRetries, 7, rng.below(kMaxRetries)});
  spec.reach = 32U << rng.below(4);
  spec.tolerance = rng.mostly(0U, 20U, kMaxWindow);
  spec.reorder_wait = rng.mostly(0, 2, kMaxReorderWait);
  if (rng.chance(0.8))
    spec.congestion =
        rng.chance(0.8) ? listening_firmware(rng.chance(0.3)) : rng.pick({"dcqcn", "nscc", "rccc"});
  return spec;
}

/// Little holds a connection back but what the theme is about.
void clear_the_way(NicSpec& spec, TestRng& rng) {
  spec.latency = spec.clock.time_of(rng.below(4));
  spec.receive_slots = rng.between(32, 1024);
  spec.payload = rng.between(1, 32);
  spec.overhead = rng.below(32);
  spec.window = rng.between(256, 400);
  spec.timeout = spec.clock.time_of(rng.wide(3000, 1 << 29));
  spec.congestion = listening_firmware(false);
}

}  // namespace

NicSpec draw_nic(Theme theme, TestRng& rng) {
  NicSpec spec = draw_any(rng);
  if (is_calm(theme)) clear_the_way(spec, rng);
  if (theme == Theme::trimming) {
    spec.recovery = rng.pick({"selective", "dcp", "dcp"});
    spec.fabric_trims = true;
  }
  if (theme == Theme::stragglers) {
    spec.recovery = rng.pick({"selective", "dcp"});
    spec.reach = rng.pick({256, 256, 256, 128, 64, 32});
    spec.tolerance = rng.chance(0.7) ? 1000 : rng.below(256);
  }
  if (theme == Theme::one_way) {
    spec.recovery = spec.congestion = "none";
    spec.spray = rng.pick({"none", "oblivious"});
    spec.fabric_trims = false;
    spec.window = 0;
  }
  if (!spec.lanes().has_control && rng.chance(0.8)) spec.data_lanes = 4;
  spec.shares = rng.shares(spec.data_lanes);
  return spec;
}

NicMood draw_mood(Theme theme, const NicSpec& spec, TestRng& rng) {
  // DCP counts on each packet's coming once.
  const double copies =
      spec.reliable() && spec.recovery != "dcp" ? rng.pick({0.0, 0.0, 0.05, 0.5}) : 0;
  if (theme == Theme::crowd) {
    return {.posting = 1,
            .commanding = rng.pick({0.05, 0.5}),
            .least_packets = 1000,
            .most_packets = 100'000,
            .pace = rng.chance(0.7) ? rng.mostly(1U << 20, 1U << 24, 1U << 30) : 0};
  }
  if (theme == Theme::trimming) {
    return {.posting = 1,
            .trims = rng.pick({0.3, 0.6, 0.9}),
            .jitter = rng.pick({0, 100}),
            .most_packets = rng.pick({50, 600})};
  }
  if (theme == Theme::stragglers) {
    return {.posting = 1,
            .copies = copies,
            .marks = rng.pick({0.0, 0.1}),
            .stragglers = rng.pick({0.002, 0.01, 0.03}),
            .least_packets = rng.between(1, 300),
            .most_packets = rng.pick({300, 600, 2000})};
  }
  const double mishaps = spec.reliable() ? rng.pick({0.0, 0.0, 0.01, 0.1, 0.5, 1.0})
                                         : rng.pick({0.0, 0.0, 0.0, 0.001});
  return {.posting = rng.pick({1.0, 0.1, 0.01}),
          .commanding = rng.pick({0.0, 0.01, 0.05, 0.5}),
          .losses = spec.fabric_trims ? mishaps * rng.pick({0.2, 0.2, 1.0}) : mishaps,
          .trims = spec.fabric_trims ? mishaps : 0,
          .copies = copies,
          .marks = rng.pick({0.0, 0.1, 0.9}),
          .jitter = rng.pick({0, 0, 10, 100, 1000}),
          .most_packets = rng.pick({1, 4, 50, 600, 100'000})};
}

}  // namespace weft::test
