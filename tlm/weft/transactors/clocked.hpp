#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "weft/base/time_grid.hpp"
#include "weft/nic/nic.hpp"
#include "weft/switch/switch.hpp"
#include "weft/transactors/deserialiser.hpp"
#include "weft/transactors/serialiser.hpp"

namespace weft {

/// A core between TLM links: the device at `cycle`, `rtl` or `lockstep`, as the core decides.
/// `Kind` is Switch or Nic. Cycles in which nothing can happen are skipped, and a core that can
/// is run if bodies are skipped.
template <class Kind>
class Clocked : public Kind, private MiddleBeats {
 public:
  using CoreType = Core<typename Kind::Setup>;

  /// Ticks through every beat, and idle cycles too while any work is in sight. It changes no
  /// result.
  void tick_every_cycle() { skips_ = false; }
  /// Cycles in which a beat came in or went out.
  std::uint64_t busy_cycles() const { return busy_cycles_; }

  void audit() override;

 protected:
  template <class... Arguments>
  explicit Clocked(std::unique_ptr<CoreType> core, Arguments&&... arguments)
      : Kind(std::forward<Arguments>(arguments)...), core_(std::move(core)) {}

  void add_arrival(int port, const Transmission& arrival, PacketHandle handle);

 private:
  struct Phy {
    Deserialiser rx;
    Serialiser tx;
    Ring<PacketHandle> unrouted;  // have come, and the core has yet to say where they go
    PacketHandle last_routed = kNoHandle;
  };

  static constexpr bool kIsNic = std::is_same_v<Kind, Nic>;

  void start() override;
  Time advance(Time until) override;
  void on_credit(int port, Time arrival) override;
  void on_receipt(int port, Time arrival) override { on_credit(port, arrival); }
  Cycle taken_at(int output, int beat) const override {
    return edges_.first_from(phys_[output].tx.middle_beat_at(beat));
  }

  Time time_of(Cycle cycle) const { return cycle * edges_.step(); }
  Cycle next_cycle() const;
  void tick(Cycle cycle);
  bool exchange_with_ports(Time now);
  bool exchange(int port, Time now);
  void take_routing(Phy& phy, const Routed& routed)
    requires(!kIsNic);
  void take_beat(int port, const PortOutputs& out, Time now);
  void plan(int port);
  void expect(int port, Time at);
  void exchange_receipts(int port, Time now);
  void exchange_with_host(Time now)
    requires kIsNic;
  void pass_on_taken(const Taken& taken)
    requires kIsNic;
  void exchange_with_buffers(Time now)
    requires kIsNic;

  std::unique_ptr<CoreType> core_;
  const CoreOutputs* outputs_ = nullptr;
  CoreInputs inputs_;
  std::vector<Phy> phys_;
  // By port, in a NIC with recovery: data packets that the core has yet to keep or discard.
  std::vector<Ring<Transmission>> untaken_;
  TimeGrid edges_;
  Cycle cycle_ = -1;  // the last one ticked
  Cycle last_progress_ = 0;
  std::uint64_t busy_cycles_ = 0;
  bool skips_ = true;
  bool skips_bodies_ = false;
  bool tells_routing_ = true;
  Cycle settled_at_ = 0;
  // Sets of ports.
  std::vector<int> retrying_;
  std::vector<int> varying_;  // their links change
  ActivePorts expecting_;
  std::vector<Time> due_;  // by port: its next event
  Time first_due_ = kNever;
};

extern template class Clocked<Switch>;
extern template class Clocked<Nic>;

/// A switch or a router with a clocked core.
class ClockedSwitch final : public Clocked<Switch> {
 public:
  ClockedSwitch(const sc_core::sc_module_name& name, const SwitchSpec& spec,
                std::unique_ptr<SwitchCore> core)
      : Clocked(std::move(core), name, spec) {}

 private:
  void accept(int input, const Transmission& arrival, PacketHandle handle) override {
    add_arrival(input, arrival, handle);
  }
};

/// A NIC with a clocked core.
class ClockedNic final : public Clocked<Nic> {
 public:
  ClockedNic(const sc_core::sc_module_name& name, const NicSpec& spec, Host& host,
             std::unique_ptr<NicCore> core)
      : Clocked(std::move(core), name, spec, host) {}

 private:
  void accept(PooledPacket packet) override { add_arrival(packet->input, packet->arrival, 0); }
};

}  // namespace weft
