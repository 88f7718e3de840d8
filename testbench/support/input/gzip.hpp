#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace weft {

/// The bytes of a file, unpacked if it is gzipped. Throws `InputError` beyond `most_bytes`.
std::string load_unpacked(const std::filesystem::path& file, std::size_t most_bytes);

}  // namespace weft
