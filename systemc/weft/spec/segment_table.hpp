#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "weft/base/prefetch.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

inline constexpr int kSegmentSize = 1 << kSegmentBits;

constexpr int segment_of(int address) { return address >> kSegmentBits; }

/// A small number for each address, 0 until it is set. An address is a segment and an offset; a
/// segment has one number for all its addresses, or else a page of them.
class SegmentTable {
 public:
  std::uint16_t at(int address) const {
    if (segment_of(address) >= segments()) return 0;
    const Segment& segment = segments_[segment_of(address)];
    return segment.page == kNoPage ? segment.value : pages_[position(segment, address)];
  }

  int segments() const { return static_cast<int>(segments_.size()); }
  bool has_page(int segment) const {
    return segment < segments() && segments_[segment].page != kNoPage;
  }

  void set(int address, std::uint16_t value) {
    Segment& segment = reach(segment_of(address));
    if (segment.page == kNoPage) {
      segment.page = static_cast<std::uint16_t>(pages_.size() / kSegmentSize);
      pages_.resize(pages_.size() + kSegmentSize, segment.value);
    }
    pages_[position(segment, address)] = value;
  }

  void set_segment(int number, std::uint16_t value) {
    Segment& segment = reach(number);
    segment.value = value;
    if (segment.page != kNoPage) std::fill_n(&pages_[position(segment, 0)], kSegmentSize, value);
  }

  void prefetch() const { prefetch_items(segments_, pages_); }

 private:
  static constexpr std::uint16_t kNoPage = 0xffff;

  struct Segment {
    std::uint16_t value = 0;
    std::uint16_t page = kNoPage;
  };

  static std::size_t position(const Segment& segment, int address) {
    return std::size_t{segment.page} * kSegmentSize + (address & (kSegmentSize - 1));
  }
  Segment& reach(int segment) {
    if (segment >= segments()) segments_.resize(segment + 1);
    return segments_[segment];
  }

  std::vector<Segment> segments_;
  std::vector<std::uint16_t> pages_;
};

}  // namespace weft
