#include "scoreboard/scoreboard.hpp"

#include <fmt/format.h>

#include <functional>
#include <ranges>

#include "weft/base/failure.hpp"

namespace weft {
namespace {

constexpr std::size_t kMostRemembered = 1024;

[[noreturn]] void fail(int output, const std::string& what) {
  throw Failure(fmt::format("output {}: {}", output, what));
}

}  // namespace

void Scoreboard::enter(Cycle now, Expected packet) {
  if (history_.inside.empty()) now_ = now;
  packet.number = entered_++;
  packet.entered = now;
  packet.entered_in_free_cycles = free_cycles_;
  history_.inside.push_back(std::move(packet));
}

void Scoreboard::count_beat(int input) {
  Fill& fill = fills_[input];
  fill.most = std::max(fill.most, ++fill.beats);
}

/// A buffer that overflows shows only later, as any of several faults. This is the clue to it.
std::string Scoreboard::fullest(int input) const {
  if (fills_[input].most == 0) return {};
  return fmt::format("; the switch has held up to {} beats from port {}", fills_[input].most,
                     input);
}

void Scoreboard::mark_bad(int input) {
  auto latest_first = std::views::reverse(history_.inside);
  const auto packet = std::ranges::find(latest_first, input, &Expected::input);
  if (packet != latest_first.end()) packet->is_bad = true;
}

void Scoreboard::narrow(int output, std::span<const std::byte> beat, bool is_last) {
  auto& [candidates, offset] = outputs_[output];
  if (offset == 0) {
    for (auto packet = history_.inside.begin(); packet != history_.inside.end(); ++packet)
      candidates.push_back(packet);
  }
  // The one to explain a fault by is chosen before a sieve would leave none.
  const auto keep = [&](auto fits) -> std::optional<Place> {
    if (std::ranges::none_of(candidates, fits)) return choose(output, false);
    std::erase_if(candidates, std::not_fn(fits));
    return std::nullopt;
  };
  if (const auto likely = keep([&](Place packet) { return packet->has_at(offset, beat); })) {
    fail(output, offset == 0 || *likely == history_.inside.end()
                     ? explain_stranger(history_, beat) +
                           fullest(static_cast<int>(
                               std::ranges::max_element(fills_, {}, &Fill::most) - fills_.begin()))
                     : explain_damage(history_, **likely, offset, beat, is_last) +
                           fullest((*likely)->input));
  }
  const std::size_t end = offset + beat.size();
  if (const auto likely =
          keep([&](Place packet) { return !is_last || packet->bytes.size() == end; }))
    fail(output, explain_damage(history_, **likely, offset, beat, is_last));
  offset = end;
}

/// Of packets with equal bytes, the one that is the least to blame.
Scoreboard::Place Scoreboard::choose(int output, bool is_bad) {
  const std::vector<Place>& candidates = outputs_[output].candidates;
  const auto is_first_in_line = [&](Place packet) {
    return std::none_of(history_.inside.begin(), packet, [&](const Expected& other) {
      return other.input == packet->input && other.lane == packet->lane &&
             other.may_leave_by(output) && is_owed(other);
    });
  };
  // A bad packet that has been overtaken was dropped.
  const auto is_in_order = [&](Place packet) {
    const auto latest = latest_.find({packet->input, output, packet->lane});
    return latest == latest_.end() || latest->second.number < packet->number;
  };
  const auto best = std::ranges::max_element(candidates, {}, [&](Place packet) {
    return std::tuple(packet->may_leave_by(output), packet->is_bad == is_bad,
                      candidates.size() > 1 && is_in_order(packet),
                      candidates.size() > 1 && is_first_in_line(packet));
  });
  return best == candidates.end() ? history_.inside.end() : *best;
}

std::optional<PacketHandle> Scoreboard::leave(Cycle now, int output,
                                              std::span<const std::byte> beat, bool is_last,
                                              bool is_bad) {
  if (beat.empty() && !is_last) return std::nullopt;
  if (beat.empty() && outputs_[output].offset == 0) fail(output, "it sends a packet of no bytes");
  narrow(output, beat, is_last);
  const auto packet = choose(output, is_bad);
  if (!packet->may_leave_by(output))
    fail(output,
         fmt::format("it sends {}, which belongs at {}", packet->text(), packet->way_out()));
  --fills_[packet->input].beats;
  if (!is_last) return std::nullopt;

  check_whole(*packet, output, is_bad);
  packet->left = now;
  packet->left_by = output;
  outputs_[output] = {};
  for (Output& other : outputs_) std::erase(other.candidates, packet);
  history_.gone.splice(history_.gone.end(), history_.inside, packet);
  if (history_.gone.size() > kMostRemembered) history_.gone.pop_front();
  return history_.gone.back().handle;
}

void Scoreboard::check_whole(const Expected& packet, int output, bool is_bad) {
  if (packet.is_bad && promises_.bad_packets == BadPackets::dropped)
    fail(output,
         fmt::format("it sends {}, which came marked bad and is to be dropped", packet.text()));
  if (packet.is_bad != is_bad) {
    fail(output, packet.text() + (is_bad ? " came in sound, and leaves marked bad"
                                         : " came in marked bad, and leaves with no mark"));
  }
  if (!promises_.keeps_order) return;
  Expected& latest = latest_[{packet.input, output, packet.lane}];
  if (latest.number > packet.number) {
    fail(output, fmt::format("it sends {} out of order, after {}", packet.text(), latest.text()) +
                     fullest(packet.input));
  }
  latest = packet;
}

void Scoreboard::pass_time(Cycle now, bool is_held_back, bool has_moved) {
  const Cycle passed = is_held_back ? 0 : now - now_;
  now_ = now;
  free_cycles_ += passed;
  const auto oldest = std::ranges::find_if(history_.inside,
                                           [&](const Expected& packet) { return is_owed(packet); });
  silent_cycles_ = has_moved || oldest == history_.inside.end() ? 0 : silent_cycles_ + passed;
  if (oldest == history_.inside.end()) return;
  const bool is_late = free_cycles_ - oldest->entered_in_free_cycles > promises_.latency;
  if (!is_late && silent_cycles_ <= promises_.longest_silence) return;
  const auto leaves = [&](const Output& output) {
    return std::ranges::count(output.candidates, oldest) > 0;
  };
  throw Failure(fmt::format(
      "{} is still inside after {} cycles {}; {}", oldest->text(),
      is_late ? promises_.latency : promises_.longest_silence,
      is_late ? "in which nothing held the switch back" : "in which nothing moved",
      std::ranges::any_of(outputs_, leaves) ? "it has begun to leave, and its `last` has not come"
                                            : explain_wait(history_, *oldest)));
}

void Scoreboard::reset() {
  std::ranges::fill(outputs_, Output{});
  history_.wiped = std::exchange(history_.inside, {});
  history_.wiped.splice(history_.wiped.end(), history_.gone);
  std::ranges::fill(fills_, Fill{});
  latest_.clear();
  silent_cycles_ = 0;
}

bool Scoreboard::is_owed() const {
  return std::ranges::any_of(history_.inside,
                             [&](const Expected& packet) { return is_owed(packet); });
}

}  // namespace weft
