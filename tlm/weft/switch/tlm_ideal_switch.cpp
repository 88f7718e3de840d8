#include <vector>

#include "weft/policy/crossbar_pace.hpp"
#include "weft/switch/tlm_output_queues.hpp"

namespace weft {
namespace {

/// Ideal output queueing: a packet stays in its input's buffer, which can feed any number of
/// outputs at once.
class TlmIdealSwitch final : public TlmOutputQueues<TlmIdealSwitch, SmallPortSet> {
 public:
  explicit TlmIdealSwitch(TlmSwitch& device)
      : TlmOutputQueues(device), paces_(spec().ports, CrossbarPace(device.setup())) {}

  [[gnu::flatten]] Time advance(Time until) override {
    for (Time next = next_timer();; next = next_timer()) {
      if (next >= until) return next;
      begin_instant(next);
      fire_timer();
    }
  }

  void prefetch() const override {
    weft::prefetch(*this);
    prefetch_items(paces_);
    TlmOutputQueues::prefetch();
  }

  static bool begin_packet(int /*input*/, const Transmission& /*arrival*/) { return true; }
  void store(CrossbarRequest& request) { paces_[request.input].set_hold(request); }
  static int queued_bytes(const CrossbarRequest& request) { return request.length; }
  static SmallPortSet taken_inputs() { return {}; }

  void cross(const CrossbarRequest& request, bool mark, const Transmission& arrival) {
    const TlmPassage passage =
        TlmPassage::from_input(request.hold + (request.rests ? 1 : 0), arrival, now_, period_);
    leave_buffer(request, passage.ends_at);
    send(request, mark, passage);
  }

 private:
  std::vector<CrossbarPace> paces_;  // by input
};

}  // namespace

std::unique_ptr<TlmPipeline> make_tlm_ideal_switch(TlmSwitch& device) {
  return std::make_unique<TlmIdealSwitch>(device);
}

}  // namespace weft
