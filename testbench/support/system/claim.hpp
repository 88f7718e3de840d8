#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace weft {

/// Marks a temporary file or folder as in use. The mark ends with its process, however that ends.
class Claim {
 public:
  Claim() = default;
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

  /// False if it is gone: another process has cleared it away since it was made.
  bool take(const std::filesystem::path& path);

 private:
  int descriptor_ = -1;
};

/// Removes what has such a name in the folder, is this user's, and is claimed by no process.
void clear_unclaimed(const std::filesystem::path& folder,
                     const std::function<bool(const std::string& name)>& is_temporary);

}  // namespace weft
