#include <algorithm>
#include <vector>

#include "weft/switch/tlm_banks.hpp"
#include "weft/switch/tlm_output_queues.hpp"
#include "weft/switch/tlm_staging.hpp"

namespace weft {
namespace {

/// Each input has its own part of each queue, and gives out one descriptor a cycle. An output that
/// has a descriptor reads the packet from its bank into its staging.
template <class Set>
class TlmSharedMemory final : public TlmOutputQueues<TlmSharedMemory<Set>, Set> {
  using Queues = TlmOutputQueues<TlmSharedMemory, Set>;
  using Queues::beat_bytes_, Queues::cycle_, Queues::now_, Queues::period_;

 public:
  explicit TlmSharedMemory(TlmSwitch& device)
      : Queues(device),
        banks_(device.spec()),
        stagings_(device.spec().ports, TlmStaging(device.setup().staged_limit() / beat_bytes_)) {}

  [[gnu::flatten]] Time advance(Time until) override {
    for (;;) {
      const Time timer = this->next_timer();
      const Time next = std::min(timer, banks_.next_turn());
      if (next >= until) return next;
      this->begin_instant(next);
      next == timer ? this->fire_timer() : take_turn();
    }
  }

  void prefetch() const override {
    weft::prefetch(*this);
    prefetch_items(stagings_);
    banks_.prefetch();
    Queues::prefetch();
    for (const TlmStaging& staging : stagings_) staging.prefetch();
  }

  bool begin_packet(int input, const Transmission& arrival) {
    return banks_.begin_packet(input, arrival, now_);
  }
  void store(CrossbarRequest& request) { banks_.store(request, now_); }
  int queued_bytes(const CrossbarRequest& request) const { return cells_of(request) * beat_bytes_; }

  const Set& taken_inputs() {
    if (std::exchange(taken_in_, cycle_) != cycle_) taken_.clear();
    return taken_;
  }

  void cross(const CrossbarRequest& request, bool mark, const Transmission& arrival) {
    taken_.add(request.input);
    this->leave_buffer(request, now_);
    if (const auto first_bit_at = banks_.match(request, mark, arrival.tail, now_))
      stage(request, mark, *first_bit_at);
    find_free_time(request.output);
  }

 private:
  static int cells_of(const CrossbarRequest& request) { return static_cast<int>(request.hold); }

  [[gnu::noinline]] void take_turn() {
    banks_.take_turn(now_, [&](const TlmBanks::Descriptor& descriptor, Time first_bit_at) {
      stage(descriptor.request, descriptor.mark, first_bit_at);
      find_free_time(descriptor.request.output);
      this->await_match(descriptor.request.output);
    });
  }

  void stage(const CrossbarRequest& request, bool mark, Time first_bit_at) {
    const WireBeats beats =
        this->forward(request.output, {request.packet, request.length, mark, first_bit_at});
    stagings_[request.output].add(cells_of(request), beats,
                                  this->port(request.output).wire().free_at(), now_);
  }

  void find_free_time(int output) {
    const auto& unread = banks_.unread(output);
    Time free_at = std::max(banks_.next_match_of(output), now_);
    if (free_at != kNever) {
      const int cells = unread.empty() ? 0 : cells_of(unread.front().request);
      free_at = std::max(free_at, stagings_[output].room_at(cells, beat_bytes_, this->edges_));
    }
    this->outputs_[output].free_at = free_at;
  }

  TlmBanks banks_;
  std::vector<TlmStaging> stagings_;  // by output
  Set taken_;                         // the inputs that were matched in one cycle
  Cycle taken_in_ = 0;
};

}  // namespace

std::unique_ptr<TlmPipeline> make_tlm_shared_memory(TlmSwitch& device) {
  if (device.spec().ports <= SmallPortSet::kCapacity)
    return std::make_unique<TlmSharedMemory<SmallPortSet>>(device);
  return std::make_unique<TlmSharedMemory<PortSet>>(device);
}

}  // namespace weft
