// The permutations of BookSim 2, by its names and its definitions.

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "traffic/traffic.hpp"

namespace weft {
namespace {

/// Gives a host's partner from the bits of its number.
using BitRule = unsigned (*)(unsigned from, int bits);

const KeyTable kTable{"tornado", {"scenario.traffic"}};
const NestedKey kDimensions{kTable,
                            "dimensions",
                            Rule{"a mesh's or a torus's own, or one of all the hosts"},
                            "The dimensions that `tornado` and `neighbor` go round.",
                            {.list = true}};

unsigned complement(unsigned from, int /*bits*/) { return ~from; }
unsigned transpose(unsigned from, int bits) { return from << bits / 2 | from >> bits / 2; }
unsigned shuffle(unsigned from, int bits) { return from << 1 | from >> (bits - 1); }
unsigned reverse(unsigned from, int bits) {
  unsigned to = 0;
  for (int bit = 0; bit < bits; ++bit) to = to << 1 | (from >> bit & 1U);
  return to;
}

template <BitRule kRule>
Traffic by_bits(Section& section, const Topology& topology, Seed /*seed*/) {
  const auto hosts = static_cast<unsigned>(topology.workers());
  const int bits = std::countr_zero(hosts);
  const bool needs_halves = kRule == &transpose;
  if (hosts < 2 || !std::has_single_bit(hosts) || (needs_halves && bits % 2 != 0)) {
    section.refuse("pattern", fmt::format("needs a number of hosts that is a power of {}",
                                          needs_halves ? "four" : "two"));
  }
  std::vector<int> partners(hosts);
  for (unsigned from = 0; from < hosts; ++from)
    partners[from] = static_cast<int>(kRule(from, bits) % hosts);
  return traffic_to_partners(section, topology, partners);
}

/// A mesh's or a torus's own, or else one ring of all hosts.
std::vector<int> read_dimensions(Section& section, const Topology& topology) {
  const int hosts = topology.workers();
  std::vector<int> sizes;
  if (section.has(kDimensions)) {
    for (const Node& size : section.words(kDimensions))
      sizes.push_back(whole_number(size, {1, hosts}, "a dimension"));
  } else if (std::ranges::all_of(topology.levels, [](const Topology::Level& level) {
               return level.is_mesh || level.is_ring;
             })) {
    for (const Topology::Level& level : topology.levels) sizes.push_back(level.size);
  }
  double product = 1;
  for (const int size : sizes) product *= size;
  if (product != hosts && section.has(kDimensions))
    section.refuse(kDimensions, "should multiply to the number of hosts, " + std::to_string(hosts));
  if (product != hosts) sizes = {hosts};
  section.record_list(kDimensions, sizes);
  return sizes;
}

int nearly_half(int size) { return (size + 1) / 2 - 1; }
int one(int /*size*/) { return 1; }

/// Each goes the same step along every dimension.
template <int (*kStep)(int size)>
Traffic by_steps(Section& section, const Topology& topology, Seed /*seed*/) {
  std::vector<int> partners(topology.workers());
  for (int stride = 1; const int size : read_dimensions(section, topology)) {
    for (int from = 0; from < topology.workers(); ++from)
      partners[from] += (from / stride + kStep(size)) % size * stride;
    stride *= size;
  }
  return traffic_to_partners(section, topology, partners);
}

const bool kAdded =
    Patterns::add("bitcomp", by_bits<complement>) && Patterns::add("bitrev", by_bits<reverse>) &&
    Patterns::add("shuffle", by_bits<shuffle>) && Patterns::add("transpose", by_bits<transpose>) &&
    Patterns::add("tornado", by_steps<nearly_half>) && Patterns::add("neighbor", by_steps<one>);

}  // namespace
}  // namespace weft
