#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <utility>

#include "weft/host/outgoing.hpp"

namespace weft {

/// Shares the room for payload that has been asked of memory and has not yet left. Streams take
/// turns, a packet at a time, up to an equal share each; a stream's messages go in order.
class SendBuffer {
 public:
  explicit SendBuffer(std::int64_t bytes) : capacity_(bytes) {}

  void add(const std::shared_ptr<Outgoing>& message) {
    streams_[message->stream()].messages.push_back(message);
    line_up(message->stream());
  }

  /// Finds room for some message's next packet, which the caller must then ask for. Null if none.
  std::shared_ptr<Outgoing> reserve() {
    while (!turns_.empty()) {
      const int number = turns_.front();
      Stream& stream = streams_.at(number);
      std::shared_ptr<Outgoing> message = stream.messages.front();
      const std::int64_t bytes = message->next_bytes();
      if (held_ + bytes > capacity_) return nullptr;
      turns_.pop_front();
      stream.is_in_line = false;
      if (stream.held != 0 && stream.held + bytes > capacity_ / std::ssize(streams_)) continue;
      hold(*message, bytes);
      if (message->is_next_last()) stream.messages.pop_front();
      line_up(number);
      return message;
    }
    return nullptr;
  }

  void release(Outgoing& message, std::int64_t bytes) {
    hold(message, -bytes);
    line_up(message.stream());
  }

  /// Frees the room of a message that is given up.
  void remove(Outgoing& message) {
    Stream& stream = streams_[message.stream()];
    std::erase_if(stream.messages, [&](const auto& each) { return each.get() == &message; });
    std::erase(turns_, message.stream());
    stream.is_in_line = false;
    release(message, message.held);
  }

  std::int64_t most_held() const { return most_held_; }

 private:
  struct Stream {
    std::deque<std::shared_ptr<Outgoing>> messages;  // that have more to ask for
    std::int64_t held = 0;
    bool is_in_line = false;
  };

  void hold(Outgoing& message, std::int64_t bytes) {
    message.held += bytes;
    streams_.at(message.stream()).held += bytes;
    most_held_ = std::max(most_held_, held_ += bytes);
  }

  /// Or forgets a stream that has nothing left.
  void line_up(int number) {
    Stream& stream = streams_.at(number);
    if (!stream.messages.empty() && !std::exchange(stream.is_in_line, true))
      turns_.push_back(number);
    if (stream.messages.empty() && stream.held == 0) streams_.erase(number);
  }

  std::int64_t capacity_;
  std::int64_t held_ = 0;
  std::int64_t most_held_ = 0;
  std::map<int, Stream> streams_;
  std::deque<int> turns_;
};

}  // namespace weft
