#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft {

enum class Collective : std::uint8_t {
  all_reduce,
  reduce_scatter,
  all_gather,
  all_to_all,
  broadcast,
  barrier,
  reduce,
  gather,
  scatter
};

/// In the order of the enum.
inline const std::vector<std::string>& collective_names() {
  static const std::vector<std::string> names{"all-reduce", "reduce-scatter", "all-gather",
                                              "all-to-all", "broadcast",      "barrier",
                                              "reduce",     "gather",         "scatter"};
  return names;
}
inline const std::string& name_of(Collective kind) {
  return collective_names()[static_cast<int>(kind)];
}

constexpr bool has_root(Collective kind) {
  return kind == Collective::broadcast || kind >= Collective::reduce;
}
constexpr bool reduces(Collective kind) {
  return kind == Collective::all_reduce || kind == Collective::reduce_scatter ||
         kind == Collective::reduce;
}

/// Bus bandwidth over algorithm bandwidth, as nccl-tests has it: how much of the size the busiest
/// member must send or receive.
constexpr double bus_factor(Collective kind, int members) {
  if (kind == Collective::broadcast || kind == Collective::reduce) return 1;
  return (kind == Collective::all_reduce ? 2.0 : 1.0) * (members - 1) / members;
}

}  // namespace weft
