#include "scoreboard/flit_rules.hpp"

#include <fmt/format.h>

#include "weft/base/failure.hpp"
#include "weft/protocol/counters.hpp"
#include "weft/protocol/difference.hpp"

namespace weft {

void FlitRules::watch(const PortInputs& in, const PortOutputs& out, bool takes_each_cycle) {
  if (in.rx.valid()) {
    if (in.rx.index == 0) {
      own_.spend(in.rx.header->lane, in.rx.header->length);
      count_rx(crossed_, *in.rx.header);
    }
    is_receiving_ = !in.rx.last;
  }
  if (out.credit.valid && !own_.refund(out.credit)) {
    fail("input", fmt::format("it returns credit that it was never given: lane {} goes to a total "
                              "of {}, with {} cells outstanding on all lanes",
                              out.credit.lane, out.credit.total, own_.outstanding()));
  }
  watch_output(out.tx, in.tx_ready, takes_each_cycle);
  const bool uses_credit = peer_.peer().uses_credit();
  if (in.credit.valid && uses_credit) peer_.refund(in.credit);
  is_held_back_ = was_refused_ || (is_receiving_ && !in.rx.valid()) || !uses_credit ||
                  (!is_sending_ && lacks_credit());
}

void FlitRules::watch_output(const Beat& beat, bool is_ready, bool takes_each_cycle) {
  if (!beat.valid()) {
    if (was_refused_) fail("output", "it withdraws a beat before it is taken");
    if (is_sending_ && takes_each_cycle) fail("output", "it leaves a gap in a packet");
    return;
  }
  if ((beat.index == 0) == is_sending_) {
    fail("output", is_sending_ ? "it sets `first` before the `last` of the packet that is leaving"
                               : "it starts a packet without `first`");
  }
  was_refused_ = !is_ready;
  if (!is_ready) return;
  is_sending_ = !beat.last;
  if (beat.index != 0) return;
  const Header& header = *beat.header;
  count_tx(crossed_, header);
  if (peer_.peer().uses_credit() && !peer_.spend(header.lane, header.length)) {
    fail("output",
         fmt::format("it sends {} on lane {} with no credit: {} cells are now out, and "
                     "the far end has {}",
                     to_string(header), header.lane, peer_.outstanding(), peer_.peer().cells()));
  }
}

void FlitRules::audit(const PortCounters& counters) const {
  if (owes_credit()) {
    fail("input", fmt::format("it never returns {} cells of credit, though every packet has left",
                              own_.outstanding()));
  }
  if (const auto wrong = first_difference(counters, crossed_)) {
    fail("port", fmt::format("it counts {} {}, but its link carried {}", wrong->left, wrong->field,
                             wrong->right));
  }
}

void FlitRules::fail(const char* side, const std::string& what) const {
  throw Failure(fmt::format("{} {}: {}", side, port_, what));
}

}  // namespace weft
