#include "weft/switch/tlm_switch.hpp"

#include <algorithm>

#include "weft/base/failure.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/switch/tlm_crossbar.hpp"
#include "weft/switch/tlm_output_queues.hpp"

namespace weft {

TlmSwitch::TlmSwitch(const sc_core::sc_module_name& name, const SwitchSpec& spec)
    : Switch(name, spec) {}

TlmSwitch::~TlmSwitch() = default;

void TlmSwitch::start() {
  Switch::start();
  if (spec().shares_memory()) {
    pipeline_ = make_tlm_shared_memory(*this);
  } else if (spec().has_output_queues() && !spec().uses_credit()) {
    pipeline_ = make_tlm_ideal_switch(*this);
  } else {
    pipeline_ = make_tlm_crossbar(*this);
  }
}

void TlmSwitch::release_queues() { pipeline_.reset(); }

[[gnu::flatten]] void TlmSwitch::accept(int input, const Transmission& arrival,
                                        PacketHandle handle) {
  pipeline_->accept(input, arrival, handle);
}

void TlmSwitch::on_credit(int output, Time arrival) { pipeline_->on_credit(output, arrival); }

void TlmSwitch::on_receipt(int output, Time arrival) { pipeline_->on_receipt(output, arrival); }

Time TlmSwitch::first_unrouted() const {
  return reduces() || !setup().retrying.empty() ? Switch::first_unrouted()
                                                : pipeline_->first_unrouted();
}

void TlmSwitch::prefetch_for_turn() const {
  prefetch(*this);
  if (pipeline_) prefetch(*pipeline_);
}

void TlmSwitch::prefetch_for(std::size_t packets) const {
  // With fewer packets than ports, most of it would go unused.
  if (std::cmp_less(packets, port_count()) || !pipeline_) return;
  transit().prefetch(packets);
  prefetch_ports();
  pipeline_->prefetch();
}

Time TlmSwitch::advance(Time until) {
  const Time prepare_at = prepare(until);
  try {
    return std::min(pipeline_->advance(until), prepare_at);
  } catch (const Failure& failure) {
    fail(pipeline_->now(), failure.what());
  }
}

}  // namespace weft
