#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "weft/nic/dma_host.hpp"

namespace weft {

/// Puts one host behind several NICs. Each message goes to the NIC that leads to its destination,
/// and the host hears from all of them in order of time.
///
/// The NICs share the host's numbers of connections, so each needs room for all.
class MultiHomedHost final : public EventScheduler::Group {
 public:
  /// Keeps a reference to `host`. `nic_for` gives the place of the NIC for a destination's address.
  MultiHomedHost(Host& host, std::function<int(int address)> nic_for);
  ~MultiHomedHost() override;

  /// What the next NIC is to take for its host. `ports` are the host's numbers for that NIC's. Give
  /// the NIC to `add` too.
  Host& add_side(std::vector<int> ports);

 private:
  struct Queues;
  template <class Base>
  class Side;
  class DmaSide;

  Time advance(Time until) override;
  Time next_of_host() const;
  void serve_host(Time now);
  void hand_over_dma(Time now);

  Host& host_;
  DmaHost* dma_ = dynamic_cast<DmaHost*>(&host_);
  std::function<int(int)> nic_for_;
  std::vector<std::unique_ptr<Host>> sides_;
  std::vector<Queues*> queues_;
  std::vector<Queues*> by_connection_;  // as each was last posted
  std::vector<std::pair<Queues*, std::uint8_t>> by_port_;
};

}  // namespace weft
