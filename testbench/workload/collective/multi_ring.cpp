// Several rings at once along each axis, which together load all of its links alike.

#include "collective/algorithm.hpp"

namespace weft {
namespace {

/// Walecki's rings: from the last place, in a zigzag over the others. Its turns use each link of an
/// odd mesh once each way. Those of an even mesh do so twice, with their reverses.
struct Zigzag {
  int size;
  int turn;

  int place_at(int position) const {
    const int others = size - 1;
    if (position == others) return others;
    const int offset = position % 2 == 1 ? (position + 1) / 2 : others - position / 2;
    return (turn + offset) % others;
  }
  int position_of(int place) const {
    const int others = size - 1;
    if (place == others) return others;
    const int offset = (place - turn + others) % others;
    if (offset == 0) return 0;
    return 2 * offset <= others ? 2 * offset - 1 : 2 * (others - offset);
  }
};

int rings_of(const GroupAxis& axis) {
  if (axis.size == 2) return 1;
  if (axis.is_mesh) return (axis.size - 1) * (axis.size % 2 == 0 ? 2 : 1);
  return axis.strides.empty() ? 1 : 2 * static_cast<int>(axis.strides.size());
}

/// The place so many steps further round one of the rings.
int along(const OwnPlace& place, int ring, int steps) {
  const GroupAxis& axis = place.axis;
  if (axis.is_mesh) {
    const Zigzag zigzag{axis.size, ring % (axis.size - 1)};
    const OwnPlace position{axis, zigzag.position_of(place.own), 0, false};
    return zigzag.place_at(position + (ring < axis.size - 1 ? steps : -steps));
  }
  const std::int64_t stride = axis.strides.empty() ? 1 : axis.strides[ring / 2];
  return place + static_cast<int>(stride * (ring % 2 == 0 ? steps : -steps) % axis.size);
}

void pass_on(const OwnPlace& place, int round, Round<Move>& moves) {
  const int rings = rings_of(place.axis);
  const int way = place.is_reversed ? -1 : 1;
  for (int ring = 0; ring < rings; ++ring) {
    const auto at = [&](int steps) { return along(place, ring, way * steps); };
    moves.sends.push_back({at(1), at(-round - 1), 1, ring, rings});
    moves.receives.push_back({at(-1), at(-round - 2), 1, ring, rings});
  }
}

constexpr Pattern kRings{[](const GroupAxis& axis) { return axis.size - 1; }, pass_on};

const bool kAdded = Algorithms::add("multi-ring", {.arrange = as_it_is,
                                                   .reduce_scatter = &kRings,
                                                   .slices = 2,
                                                   .rotates = true,
                                                   .preference = 4});

}  // namespace
}  // namespace weft
