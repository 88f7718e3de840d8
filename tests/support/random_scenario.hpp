#pragma once

#include <cstdint>
#include <string>

namespace weft::test {

/// Which sizes of RTL a random scenario may call for; each new one takes a while to build.
enum class Sizes : std::uint8_t { few, many };

/// A small valid scenario, as YAML, drawn from every topology, traffic and mode that has RTL.
std::string random_scenario(std::uint64_t seed, Sizes sizes);

}  // namespace weft::test
