// Each member sends only to the next. In an all-to-all, round i goes i places on.

#include "collective/algorithm.hpp"

namespace weft {
namespace {

int one_fewer(const GroupAxis& axis) { return axis.size - 1; }

void pass_on(const OwnPlace& place, int round, Round<Move>& moves) {
  // Backwards it is mirrored, so that both halves of an all-reduce use the same links.
  const int way = place.is_reversed ? -1 : 1;
  moves.sends.push_back({place + way, place - way * (round + 1)});
  moves.receives.push_back({place - way, place - way * (round + 2)});
}

void shift(const OwnPlace& place, int round, Round<Move>& moves) {
  moves.sends.push_back({place + (round + 1), place + (round + 1)});
  moves.receives.push_back({place - (round + 1), place.own});
}

void pass_to_root(const OwnPlace& place, int round, Round<Move>& moves) {
  if (round == 0 && place.own + 1 < place.size()) moves.receives.push_back({place + 1});
  if (round == 1 && place.own > 0) moves.sends.push_back({place - 1});
}

constexpr Pattern kShifts{one_fewer, shift};

// While one slice is on its way, the other has the link.
const bool kAdded = Algorithms::add("ring", {.arrange = as_one_line,
                                             .reduce_scatter = &kRing,
                                             .all_to_all = &kShifts,
                                             .reduce = &kChain,
                                             .slices = 2,
                                             .is_one_ring = true,
                                             .preference = 3});

}  // namespace

const Pattern kRing{one_fewer, pass_on};
const Pattern kChain{[](const GroupAxis&) { return 2; }, pass_to_root, one_fewer};

}  // namespace weft
