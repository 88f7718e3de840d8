#pragma once

#include <utility>

#include "weft/base/ring.hpp"
#include "weft/base/time_grid.hpp"
#include "weft/switch/wire_beats.hpp"

namespace weft {

/// The cells that wait for the wire at an output of a shared memory, and when they leave room for
/// another packet.
class TlmStaging {
 public:
  explicit TlmStaging(int limit_cells) : excess_(-limit_cells) {}

  void add(int cells, const WireBeats& beats, Time end, Time now) {
    if (std::exchange(empty_at_, end) <= now) {
      while (!packets_.empty()) drop_first();
    }
    packets_.push({beats, cells});
    excess_ += cells;
  }

  /// When the staged cells, with `unread` more behind them, fall to the limit. kNever if some of
  /// the unread ones must leave first. It forgets the packets that are gone by then.
  Time room_at(int unread, int cell_bytes, const TimeGrid& edges) {
    while (!packets_.empty() && excess_ + unread > packets_.front().cells) drop_first();
    const int cells = excess_ + unread;
    if (cells <= 0) return Time{};
    return packets_.empty() ? kNever : packets_.front().beats.after(cells, cell_bytes, edges);
  }

  void prefetch() const { packets_.prefetch(); }

 private:
  struct Packet {
    WireBeats beats;
    int cells;
  };

  void drop_first() {
    excess_ -= packets_.front().cells;
    packets_.pop();
  }

  Ring<Packet> packets_;
  Time empty_at_{};
  int excess_;  // of their cells over the limit
};

}  // namespace weft
