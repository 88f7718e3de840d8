#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

std::uint16_t one_path(PathMemory& /*paths*/, const SprayDraw& draw) { return draw.own; }
std::uint16_t any_path(PathMemory& /*paths*/, const SprayDraw& draw) { return draw.fresh; }

const bool kAdded = Sprayers::add("none", {SprayCode::none, one_path}) &&
                    Sprayers::add("oblivious", {SprayCode::oblivious, any_path});

}  // namespace
}  // namespace weft
