#include "storm/far_end.hpp"

namespace weft::test {

BufferSpec FarEnd::draw_buffer(Weather& weather, Lanes lanes, int largest, int control_bytes) {
  BufferSpec buffer{lanes, weather.chance(0.2) ? 65536U : weather.wide(2U, 16384U)};
  if (weather.chance(0.25)) buffer.flow_control = static_cast<FlowControl>(weather.between(1, 3));
  buffer.reserve = buffer.cells_of(largest);
  buffer.control_packet = buffer.cells_of(control_bytes);
  const bool is_vast = weather.chance(0.3);
  const auto cells = [&](std::uint32_t usual) {
    return is_vast ? static_cast<std::uint32_t>(weather.bits(weather.between(10, kCreditBits - 1)))
                   : weather.mostly(0U, usual, 1U << 20);
  };
  do {
    buffer.own = weather.chance(0.4) ? 0 : cells(8 * buffer.reserve);
    buffer.shared = cells(32 * buffer.reserve);
    buffer.control = buffer.control_packet + cells(16 * buffer.control_packet);
  } while (buffer.cells() >= 1U << (kCreditBits - 1));
  return buffer;
}

void FarEnd::may_start_nearly_full(Weather& weather) {
  if (!weather.chance(buffer_.cells() > 1000 * buffer_.reserve ? 0.9 : 0.4)) return;
  const auto most_of = [&](std::uint32_t cells) {
    return cells - weather.mostly(0U, 8 * buffer_.reserve, cells);
  };
  std::uint32_t pool = most_of(buffer_.shared);
  const int first = weather.below(buffer_.lanes.data);
  for (int lane = 0; lane < buffer_.lanes.count() && buffer_.uses_credit(); ++lane) {
    if (lane >= buffer_.lanes.data) {
      debts_.emplace_back(lane, most_of(buffer_.control));
      continue;
    }
    const bool is_last = lane + 1 == buffer_.lanes.data;
    const std::uint32_t borrowed = is_last ? pool : weather.pick({0U, pool / 3, pool});
    pool -= borrowed;
    debts_.emplace_back(
        (first + lane) % buffer_.lanes.data,
        borrowed > 0 ? buffer_.own + buffer_.reserve + borrowed : most_of(buffer_.own));
  }
}

void FarEnd::change_mood(Weather& weather) {
  readiness_ = weather.pick({1.0, 1.0, 1.0, 1.0, 0.9, 0.5, 0.1, 0.0});
  generosity_ = weather.pick({1.0, 1.0, 0.5, 0.5, 0.05, 0.0});
  is_down_ = weather.chance(0.15);
}

void FarEnd::take_steadily(double readiness) {
  readiness_ = readiness;
  generosity_ = 1;
}

void FarEnd::hold(const Header& header) {
  if (buffer_.uses_credit()) held_.emplace_back(header.lane, buffer_.cells_of(header.length));
}

void FarEnd::drive(Weather& weather, PortInputs& pins) {
  pins.tx_ready = weather.chance(readiness_);
  pins.link_down = is_down_;
  pins.credit = next_credit(weather);
}

Credit FarEnd::next_credit(Weather& weather) {
  if (debts_told_ < debts_.size()) {
    const auto [lane, cells] = debts_[debts_told_++];
    return returner_.free(lane, -cells);
  }
  if (!debts_.empty() && weather.chance(0.005)) {
    auto& [lane, cells] = debts_[weather.below(static_cast<int>(debts_.size()))];
    const std::uint32_t paid = weather.mostly(0U, 2 * buffer_.reserve, cells);
    cells -= paid;
    return returner_.free(lane, paid);
  }
  if (buffer_.flow_control == FlowControl::pfc && weather.chance(0.05)) {
    const auto paused = static_cast<LaneSet>(weather.bits(16)) & buffer_.lanes.all();
    return {.valid = true, .total = weather.chance(generosity_) ? 0 : paused};
  }
  if (held_.empty() || !weather.chance(generosity_)) return {};
  const auto freed = held_.begin() + weather.mostly<int>(0, 0, static_cast<int>(held_.size()) - 1);
  const auto [lane, cells] = *freed;
  held_.erase(freed);
  return returner_.free(lane, cells);
}

}  // namespace weft::test
