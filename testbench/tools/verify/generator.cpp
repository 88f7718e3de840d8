#include <algorithm>

#include "traffic/traffic.hpp"
#include "verify/stimulus.hpp"

namespace weft {
namespace {

using enum Stimulus::Kind;

/// Draws one constrained-random case.
class Generator {
 public:
  Generator(const Constraints& constraints, Seed seed) : can_(constraints), rng_(seed) {}

  Stimuli draw() {
    add_packets();
    if (has(can_.stalls, 0.7)) add_spans(stall);
    if (has(can_.starves, 0.5)) add_spans(starve);
    if (has(can_.waits_for_valid, 0.2)) {
      // To the end, so that a device which waits for the bench in turn hangs.
      for (int port = 0; port < can_.outputs; ++port)
        stimuli_.push_back({.kind = wait_for_valid, .port = port, .cycles = 10'000'000});
    }
    for (int count = has(can_.resets, 0.3) ? between(1, 2) : 0; count > 0; --count) add_reset();
    std::ranges::stable_sort(stimuli_, {}, &Stimulus::at);
    return stimuli_;
  }

 private:
  enum class Sizes : std::uint8_t { mixed, shortest, longest };
  enum class Pattern : std::uint8_t { uniform, one_output, one_input, pairs };

  bool has(bool is_allowed, double probability) { return rng_.chance(probability) && is_allowed; }
  int between(int least, int most) { return least + rng_.below(most - least + 1); }
  template <class Value>
  Value pick(std::initializer_list<Value> options) {
    return options.begin()[rng_.below(static_cast<int>(options.size()))];
  }

  int draw_size(Sizes sizes) {
    const int least = can_.least_bytes;
    const int most = can_.most_bytes;
    const int beat = can_.beat_bytes;
    int bytes = sizes == Sizes::longest ? pick({most, most, most - 1, most - beat})
                                        : pick({least, least, least + 1, beat});
    if (sizes == Sizes::mixed) {
      const int near_a_beat = beat * between(1, 4) + between(-1, 1);
      bytes = pick({least, most, near_a_beat, near_a_beat, near_a_beat, between(least, most),
                    least + rng_.below(8 * beat), least + rng_.below(8 * beat)});
    }
    return std::clamp(bytes / can_.byte_step * can_.byte_step, least, most);
  }

  void add_packets() {
    const Pattern pattern = pick({Pattern::uniform, Pattern::uniform, Pattern::one_output,
                                  Pattern::one_output, Pattern::one_input, Pattern::pairs});
    const Sizes sizes = pick({Sizes::mixed, Sizes::mixed, Sizes::mixed, Sizes::shortest,
                              Sizes::shortest, Sizes::longest});
    const double bad_share = has(can_.errors, 0.5) ? 0.2 : 0;
    const double slow_share = has(can_.gaps, 0.4) ? 0.4 : 0;
    const auto destinations = static_cast<int>(can_.destinations.size());
    const int chosen = rng_.below(destinations);
    const int count = between(divide_up(can_.most_packets, 4), can_.most_packets);
    for (int number = 0; number < count; ++number) {
      const int input =
          pattern == Pattern::one_input ? chosen % can_.inputs : rng_.below(can_.inputs);
      const int any = rng_.below(destinations);
      const int place = pattern == Pattern::one_output ? chosen
                        : pattern == Pattern::pairs    ? (input + chosen) % destinations
                                                       : any;
      stimuli_.push_back({.port = input,
                          .to = can_.destinations[place],
                          .bytes = draw_size(sizes),
                          .lane = rng_.below(can_.lanes),
                          .gap = rng_.chance(slow_share) ? between(1, 3) : 0,
                          .is_bad = rng_.chance(bad_share)});
      span_ += std::max(divide_up(stimuli_.back().bytes, can_.beat_bytes), 1);
    }
    if (pattern == Pattern::uniform || pattern == Pattern::pairs)
      span_ = divide_up(span_, can_.inputs);
    // All at once, at about the rate that they can leave, or with room between them.
    const int spread = pick({0, 0, 1, 3}) * span_;
    for (Stimulus& each : stimuli_) each.at = rng_.below(spread + 1);
    span_ = std::max(span_, spread);
  }

  void add_spans(Stimulus::Kind kind) {
    for (int count = between(1, 2 * can_.outputs); count > 0; --count) {
      stimuli_.push_back({.kind = kind,
                          .port = rng_.below(can_.outputs),
                          .at = rng_.chance(0.3) ? 0 : rng_.below(span_),
                          .cycles = between(1, pick({4, 40, span_ + 40, 2 * span_ + 40})),
                          .percent = kind == stall ? pick({100, 100, 90, 50, 10}) : 100});
    }
  }

  /// Traffic follows it, to show up whatever has survived.
  void add_reset() {
    const Cycle at = between(1, span_);
    stimuli_.push_back({.kind = reset, .at = at});
    for (Stimulus& each : stimuli_) {
      if (each.kind == packet && rng_.chance(0.3)) each.at = at + 1 + rng_.below(8);
    }
  }

  const Constraints& can_;
  Rng rng_;
  Stimuli stimuli_;
  int span_ = 0;  // about as many cycles as the packets take
};

}  // namespace

Stimuli draw_case(const Constraints& constraints, Seed seed) {
  return Generator(constraints, seed / "stimulus").draw();
}

}  // namespace weft
