#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace weft {

/// Bytes that need not fit in memory. It keeps some pages there, and the others in a temporary file
/// with no name, which it makes only when they no longer all fit. Throws std::runtime_error if that
/// cannot be written. Once it has been filled, forked processes may read it.
class PagedFile {
 public:
  /// 16 MiB by default.
  explicit PagedFile(std::size_t pages_in_memory = 4096) : cache_(pages_in_memory) {}
  PagedFile(const PagedFile&) = delete;
  PagedFile& operator=(const PagedFile&) = delete;
  ~PagedFile();

  /// Adds so many zeros, and returns where they start.
  std::uint64_t extend(std::uint64_t bytes) { return (size_ += bytes) - bytes; }
  void read(std::uint64_t offset, std::span<std::byte> bytes);
  void write(std::uint64_t offset, std::span<const std::byte> bytes);

 private:
  static constexpr std::size_t kPageBytes = 4096;

  struct Page {
    std::uint64_t number = 0;
    bool is_changed = false;
    std::array<std::byte, kPageBytes> bytes{};
  };

  Page& page_at(std::uint64_t offset);
  void save(const Page& page);

  std::vector<std::unique_ptr<Page>> cache_;  // direct-mapped
  std::uint64_t size_ = 0;
  int file_ = -1;
};

/// An array of a fixed size in a `PagedFile`, which must outlive it.
template <class Item>
  requires std::is_trivially_copyable_v<Item>
class PagedArray {
 public:
  PagedArray() = default;
  PagedArray(PagedFile& file, std::size_t size)
      : file_(&file), offset_(file.extend(size * sizeof(Item))), size_(size) {}
  PagedArray(PagedFile& file, std::span<const Item> items) : PagedArray(file, items.size()) {
    set(0, items);
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  Item operator[](std::size_t index) const {
    Item item;
    file_->read(offset_ + index * sizeof item, std::as_writable_bytes(std::span(&item, 1)));
    return item;
  }
  std::vector<Item> load() const {
    std::vector<Item> items(size_);
    if (!empty()) file_->read(offset_, std::as_writable_bytes(std::span(items)));
    return items;
  }

  void set(std::size_t index, const Item& item) { set(index, std::span(&item, 1)); }
  void set(std::size_t first, std::span<const Item> items) {
    file_->write(offset_ + first * sizeof(Item), std::as_bytes(items));
  }

 private:
  PagedFile* file_ = nullptr;
  std::uint64_t offset_ = 0;
  std::size_t size_ = 0;
};

}  // namespace weft
