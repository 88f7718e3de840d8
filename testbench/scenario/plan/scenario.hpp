#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "input/node.hpp"
#include "plan/design.hpp"
#include "real_hosts/host_plan.hpp"
#include "routing/path_planner.hpp"
#include "topology/topology.hpp"
#include "topoopt/search_record.hpp"
#include "traffic/traffic.hpp"
#include "weft/spec/nic_spec.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

enum class Fidelity : std::uint8_t { tlm, cycle, rtl, lockstep };

/// In the order of the enum.
const std::vector<std::string>& fidelity_names();
inline bool uses_rtl(Fidelity fidelity) { return fidelity >= Fidelity::rtl; }

struct Span {
  Time from;
  Time to;
};

struct HostFailure {
  int host;
  Time at;
  std::optional<Time> taken_over;  ///< when the last of its messages is handed to a spare
};

/// Some links go down.
struct Fault {
  Time at;
  std::vector<int> links;
  int sources = 0;                 ///< routers that act on the news
  Time told = kNever;              ///< when the last of them, or every switch, has its new routes
  bool is_heard = true;            ///< otherwise no route is ever changed for it
  std::int64_t pairs_cut_off = 0;  ///< of hosts with traffic, that no spare stands in for
  std::pair<int, int> first_cut_off;
};

inline constexpr std::size_t kMostWatchedPorts = 16384;

/// Ports whose utilisation and queue are recorded over time.
struct Watch {
  std::vector<Step> ports;
  std::optional<Time> interval;
};

Watch watch_all(const Topology& topology);

enum class Purpose : std::uint8_t {
  run,
  inspection,    ///< traffic is optional
  fault_survey,  ///< and any link may fail
  verification,  ///< of one device, on a bench: traffic is optional, and fidelity has no part
};

/// A run, checked and with every default settled. Nothing in it can still be bad input.
struct Scenario {
  Seed seed;
  Topology topology;
  std::vector<RouteTable> routes;                         ///< by device
  std::map<int, std::vector<RouteChange>> route_changes;  ///< by switch or router, after faults
  std::map<int, std::vector<RouteChange>> nic_changes;    ///< and by host
  Time reroute{};  ///< from a fault to those changes, at the most
  std::vector<Role> centrally_routed;
  std::optional<PathPolicy> path_policy;  ///< under all-path routing
  std::vector<PathTable> paths;           ///< then, by device
  std::vector<Fault> faults;              ///< these two in order of time
  std::vector<HostFailure> host_failures;
  Rate serdes_rate{106'250'000'000};
  std::vector<Fidelity> fidelities;  ///< by device
  SwitchSpec switch_spec;            ///< these three lack only each device's ports and address
  SwitchSpec router_spec;
  NicSpec nic_spec;
  HostPlan hosts;
  Traffic traffic;
  int class_lanes = 1;  ///< data lanes, or pairs of them, for each class of traffic
  bool cfs = false;   ///< flows that computation can hide have lanes of their own, after the others
  Time round_trip{};  ///< of the idle fabric, on the longest path that the traffic takes
  std::optional<Span> measure;
  std::optional<Time> stop;
  Watch watch;
  std::vector<Design> designs;
  std::optional<SearchRecord> topoopt;

  Node settings;  ///< every setting in force; it reads back as the same scenario
  std::vector<std::string> warnings;

  const SwitchSpec& switch_spec_at(int device) const {
    return topology.device(device).role == Role::router ? router_spec : switch_spec;
  }
  /// The user's RTL for a device, or for a module inside Weft's; null if there is none.
  const Design* design_for(int device) const;
  const Design* module_design() const;
  /// Whether the packets of a flow keep to one path, while no link is down.
  bool keeps_order() const;
  bool has_outages() const;
  bool has_link_retry() const;
  /// The chance that a link loses a packet for good, on the worst.
  double worst_link_loss() const;
  FabricSketch sketch() const;
  /// The sum of a host's links, before any fault.
  Rate host_rate(int host) const { return topology.rate_of(host); }
  int serdes_lanes(Rate link) const {
    return static_cast<int>(divide_up(link.bits_per_second(), serdes_rate.bits_per_second()));
  }
  /// The lane that a packet starts on.
  std::uint8_t lane_of(int class_lane, bool hideable) const {
    return static_cast<std::uint8_t>((class_lane + (cfs && hideable ? class_lanes : 0)) *
                                     nic_spec.lanes().per_class());
  }

  /// Only under all-path routing.
  PathPlanner planner() const { return {topology, routes, path_policy.value_or(PathPolicy{})}; }
  /// The tables that are made for the links that are left.
  std::vector<RouteTable> tables_without(DownLinks down) const;
  /// It is given with all the links that change; only those that go down are kept.
  void note_fault(Fault fault);
};

/// Throws `InputError`.
Scenario read_scenario(const Node& document, Purpose purpose = Purpose::run,
                       const FormObserver& observer = {});

}  // namespace weft
