#pragma once

#include <algorithm>
#include <cstdint>

#include "weft/base/time.hpp"

namespace weft {

/// The whole packets that a NIC can give up of a message. It keeps the next, with which it learns
/// of the cut, and one that closes the message.
inline std::int64_t bytes_to_cut(std::int64_t undeparted, int payload) {
  return std::max<std::int64_t>(undeparted - payload - 1, 0) / payload * payload;
}

/// The sending end of a host's streams, as fast-forward drives it. Each has a number of the host's
/// own, its `queue`. No time that is given here has been passed by the host that it is for.
class StreamSource {
 public:
  /// When the hosts learn of a skipped message's end.
  struct Completion {
    Time sent;  ///< by its last packet leaving or, if the NIC has them, its acknowledgement
    Time last_bit;
    Time received;
  };

  virtual ~StreamSource() = default;

  /// Gives its NIC no more, and cuts short what that has. Returns the bytes that it now holds back.
  virtual std::int64_t hold_back(int queue) = 0;
  /// Begins to skip its next message, and returns its bytes; 0 if none was posted by that time.
  virtual std::int64_t begin_message(int queue, Time posted_by) = 0;
  virtual void end_message(int queue, const Completion& completion) = 0;
  /// Goes on with packets, first with so many bytes of the message that was begun. Its congestion
  /// control is to take no account of the `pause`.
  virtual void resume(int queue, std::int64_t bytes, Time pause, Time at) = 0;
};

}  // namespace weft
