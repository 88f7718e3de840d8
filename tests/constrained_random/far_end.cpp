#include "constrained_random/far_end.hpp"

namespace weft::test {

BufferSpec FarEnd::draw_buffer(TestRng& rng, Lanes lanes, int largest, int control_bytes) {
  BufferSpec buffer{lanes, rng.chance(0.2) ? 65536U : rng.wide(2U, 16384U)};
  if (rng.chance(0.25)) buffer.flow_control = static_cast<FlowControl>(rng.between(1, 3));
  buffer.reserve = buffer.cells_of(largest);
  buffer.control_packet = buffer.cells_of(control_bytes);
  const bool is_vast = rng.chance(0.3);
  const auto cells = [&](std::uint32_t usual) {
    return is_vast ? static_cast<std::uint32_t>(rng.bits(rng.between(10, kCreditBits - 1)))
                   : rng.mostly(0U, usual, 1U << 20);
  };
  do {
    buffer.own = rng.chance(0.4) ? 0 : cells(8 * buffer.reserve);
    buffer.shared = cells(32 * buffer.reserve);
    buffer.control = buffer.control_packet + cells(16 * buffer.control_packet);
  } while (buffer.cells() >= 1U << (kCreditBits - 1));
  return buffer;
}

void FarEnd::may_start_nearly_full(TestRng& rng) {
  if (!rng.chance(buffer_.cells() > 1000 * buffer_.reserve ? 0.9 : 0.4)) return;
  const auto most_of = [&](std::uint32_t cells) {
    return cells - rng.mostly(0U, 8 * buffer_.reserve, cells);
  };
  std::uint32_t pool = most_of(buffer_.shared);
  const int first = rng.below(buffer_.lanes.data);
  for (int lane = 0; lane < buffer_.lanes.count() && buffer_.uses_credit(); ++lane) {
    if (lane >= buffer_.lanes.data) {
      debts_.emplace_back(lane, most_of(buffer_.control));
      continue;
    }
    const bool is_last = lane + 1 == buffer_.lanes.data;
    const std::uint32_t borrowed = is_last ? pool : rng.pick({0U, pool / 3, pool});
    pool -= borrowed;
    debts_.emplace_back(
        (first + lane) % buffer_.lanes.data,
        borrowed > 0 ? buffer_.own + buffer_.reserve + borrowed : most_of(buffer_.own));
  }
}

void FarEnd::change_mood(TestRng& rng) {
  readiness_ = rng.pick({1.0, 1.0, 1.0, 1.0, 0.9, 0.5, 0.1, 0.0});
  generosity_ = rng.pick({1.0, 1.0, 0.5, 0.5, 0.05, 0.0});
  is_down_ = rng.chance(0.15);
}

void FarEnd::take_steadily(double readiness) {
  readiness_ = readiness;
  generosity_ = 1;
}

void FarEnd::hold(const Header& header) {
  if (buffer_.uses_credit()) held_.emplace_back(header.lane, buffer_.cells_of(header.length));
}

void FarEnd::drive(TestRng& rng, PortInputs& pins) {
  pins.tx_ready = rng.chance(readiness_);
  pins.link_down = is_down_;
  pins.credit = next_credit(rng);
}

Credit FarEnd::next_credit(TestRng& rng) {
  if (debts_told_ < debts_.size()) {
    const auto [lane, cells] = debts_[debts_told_++];
    return returner_.free(lane, -cells);
  }
  if (!debts_.empty() && rng.chance(0.005)) {
    auto& [lane, cells] = debts_[rng.below(static_cast<int>(debts_.size()))];
    const std::uint32_t paid = rng.mostly(0U, 2 * buffer_.reserve, cells);
    cells -= paid;
    return returner_.free(lane, paid);
  }
  if (buffer_.flow_control == FlowControl::pfc && rng.chance(0.05)) {
    const auto paused = static_cast<LaneSet>(rng.bits(16)) & buffer_.lanes.all();
    return {.valid = true, .total = rng.chance(generosity_) ? 0 : paused};
  }
  if (held_.empty() || !rng.chance(generosity_)) return {};
  const auto freed = held_.begin() + rng.mostly<int>(0, 0, static_cast<int>(held_.size()) - 1);
  const auto [lane, cells] = *freed;
  held_.erase(freed);
  return returner_.free(lane, cells);
}

}  // namespace weft::test
