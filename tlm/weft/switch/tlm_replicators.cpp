// Multicast at `tlm`. A copy waits in the scheduler, where in the core it has a queue at its link.

#include <algorithm>

#include "weft/switch/tlm_crossbar.hpp"

namespace weft {
namespace {

/// At one output. The core's queue of copies holds so many largest packets.
constexpr int kMostCopies = 3;

}  // namespace

void TlmCrossbar::replicate(const CrossbarRequest& request, const TlmPassage& passage) {
  const std::vector<int>& members =
      device_.setup().groups.copies.at(resident(request.packet).arrival.packet.header.destination);
  const Time due = passage.first_bit_at + (kReplicationCycles - kGrantToWire) * period_;
  for (const int output : members) {
    CrossbarRequest copy = request;
    copy.packet = copy_for(output, request.packet);
    copy.input = request.output;
    copy.output = static_cast<std::uint16_t>(output);
    ++sinks_[output].copies;
    change_queue(copy, copy.length);
    queue_admitted(due, {copy});
  }
  // It looks each packet up, and asks for the queues, before it takes a beat a cycle.
  const Cycle cycles = divide_up<int>(request.length, beat_bytes_) + kReplicationCycles - 2;
  sinks_[request.output].crossed_at = std::max(passage.output_free_at, now_ + cycles * period_);
  outputs_[request.output].free_at = kNever;
  copying_[request.output - spec().ports] = &members;
  resume_replicator(request.output);
}

void TlmCrossbar::resume_replicator(int output) {
  const std::vector<int>*& members = copying_[output - spec().ports];
  if (members == nullptr ||
      std::ranges::any_of(*members, [&](int port) { return sinks_[port].copies > kMostCopies; }))
    return;
  members = nullptr;
  outputs_[output].free_at = std::max(sinks_[output].crossed_at, now_ + period_);
  if (sinks_[output].queued > 0) output_timers_.set(output, outputs_[output].free_at);
}

void TlmCrossbar::cross_copy(const CrossbarRequest& request) {
  stage(request, false,
        {.output_free_at = now_ + period_, .first_bit_at = now_ + kGrantToWire * period_});
  if (--sinks_[request.output].copies != kMostCopies) return;
  for (int output = spec().ports; output < inner_.spec.ports; ++output) resume_replicator(output);
}

}  // namespace weft
