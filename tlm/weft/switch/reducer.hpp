#pragma once

#include <array>
#include <functional>
#include <map>
#include <queue>
#include <vector>

#include "weft/base/ring.hpp"
#include "weft/checkers/transit_checker.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// A switch's adder and its memory of partial sums, between the links and the route stage.
///
/// Packets pass it in order of time. Of those that make one sum, all but the last are sent to an
/// address with no route, which frees their credit. The last goes on as the result. A packet that
/// waits for the adder holds up those behind it at its input.
class Reducer {
 public:
  using Release = std::function<void(int input, PacketHandle handle)>;

  /// Keeps references to both.
  Reducer(const SwitchSetup& setup, TransitChecker& transit);

  void add(int input, PacketHandle handle);
  /// Releases what it can before `until`, and returns when it next has to. Throws `Failure`.
  Time run(Time until, const Release& release);

 private:
  struct Input {
    Ring<PacketHandle> waiting;
    Time free_at{};
  };
  struct Sum {
    int contributions = 0;
    Time whole_at{};
  };

  void await_first(int input);
  /// Returns the soonest that its last bit can go on.
  Time add_up(Header& header, const GroupTable::Reduction& reduction, Time start, Time tail);

  const SwitchSetup& setup_;
  TransitChecker& transit_;
  double ps_per_byte_;
  std::vector<Input> inputs_;
  std::priority_queue<std::pair<Time, int>, std::vector<std::pair<Time, int>>, std::greater<>>
      turns_;
  std::map<std::array<std::int64_t, 4>, Sum> sums_;  // by address, connection, message and serial
  std::int64_t held_bytes_ = 0;
  Time adder_free_at_{};
};

}  // namespace weft
