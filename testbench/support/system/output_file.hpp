#pragma once

#include <filesystem>
#include <string_view>

#include "system/claim.hpp"

namespace weft {

/// A file that is written whole or not at all: under another name, until `commit`. It clears
/// away the drafts that killed processes have left of it.
/// Throws `InputError`, and does so at once if the place cannot be written.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// The file's name until `commit`, for a library that opens it itself.
  const std::filesystem::path& draft() const { return draft_; }
  /// Refuses such a draft if the disk is all but full: the library may have failed in silence.
  void require_room() const;
  void write(std::string_view text);
  void commit();

 private:
  [[noreturn]] void refuse() const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::FILE* stream_ = nullptr;
  Claim claim_;
};

/// False for a device or a pipe, which can only be written to.
bool is_replaceable(const std::filesystem::path& path);
/// These throw as `OutputFile` does. The first leaves nothing behind.
void require_writable(const std::filesystem::path& path);
void write_whole(const std::filesystem::path& path, std::string_view text);

}  // namespace weft
