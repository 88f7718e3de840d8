#pragma once

#include <optional>

#include "pins/beat_bits.hpp"

namespace weft {

/// What an AXI4-Stream has on offer.
struct AxiTransfer {
  Bytes bytes;  ///< those that are kept
  bool is_last = false;
  bool is_bad = false;

  bool operator==(const AxiTransfer&) const = default;
};

/// Holds one output to the handshake: a transfer on offer stays as it is until it is taken.
class AxiRules {
 public:
  explicit AxiRules(int port) : port_(port) {}

  /// The pins at one edge. Throws `Failure`.
  void watch(const std::optional<AxiTransfer>& offer, bool is_ready);
  /// A transfer was on offer at the last edge, and was not taken.
  bool was_refused() const { return refused_.has_value(); }

 private:
  int port_;
  std::optional<AxiTransfer> refused_;
};

}  // namespace weft
