#pragma once

#include <cstdint>
#include <vector>

namespace weft {

/// Says which connections of a NIC share a congestion context, as the slots of one queue pair do.
/// A context has the number of one of its connections. By default each connection has its own.
class ContextTable {
 public:
  void join(int connection, int context) {
    while (size() <= connection) contexts_.push_back(static_cast<std::uint16_t>(size()));
    contexts_[connection] = static_cast<std::uint16_t>(context);
  }
  /// The `count` connections from `first` on share its context.
  void join_run(int first, int count) {
    for (int connection = first + 1; connection < first + count; ++connection)
      join(connection, first);
  }

  std::uint16_t of(int connection) const {
    return connection < size() ? contexts_[connection] : static_cast<std::uint16_t>(connection);
  }
  /// No connection from this number on has joined another.
  int size() const { return static_cast<int>(contexts_.size()); }

 private:
  std::vector<std::uint16_t> contexts_;
};

/// A NIC's context tables for sending and for receiving. A NIC numbers the connections on which it
/// sends and those on which it receives apart.
struct ContextTables {
  ContextTable sending;
  ContextTable receiving;
};

}  // namespace weft
