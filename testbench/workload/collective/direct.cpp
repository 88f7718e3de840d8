// All data goes straight to where it is needed, at once.

#include "collective/algorithm.hpp"

namespace weft {
namespace {

int one_round(const GroupAxis& /*axis*/) { return 1; }

void to_each(const OwnPlace& place, int /*round*/, Round<Move>& moves) {
  for (int step = 1; step < place.size(); ++step) {
    moves.sends.push_back({place + step, place + step});
    moves.receives.push_back({place - step, place.own});
  }
}

void to_root(const OwnPlace& place, int /*round*/, Round<Move>& moves) {
  if (place.own != 0) return moves.sends.push_back({0, place.own});
  for (int peer = 1; peer < place.size(); ++peer) moves.receives.push_back({peer, peer});
}

constexpr Pattern kStar{one_round, to_root};

const bool kAdded = Algorithms::add("direct", {.arrange = as_one_line,
                                               .reduce_scatter = &kDirect,
                                               .all_to_all = &kDirect,
                                               .reduce = &kStar,
                                               .gather = &kStar,
                                               .preference = 2});

}  // namespace

const Pattern kDirect{one_round, to_each};

}  // namespace weft
