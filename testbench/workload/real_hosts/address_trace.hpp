#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "input/input_error.hpp"

namespace weft {

/// Calls `visit(address, writes, where)` for each line that has a read or a write and its address,
/// in either order. Throws `InputError`.
void read_address_trace(const std::filesystem::path& file,
                        const std::function<void(std::uint64_t, bool, const Location&)>& visit);

}  // namespace weft
