#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "traces/trace.hpp"

namespace weft {

/// The bytes of a tensor, in its storage.
struct Extent {
  std::uint64_t storage;
  std::uint64_t from;
  std::uint64_t to;

  auto operator<=>(const Extent&) const = default;
};

/// A node that runs on a GPU's stream.
struct Kernel {
  std::int64_t stream;
  std::vector<Extent> reads;
  std::vector<Extent> writes;
};

/// Makes each kernel, given by node, wait for the one before it on its stream, and for the earlier
/// ones on other streams that write the memory that it uses.
void order_kernels(const std::map<int, Kernel>& kernels, Trace::Rank& rank);

}  // namespace weft
