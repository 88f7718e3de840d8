#pragma once

#include <string>

#include "weft/checkers/credit_checker.hpp"
#include "weft/cycle/core.hpp"

namespace weft {

/// Holds one port of a core to the rules of a flit link under credit. Throws `Failure`.
class FlitRules {
 public:
  /// `own` is the buffer that the port offers, and `peer` the one that it sends to.
  FlitRules(int port, const BufferSpec& own, const BufferSpec& peer)
      : port_(port), own_(own), peer_(peer) {}

  /// The pins at one edge. `takes_each_cycle` says that the link would run dry in a gap.
  void watch(const PortInputs& in, const PortOutputs& out, bool takes_each_cycle);
  /// The far end keeps it waiting: by a stall, for credit, or for the rest of a packet.
  bool is_held_back() const { return is_held_back_; }
  bool lacks_credit() const { return peer_.closed_lanes() != 0; }
  bool owes_credit() const { return own_.outstanding() != 0; }
  void audit(const PortCounters& counters) const;

 private:
  void watch_output(const Beat& beat, bool is_ready, bool takes_each_cycle);
  [[noreturn]] void fail(const char* side, const std::string& what) const;

  int port_;
  CreditChecker own_;
  CreditChecker peer_;
  PortCounters crossed_;
  bool is_receiving_ = false;
  bool is_sending_ = false;
  bool was_refused_ = false;
  bool is_held_back_ = false;
};

}  // namespace weft
