#pragma once

#include <filesystem>
#include <string>

#include "system/claim.hpp"

namespace weft {

/// A new folder, removed with all that it holds: by the next to be made, if its process is killed.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path path_;
  Claim claim_;
};

std::string read_file(const std::filesystem::path& path);

}  // namespace weft
