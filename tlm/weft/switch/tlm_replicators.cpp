// Multicast at `tlm`. A copy waits in the scheduler, where in the core it has a queue at its link.

#include <algorithm>
#include <bit>

#include "weft/switch/tlm_switch.hpp"

namespace weft {
namespace {

/// At one output. The core's queue of copies holds so many largest packets.
constexpr int kMostCopies = 3;

}  // namespace

void TlmSwitch::add_replicators() {
  with_replicators_ = std::make_unique<SwitchSetup>(setup().behind_replicators());
  const int ports = with_replicators_->spec.ports;
  port_bits_ = std::bit_width(static_cast<unsigned>(ports - 1));
  looks_at_heads_ = true;
  free_ = Availability(ports);
  copying_.resize(ports - port_count());
  const std::vector<Rate>& rates = setup().port_rates;
  fastest_port_ = static_cast<int>(std::ranges::max_element(rates) - rates.begin());
}

void TlmSwitch::replicate(const CrossbarRequest& request, const TlmCrossing::Passage& passage,
                          Time now) {
  const std::vector<int>& members =
      setup().groups.copies.at(transit()[request.packet].arrival.packet.header.destination);
  const Time due = passage.first_bit_at + (kReplicationCycles - kGrantToWire) * period_;
  for (const int output : members) {
    CrossbarRequest copy = request;
    copy.packet = copy_for(output, request.packet, now);
    copy.input = request.output;
    copy.output = static_cast<std::uint16_t>(output);
    ++outputs_[output].copies;
    change_queue(copy, queued_bytes(copy));
    queue_admitted(due, {copy});
  }
  Output& replicator = outputs_[request.output];
  // It looks each packet up, and asks for the queues, before it takes a beat a cycle.
  const Cycle cycles = divide_up<int>(request.length, beat_bytes()) + kReplicationCycles - 2;
  replicator.crossed_at = std::max(passage.output_free_at, now + cycles * period_);
  replicator.free_at = kNever;
  copying_[request.output - port_count()] = &members;
  resume_replicator(request.output, now);
}

void TlmSwitch::resume_replicator(int output, Time now) {
  const std::vector<int>*& members = copying_[output - port_count()];
  if (members == nullptr ||
      std::ranges::any_of(*members, [&](int port) { return outputs_[port].copies > kMostCopies; }))
    return;
  members = nullptr;
  Output& replicator = outputs_[output];
  replicator.free_at = std::max(replicator.crossed_at, now + period_);
  if (replicator.queued > 0) set_timer(Timer::output, output, replicator.free_at);
}

void TlmSwitch::cross_copy(const CrossbarRequest& request, Time now) {
  send(request, false,
       {.output_free_at = now + period_, .first_bit_at = now + kGrantToWire * period_}, now);
  if (--outputs_[request.output].copies != kMostCopies) return;
  for (int output = port_count(); output < std::ssize(outputs_); ++output)
    resume_replicator(output, now);
}

}  // namespace weft
