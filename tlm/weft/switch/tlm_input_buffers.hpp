#pragma once

#include <vector>

#include "weft/base/prefetch.hpp"
#include "weft/policy/crossbar_pace.hpp"
#include "weft/switch/tlm_pipeline.hpp"

namespace weft {

/// Under ideal output queueing: a packet stays in its input's buffer, which can feed any number of
/// outputs at once.
class TlmInputBuffers {
 public:
  static constexpr bool kServesInputsInTurn = false;

  explicit TlmInputBuffers(const SwitchSetup& setup)
      : period_(setup.spec.clock.period()), paces_(setup.spec.ports, CrossbarPace(setup)) {}

  static bool begin_packet(int /*input*/, const Transmission& /*arrival*/, Cycle /*now*/) {
    return true;
  }
  void keep(CrossbarRequest& request) { paces_[request.input].set_hold(request); }
  static int queued_bytes(const CrossbarRequest& request) { return request.length; }

  TlmPassage cross(const CrossbarRequest& request, const Transmission& arrival, Time now) const {
    return TlmPassage::from_input(request.hold + (request.rests ? 1 : 0), arrival, now, period_);
  }

  void prefetch() const { prefetch_items(paces_); }

 private:
  Time period_;
  std::vector<CrossbarPace> paces_;  // by input
};

}  // namespace weft
