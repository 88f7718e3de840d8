#pragma once

#include <functional>
#include <vector>

#include "weft/checkers/transit_checker.hpp"
#include "weft/link/device.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// One packet's passage through one switch.
struct Hop {
  const Header& header;
  int input;
  int output;
  Time arrived;  ///< first bit in
  Time left;     ///< first bit out
  Time waited;   ///< beyond its time through the idle switch
};

/// What has waited for one output.
struct Waiting {
  Wide total_ps = 0;
  Time longest{};
};

/// A switch or a UB-IO router, seen from its links: what its fidelities have in common.
class Switch : public Device {
 public:
  using Setup = SwitchSetup;

  /// Fill these in before the simulation starts.
  RouteTable& routes() { return setup_.routes; }
  void on_hop(std::function<void(const Hop&)> observer) { observer_ = std::move(observer); }

  const SwitchSpec& spec() const { return setup_.spec; }
  const SwitchSetup& setup() const { return setup_; }
  const TransitChecker& transit() const { return transit_; }
  const Waiting& waiting(int output) const { return waiting_[output]; }
  /// Of data packets.
  std::uint64_t packet_hops() const { return packet_hops_; }
  std::uint64_t flit_hops() const { return flit_hops_; }

  void audit() override;

 protected:
  Switch(const sc_core::sc_module_name& name, const SwitchSpec& spec);

  void start() override;
  int beat_bytes() const { return spec().beat_bytes(); }
  Time latency() const { return latency_; }
  /// When enough of a packet has come to forward it.
  Time forwardable_at(const Transmission& arrival, bool whole) const {
    whole |= arrival.packet.header.length <= header_bytes_;
    return whole ? arrival.last_beat(beat_bytes()) : arrival.time_of(header_bytes_);
  }
  bool waits_for_tail(const Transmission& arrival, Rate output) const {
    return !spec().cut_through || arrival.rate.mbps() < output.mbps();
  }

  Ticket enter(int input, const Transmission& arrival) { return transit_.enter(input, arrival); }
  /// Starts a packet on an output's wire, at `earliest` or when the wire is free.
  Departure forward(int output, Ticket ticket, bool mark, Time earliest);
  /// The same, for a header that has been through a core and must be checked.
  Departure emit(int output, Ticket ticket, const Header& header, Time earliest) {
    transit_.check_intact(ticket, header);
    return forward(output, ticket, header.marked, earliest);
  }

 private:
  SwitchSetup setup_;
  Time latency_{};
  int header_bytes_ = 0;
  TransitChecker transit_;
  std::vector<Waiting> waiting_;
  std::function<void(const Hop&)> observer_;
  std::uint64_t packet_hops_ = 0;
  std::uint64_t flit_hops_ = 0;
};

}  // namespace weft
