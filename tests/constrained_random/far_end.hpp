#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "constrained_random/test_rng.hpp"
#include "weft/policy/credit_returner.hpp"

namespace weft::test {

/// The buffer at the far end of a link, and the link itself. Its moods last for a while.
class FarEnd {
 public:
  static BufferSpec draw_buffer(TestRng& rng, Lanes lanes, int largest, int control_bytes);

  explicit FarEnd(const BufferSpec& buffer) : buffer_(buffer) {}

  /// Before the first cycle. No constrained-random test is long enough to fill a large buffer, so
  /// the first credits turn its totals back, as if it had been sent that much already.
  void may_start_nearly_full(TestRng& rng);
  /// Until those credits are all told, the device must be given nothing to send.
  static bool is_starting(int tick, Lanes lanes) { return tick < lanes.count(); }
  void change_mood(TestRng& rng);
  /// Until its mood changes, it takes beats so often, and gives credit back at once.
  void take_steadily(double readiness);
  void hold(const Header& header);
  void drive(TestRng& rng, PortInputs& pins);

 private:
  using Cells = std::pair<std::uint8_t, std::uint32_t>;  // on a lane

  Credit next_credit(TestRng& rng);

  BufferSpec buffer_;
  CreditReturner returner_;
  std::deque<Cells> held_;
  std::vector<Cells> debts_;
  std::size_t debts_told_ = 0;
  double readiness_ = 1;
  double generosity_ = 1;
  bool is_down_ = false;
};

}  // namespace weft::test
