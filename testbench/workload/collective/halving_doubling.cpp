// Partners 1, 2, 4, ... apart exchange half of what they hold. An odd factor of the group is halved
// by rounding up, round the line, which sends no byte more.

#include <bit>

#include "collective/algorithm.hpp"

namespace weft {
namespace {

Shape in_halves(const Shape& shape) {
  Shape halves;
  int left = members_of(shape);
  for (; left % 2 == 0; left /= 2) halves.push_back({2});
  if (left > 1) halves.push_back({left});
  return halves;
}

int halvings(const GroupAxis& axis) { return std::bit_width(static_cast<unsigned>(axis.size - 1)); }

/// The parts that a member still holds before a round.
int held(const OwnPlace& place, int round) { return (place.size() + (1 << round) - 1) >> round; }

void halve(const OwnPlace& place, int round, Round<Move>& moves) {
  const int kept = held(place, round + 1);
  const int given = held(place, round) - kept;
  moves.sends.push_back({place + kept, place + kept, given});
  moves.receives.push_back({place - kept, place.own, given});
}

void fold(const OwnPlace& place, int round, Round<Move>& moves) {
  const int before = held(place, round);
  const int after = held(place, round + 1);
  if (place.own >= after && place.own < before) moves.sends.push_back({place - after});
  if (place.own + after < before) moves.receives.push_back({place + after});
}

constexpr Pattern kHalving{halvings, halve};
constexpr Pattern kBinomial{halvings, fold, halvings};

const bool kAdded = Algorithms::add("halving-doubling", {.arrange = in_halves,
                                                         .reduce_scatter = &kHalving,
                                                         .all_to_all = &kDirect,
                                                         .reduce = &kBinomial});

}  // namespace
}  // namespace weft
