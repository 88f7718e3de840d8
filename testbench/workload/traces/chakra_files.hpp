#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

namespace weft {

/// The files of a Chakra trace, one for each rank.
struct ChakraFiles {
  std::vector<std::filesystem::path> by_rank;
  std::filesystem::path next;  ///< that one more rank would have
};

/// Those of PREFIX.RANK.et, with .gz or not, given one of them, the prefix or their folder. Throws
/// `InputError` if a rank is missing.
ChakraFiles find_chakra_files(const std::filesystem::path& given);

/// Calls `visit` for each message of a file, gzipped or not. Throws `InputError`.
void for_each_message(const std::filesystem::path& file,
                      const std::function<void(std::string_view)>& visit);

}  // namespace weft
