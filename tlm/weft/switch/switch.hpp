#pragma once

#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "weft/checkers/route_checker.hpp"
#include "weft/checkers/transit_checker.hpp"
#include "weft/link/device.hpp"
#include "weft/spec/switch_spec.hpp"
#include "weft/switch/peak_meter.hpp"
#include "weft/switch/reducer.hpp"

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
  std::uint64_t bytes = 0;
  std::uint64_t most_bytes = 0;
  std::uint64_t refused = 0;  ///< data packets that found no room
};

/// A switch or a UB-IO router, seen from its links: what its fidelities have in common.
class Switch : public Device {
 public:
  using Setup = SwitchSetup;

  /// Fill these in before the simulation starts.
  RouteTable& routes() { return setup_.routes; }
  GroupTable& groups() { return setup_.groups; }
  /// For all-path routing: each port's place, and the paths of the router's own hosts.
  std::vector<PortPlace>& places() { return setup_.places; }
  PathTable& paths() { return setup_.paths; }
  /// Changes to the routes and paths while it runs, in order of time.
  void reroute(std::vector<RouteChange> changes);
  /// For a core that is not Weft's. It may be quicker than the spec's latency, and need not say
  /// where it routes a packet, nor count its hops.
  void allow_any_pipeline();
  void on_hop(std::function<void(const Hop&)> observer) {
    observers_.push_back(std::move(observer));
  }

  const SwitchSpec& spec() const { return setup_.spec; }
  const SwitchSetup& setup() const { return setup_; }
  const TransitChecker& transit() const { return transit_; }
  const Waiting& waiting(int output) const { return waiting_[output]; }
  /// The most that it has held at once, with each packet in whole cells.
  std::int64_t peak_cells() const { return held_.peak(); }
  /// The data packets that have passed through.
  std::uint64_t packet_hops() const { return packet_hops_; }
  std::uint64_t flit_hops() const { return flit_hops_; }

  /// The packets that multicast has added, and those that reduction has taken away.
  std::uint64_t copied() const { return copied_; }
  std::uint64_t reduced() const { return reduced_; }

  void audit() override;

 protected:
  Switch(const sc_core::sc_module_name& name, const SwitchSpec& spec);

  void start() override;
  int beat_bytes() const { return beat_bytes_; }
  Time latency() const { return latency_; }
  /// When enough of a packet has come to forward it.
  Time forwardable_at(const Transmission& arrival, bool whole) const {
    whole |= arrival.packet.header.length <= header_bytes_;
    return whole ? arrival.last_beat(beat_bytes()) : arrival.time_of(header_bytes_);
  }
  bool waits_for_tail(const Transmission& arrival, Rate output) const {
    return has_known_pipeline_ &&
           (!spec().cut_through || (arrival.rate != output && arrival.rate.mbps() < output.mbps()));
  }

  Time next_route_change() const {
    return next_change_ < route_changes_.size() ? route_changes_[next_change_].at : kNever;
  }
  const RouteChange& take_route_change() { return route_changes_[next_change_++]; }

  /// Call first in `advance`. Returns when it is next needed.
  Time prepare(Time until) {
    const Time next_arrival = take_inbox(until);
    return reducer_ ? std::min(run_reducer(until), next_arrival) : next_arrival;
  }
  bool reduces() const { return reducer_ != nullptr; }
  /// No packet that it has yet to route, or may scrap, came before this, and none will leave
  /// before.
  virtual Time first_unrouted() const;
  bool is_replicator(int output) const { return output >= port_count(); }
  /// One port's copy of a packet that has been routed to a replicator. It is made at `at`.
  PacketHandle copy_for(int output, PacketHandle handle, Time at);

  /// Called ahead of the times that it carries.
  virtual void accept(int input, const Transmission& arrival, PacketHandle handle) = 0;
  /// Checks and records a packet's routing, and carries out its trimming or dropping.
  void note_routing(PacketHandle handle, const Routed& routed);
  /// Starts a packet on an output's wire, at `earliest` or when the wire is free.
  Departure forward(int output, PacketHandle handle, bool mark, Time earliest,
                    const Frame& frame = {});
  /// The same, for a header that has been through a core and must be checked.
  Departure emit(int output, PacketHandle handle, const Header& header, const Frame& frame,
                 Time earliest) {
    if (frame.replay) return port(output).replay(header, frame, earliest);
    transit_.check_intact(handle, header);
    if (!has_known_pipeline_ && transit_[handle].output < 0)
      note_routing(handle, {.valid = true,
                            .port = static_cast<std::uint16_t>(output),
                            .lane = header.lane,
                            .route = header.route});
    if (is_replicator(transit_[handle].output)) handle = copy_for(output, handle, earliest);
    return forward(output, handle, header.marked, earliest, frame);
  }

 private:
  void on_packet(PooledPacket packet) final;
  std::uint32_t staged_bytes() const final {
    // Matches go on until the pause has closed the lane, and count against staging only later.
    return setup_.staged_limit() + 2 * spec().largest_packet +
           (kCreditToOpen + kGrantToCharge) * beat_bytes();
  }
  void give_to_reducer(PooledPacket packet);
  Time run_reducer(Time until);
  Time time_stalled(int output, int lane, Time from, Time to);
  void note_scrapping(PacketHandle handle);
  void note_misrouting(PacketHandle handle, Misroute misroute);
  /// False if nothing of the packet is kept.
  bool note_refusal(PacketHandle handle, const Routed& routed);
  void await_copies(PacketHandle handle, const Header& header);
  void add_waiting(int output, int bytes) {
    Waiting& waiting = waiting_[output];
    waiting.bytes += bytes;
    waiting.most_bytes = std::max(waiting.most_bytes, waiting.bytes);
  }
  int cells_of(const Header& header) const { return divide_up<int>(header.length, cell_bytes_); }
  void count_refusal(Incident::Kind kind, Refusal refusal, const Resident& resident);

  SwitchSetup setup_;
  std::vector<RouteChange> route_changes_;
  std::size_t next_change_ = 0;
  RouteChecker route_checker_{setup_};
  Time latency_{};
  int beat_bytes_;
  int header_bytes_ = 0;
  int cell_bytes_ = 0;
  bool has_known_pipeline_ = true;
  TransitChecker transit_;
  std::unique_ptr<Reducer> reducer_;                    // null unless it adds
  std::unordered_map<PacketHandle, PortSet> uncopied_;  // the ports that have yet to get each
  std::uint64_t copied_ = 0;
  std::uint64_t reduced_ = 0;
  std::vector<Waiting> waiting_;
  PeakMeter held_;
  std::vector<std::function<void(const Hop&)>> observers_;
  std::uint64_t packet_hops_ = 0;
  std::uint64_t flit_hops_ = 0;
};

}  // namespace weft
