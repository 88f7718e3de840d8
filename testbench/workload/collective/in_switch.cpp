// Algorithms in which the switches add and copy. `in-switch` is after InfiniBand's SHARP, where the
// sum turns round in the switch. `nvls` is after NVLink's, where each member gets the sum of one
// part and then multicasts that.

#include "collective/algorithm.hpp"

namespace weft {
namespace {

int single_round(const GroupAxis& /*axis*/) { return 1; }

void sum_each_part(const OwnPlace& place, int /*round*/, Round<Move>& moves) {
  // A member's own share of its part goes through the switch too.
  for (int step = place.is_reversed ? 1 : 0; step < place.size(); ++step)
    moves.sends.push_back({.peer = place + step, .first = place + step, .via = Via::reduce});
  moves.receives.push_back({.peer = place.own, .first = place.own, .via = Via::reduce});
  if (!place.is_reversed) return;
  for (Move& move : moves.sends) move.via = Via::multicast;
  moves.receives.front().via = Via::multicast;
}

void sum_all_parts(const OwnPlace& place, int /*round*/, Round<Move>& moves) {
  if (place.is_reversed) return;
  moves.sends.push_back({.peer = place.own, .count = place.size(), .via = Via::all_reduce});
  moves.receives = moves.sends;
}

/// It is only run backwards.
void copy_from_root(const OwnPlace& place, int /*round*/, Round<Move>& moves) {
  (place.own == 0 ? moves.receives : moves.sends).push_back({.peer = 0, .via = Via::multicast});
}

void pass_all_parts_up(const OwnPlace& place, int round, Round<Move>& moves) {
  kTree.add_moves(place, round, moves);
  for (std::vector<Move>* some : {&moves.sends, &moves.receives}) {
    for (Move& move : *some) move.count = place.size();
  }
}

constexpr Pattern kSumOfEachPart{single_round, sum_each_part};
constexpr Pattern kSumOfAllParts{single_round, sum_all_parts};
constexpr Pattern kCopyFromRoot{single_round, copy_from_root};
constexpr Pattern kTreeOfAllParts{[](const GroupAxis& axis) { return kTree.rounds(axis); },
                                  pass_all_parts_up,
                                  [](const GroupAxis& axis) { return kTree.depth(axis); }};

bool sums_for_all(Collective kind) {
  return kind == Collective::all_reduce || kind == Collective::barrier;
}

const Pattern* as_sharp(Collective kind, const Shape& shape, int axis) {
  if (sums_for_all(kind)) return axis + 1 == std::ssize(shape) ? &kSumOfAllParts : &kSumOfEachPart;
  if (kind == Collective::broadcast) return &kCopyFromRoot;
  return kind == Collective::all_gather ? &kSumOfEachPart : nullptr;
}

const Pattern* as_nvls(Collective kind, const Shape& /*shape*/, int axis) {
  if (sums_for_all(kind)) return axis == 0 ? &kSumOfEachPart : &kTreeOfAllParts;
  if (kind == Collective::all_gather) return axis == 0 ? &kSumOfEachPart : &kRing;
  return nullptr;
}

const bool kAdded =
    Algorithms::add("in-switch", {.arrange = by_servers, .in_switches = as_sharp, .slices = 16}) &&
    Algorithms::add("nvls",
                    {.arrange = by_servers, .in_switches = as_nvls, .slices = 16, .variants = 2});

}  // namespace
}  // namespace weft
