#include "weft/link/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "weft/base/failure.hpp"
#include "weft/base/prefetch.hpp"

namespace weft {

Device::Device(const sc_core::sc_module_name& name, int ports, const BufferSpec& buffer)
    : sc_module(name), buffer_(buffer), label_(this->name()) {
  ports_.reserve(ports);
  for (int index = 0; index < ports; ++index) {
    ports_.push_back(std::make_unique<Port>(*this, index, buffer_));
  }
}

Device::~Device() = default;

const LinkSpec& Device::keep_link(const LinkSpec& link) {
  const auto equal = std::ranges::find(links_, link);
  return equal != links_.end() ? *equal : links_.emplace_front(link);
}

[[gnu::flatten]] Time Device::empty_inbox(Time until) {
  std::size_t coming = 0;
  for (const Inbound& inbound : inbox_) {
    if (inbound.head >= until) continue;
    prefetch(*inbound.packet);
    ++coming;
  }
  prefetch_for(coming);

  Time next = kNever;
  auto kept = inbox_.begin();
  for (Inbound& inbound : inbox_) {
    if (inbound.head < until) {
      inbound.head = kNever;  // in case a checker ends the run here
      Port& input = port(inbound.packet->input);
      input.hand_over(std::move(inbound.packet));
    } else {
      next = std::min(next, inbound.head);
      std::swap(*kept++, inbound);
    }
  }
  inbox_.erase(kept, inbox_.end());
  return next;
}

void Device::prefetch_ports() const {
  for (const auto& end : ports_) prefetch(*end);
  for (const auto& end : ports_) {
    prefetch(end->link());
    end->credits_.prefetch();
    if (end->far_device_ != nullptr) {
      prefetch<EventScheduler::Client>(*end->far_device_);
      prefetch(end->far_device_->inbox_);
    }
  }
}

void Device::audit() {
  for (int index = 0; index < port_count(); ++index) {
    Port& end = port(index);
    while (end.next_credit() != kNever) end.take_credit();
    if (end.retry_checker() != nullptr && end.retry_checker()->owed() != 0) {
      fail(horizon(), fmt::format("port {} never replayed a packet that its link damaged", index));
    }
    if (const std::uint32_t cells = end.credit_checker().outstanding(); cells != 0) {
      fail(horizon(), fmt::format("port {} never got back {} cells of credit", index, cells));
    }
    if (end.paused_lanes() != 0) fail(horizon(), fmt::format("port {} is never resumed", index));
  }
}

void Device::fail(Time at, const std::string& what) const {
  throw Failure(fmt::format("{} at {}: {}", label_, to_string(at), what), at);
}

std::vector<const LinkSpec*> Device::links() const {
  std::vector<const LinkSpec*> all;
  all.reserve(ports_.size());
  for (const auto& end : ports_) all.push_back(end->attached() ? &end->link() : nullptr);
  return all;
}

std::vector<BufferSpec> Device::peer_buffers() const {
  std::vector<BufferSpec> buffers;
  buffers.reserve(ports_.size());
  for (const auto& end : ports_) buffers.push_back(end->peer_buffer());
  return buffers;
}

void Device::require_line_rate(Clock clock, int beat_bytes) const {
  for (const auto& end : ports_) {
    if (end->attached() && end->link().fastest().time_of(beat_bytes) < clock.period()) {
      throw std::invalid_argument(label_ + ": its clock is too slow for one of its links");
    }
  }
}

void Device::start_of_simulation() {
  Time lookahead = std::chrono::seconds(1);
  for (const auto& end : ports_) {
    if (end->attached()) lookahead = std::min(lookahead, end->link().delay);
    if (end->faults_) end->faults_->impairments = Impairments(own_seed() / "link" / end->index_);
  }
  set_lookahead(may_run_ahead() ? lookahead : Time{1});
  try {
    start();
  } catch (const Failure& failure) {
    SC_REPORT_ERROR(kFailureReport, fmt::format("{} at reset: {}", label_, failure.what()).c_str());
  }
  for (const auto& end : ports_) end->pauses_ = PauseChecker(staged_bytes());
}

}  // namespace weft
