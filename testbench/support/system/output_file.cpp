#include "system/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "input/input_error.hpp"

namespace weft {
namespace {

/// FILE.PID.part, or a file that a library has named after that.
bool is_draft_of(const std::string& file, std::string_view name) {
  if (!name.starts_with(file + '.')) return false;
  name.remove_prefix(file.size() + 1);
  const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
  return digits > 0 &&
         (name.substr(digits) == ".part" || name.substr(digits).starts_with(".part."));
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)), draft_(path_) {
  if (path_ == "-") throw InputError("weft: only --json can go to standard output; name a file");
  std::error_code ignored;
  // A link should lead to the new file.
  if (is_replaceable(path_)) {
    if (is_symlink(path_, ignored)) path_ = weakly_canonical(path_, ignored);
    draft_ = fmt::format("{}.{}.part", path_.string(), getpid());
    clear_unclaimed(absolute(path_, ignored).parent_path(),
                    [&](const std::string& name) { return is_draft_of(path_.filename(), name); });
  }
  do {
    if (stream_ != nullptr) static_cast<void>(std::fclose(stream_));
    stream_ = std::fopen(draft_.c_str(), "wb");
    if (stream_ == nullptr) refuse();
  } while (draft_ != path_ && !claim_.take(draft_));
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) static_cast<void>(std::fclose(stream_));
  std::error_code ignored;
  if (draft_ != path_) remove(draft_, ignored);
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream_) != text.size()) refuse();
}

void OutputFile::require_room() const {
  std::error_code ignored;
  if (draft_ == path_ || space(draft_, ignored).available >= 1 << 20) return;
  errno = ENOSPC;
  refuse();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) refuse();
  if (draft_ != path_ && std::rename(draft_.c_str(), path_.c_str()) != 0) refuse();
}

void OutputFile::refuse() const {
  throw InputError(Location::of(path_.string()),
                   fmt::format("cannot write it: {}", std::strerror(errno)));
}

bool is_replaceable(const std::filesystem::path& path) {
  std::error_code ignored;
  return !exists(path, ignored) || is_regular_file(path, ignored);
}

void require_writable(const std::filesystem::path& path) {
  // To open a pipe and close it would end its reader.
  std::error_code ignored;
  if (!is_fifo(path, ignored)) const OutputFile trial(path);
}

void write_whole(const std::filesystem::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace weft
