#include "system/paged_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "system/files.hpp"

namespace weft {
namespace {

[[noreturn]] void fail_to_page(int error) {
  throw std::runtime_error(
      fmt::format("cannot keep a large trace in the temporary folder: {}; set TMPDIR to a folder "
                  "with room for it",
                  std::strerror(error)));
}

/// The file outlasts its name, so nothing is left however the process ends.
int open_nameless_file() try {
  const ScratchFolder folder;
  const int file = open((folder.path() / "pages").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) fail_to_page(errno);
  return file;
} catch (const std::system_error& error) {
  fail_to_page(error.code().value());
}

}  // namespace

PagedFile::~PagedFile() {
  if (file_ >= 0) close(file_);
}

void PagedFile::read(std::uint64_t offset, std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const auto rest = std::span(page_at(offset).bytes).subspan(offset % kPageBytes);
    const std::size_t count = std::min(rest.size(), bytes.size());
    std::copy_n(rest.begin(), count, bytes.begin());
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void PagedFile::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    Page& page = page_at(offset);
    const auto rest = std::span(page.bytes).subspan(offset % kPageBytes);
    const std::size_t count = std::min(rest.size(), bytes.size());
    std::copy_n(bytes.begin(), count, rest.begin());
    page.is_changed = true;
    bytes = bytes.subspan(count);
    offset += count;
  }
}

PagedFile::Page& PagedFile::page_at(std::uint64_t offset) {
  const std::uint64_t number = offset / kPageBytes;
  // Each lap of the cache is turned by a hash, or arrays of one size would share their places.
  const std::uint64_t turn = number / cache_.size() * 0x9e3779b97f4a7c15U >> 32;
  std::unique_ptr<Page>& page = cache_[(number + turn) % cache_.size()];
  if (page && page->number == number) return *page;
  if (!page) page = std::make_unique<Page>();
  if (page->is_changed) save(*page);
  *page = {.number = number};
  const auto start = static_cast<off_t>(number * kPageBytes);
  if (file_ >= 0 && pread(file_, page->bytes.data(), kPageBytes, start) < 0) fail_to_page(errno);
  return *page;
}

void PagedFile::save(const Page& page) {
  if (file_ < 0) file_ = open_nameless_file();
  const ssize_t written =
      pwrite(file_, page.bytes.data(), kPageBytes, static_cast<off_t>(page.number * kPageBytes));
  if (written != kPageBytes) fail_to_page(written < 0 ? errno : ENOSPC);
}

}  // namespace weft
