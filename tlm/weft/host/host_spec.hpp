#pragma once

#include <cstdint>
#include <vector>

#include "weft/base/time.hpp"

namespace weft {

/// A host that operations go to or come from. It has twice `transactions` connections each way:
/// first those for requests, and then those for replies.
struct Peer {
  int address;
  int first_connection;  ///< at this host
  int first_connection_there;
  int lane = 0;
};

/// The sizes and limits of a `HostInterface`.
struct HostInterfaceSpec {
  int hosts = 2;            ///< its peers have the addresses below this,
  std::vector<Peer> peers;  ///< unless they are listed here
  int transactions = 16;    ///< under way to one peer; the same at both ends
  std::int64_t send_buffer = 256 << 10;
  /// A send that finds no receive tries again.
  int receive_retries = 7;
  Time receive_retry_delay = std::chrono::microseconds(10);
  Time timeout = kNever;  ///< from a request to its reply
};

}  // namespace weft
