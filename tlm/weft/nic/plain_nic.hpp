#pragma once

#include <optional>
#include <vector>

#include "weft/nic/nic.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_returner.hpp"

namespace weft {

/// A plain source and sink in place of a NIC, for studies of the switches alone. It has one port,
/// no clock and no transport: each post is one packet, which leaves as soon as its lane has credit
/// and the link is free. The lanes take turns.
class PlainNic final : public Nic {
 public:
  PlainNic(const sc_core::sc_module_name& name, const NicSpec& spec, Host& host)
      : Nic(name, spec, host), waiting_(spec.data_lanes) {}

 private:
  void start() override;
  Time advance(Time until) override;
  void accept(PooledPacket packet) override;
  void on_credit(int port, Time arrival) override;

  Time next_send() const;
  void send(Time now);
  Header header_of(const Post& post);

  std::vector<Ring<Post>> waiting_;  // by lane
  LaneSet waiting_lanes_ = 0;
  int last_lane_ = 0;
  Time tried_at_{};
  bool is_starved_ = false;  // no lane that waits had credit then
  bool sprays_ = false;
  std::optional<Random> random_;
  std::optional<CreditCounter> credits_;
  CreditReturner returner_;
  Ring<PooledPacket> arriving_;
};

}  // namespace weft
