#pragma once

// What PyTorch records of an operator's arguments. Chakra's converter passes it on as Python text.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "traces/streams.hpp"

namespace weft::pytorch {

/// By name, their ranks in order; none stands for all.
using Groups = std::map<std::string, std::vector<int>>;

/// The process groups that the arguments list, if any; nothing if their list is malformed.
std::optional<Groups> groups_in(std::string_view arguments);

std::vector<Extent> tensors_in(std::string_view arguments);
/// The tensors that an operator returns. One that returns none works in place.
std::vector<Extent> results_of(std::string_view inputs, std::string_view outputs);

/// The call of torch.distributed that launches a kernel of communication. It has what the converter
/// leaves out of the kernel's node.
struct Launcher {
  std::optional<int> rank;  ///< the peer, or a broadcast's root, among the ranks of the group
  std::vector<Extent> results;
};
/// Nothing for any other operator.
std::optional<Launcher> launcher_of(std::string_view name, std::string_view inputs,
                                    std::string_view outputs);

}  // namespace weft::pytorch
