#include "scoreboard/axi_rules.hpp"

#include <fmt/format.h>

#include "weft/base/failure.hpp"

namespace weft {

void AxiRules::watch(const std::optional<AxiTransfer>& offer, bool is_ready) {
  if (refused_ && !offer)
    throw Failure(fmt::format("output {}: TVALID falls before TREADY has taken the beat", port_));
  if (refused_ && offer && *refused_ != *offer) {
    throw Failure(fmt::format(
        "output {}: {} changes while TVALID waits for TREADY, so the beat on offer is lost", port_,
        refused_->bytes.size() != offer->bytes.size() ? "TKEEP"
        : refused_->bytes != offer->bytes             ? "TDATA"
                                                      : "TLAST or TUSER"));
  }
  refused_ = is_ready ? std::nullopt : offer;
}

}  // namespace weft
