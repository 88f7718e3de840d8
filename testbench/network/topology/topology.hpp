#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "input/section.hpp"
#include "weft/base/registry.hpp"
#include "weft/link/wire.hpp"
#include "weft/spec/route_table.hpp"

namespace weft {

inline constexpr int kMaxHosts = kMaxAddresses;
inline constexpr int kMaxRanks = 65536;  ///< that a job may name
inline constexpr int kMaxDevices = 1 << 18;
inline constexpr int kMaxLinks = 1 << 20;
inline constexpr Time kLongestDelay = std::chrono::seconds(1);

enum class Role : std::uint8_t { host, switch_, router };
/// What a router's UB-IO chiplet is part of.
enum class Chip : std::uint8_t { npu, cpu, lrs, hrs };
inline constexpr int kLrsLanes = 72;
enum class Medium : std::uint8_t { chip, board, copper, optical };
/// Which paths all-path routing takes. Each of the first three has those of the one before. The
/// others go by waypoints.
enum class Strategy : std::uint8_t { shortest, detour, borrow, valiant, ugal };
constexpr bool goes_by_waypoints(Strategy strategy) { return strategy > Strategy::borrow; }

/// The number of the network that a scenario's own sections describe.
inline constexpr int kMainNetwork = 0;
inline constexpr const char* kInServer = "in-server";

/// A router on a path.
struct Waypoint {
  int device;
  bool is_example = false;  ///< any other that the table chooses with it will do
};
/// From the second router on, as far as the tables need help.
using Path = std::vector<Waypoint>;

/// Devices and the links between them. Hosts come first.
class Topology {
 public:
  /// Where one of a device's ports leads.
  struct Neighbour {
    int device;
    int port;
    int link;
    int number;  ///< among the different devices that this one has links to
  };
  struct Device {
    std::string name;
    Role role;
    Location where;
    std::vector<Neighbour> ports;
    int address = 0;        ///< of a host; its number, unless the topology has structured ones
    Chip chip = Chip::lrs;  ///< of a router; one with a host is an NPU's, unless it is a CPU's
    std::string group;      ///< what it is drawn as part of, in a large picture
    std::string part;       ///< and in one that is only dense
  };
  /// From the first end to the second, and back. docs/routing.md gives their rule.
  using Levels = std::array<std::uint16_t, 2>;
  /// A link's settings, before it has ends.
  struct Cable {
    LinkSpec spec;
    Section* delay_section;  ///< with `delay_key`, where the delay was set, unless in a file
    std::string delay_key = "delay";
    std::optional<Medium> medium;  ///< if not given, `join` goes by the ends and the delay
    Levels levels{};
    std::uint8_t dimension = 0;  ///< of a torus; levels count anew in each
    bool leaves_chip = false;    ///< even if it joins a host to a router
    int cost = 1;                ///< routes take the paths of least cost, and of those the shortest
    int network = kMainNetwork;
    Rate serdes_rate;  ///< of one lane

    int serdes_lanes(Rate rate) const {
      return static_cast<int>(divide_up(rate.bits_per_second(), serdes_rate.bits_per_second()));
    }
    Cable at_levels(int there, int back) const;
    /// This cable, in the section's `medium` if it gives one.
    Cable made_of(Section& section, const ChoiceKey& key) const;
    /// With the delay that `key` gives, or else `usual` or its own.
    Cable delayed(Section& section, const TimeKey& key) const;
  };
  struct Link : Cable {
    int one;
    int other;
    int index;  ///< among the links between these two
  };

  /// So many units of the level below, the first of which are hosts, with consecutive numbers.
  struct Level {
    int size;
    bool is_mesh = false;  ///< hosts that differ only in this level have a link
    bool is_ring = false;  ///< or only those that are next to each other, round a ring
  };
  /// In each group of `size` hosts that are `spacing` apart, links join those a stride apart.
  struct Rings {
    int size;
    int spacing;
    std::vector<int> strides;

    int place_of(int host) const { return host / spacing % size; }
    /// The host so many places further on.
    int after(int host, int places) const {
      return host + ((place_of(host) + places) % size - place_of(host)) * spacing;
    }
    /// Whether these are one group, in order.
    bool go_round(const std::vector<int>& hosts) const;
    bool operator==(const Rings&) const = default;
  };

  /// The names of its networks, the main one's being empty. No switch or router is on two, and a
  /// host has a NIC for each that it is on.
  std::vector<std::string> networks{""};
  /// If the hosts are in servers, how many each has. Those in one place of each share a rail.
  int server_size = 0;
  bool is_fat_tree = false;  ///< the switches of each tier are wired alike
  /// For collectives. With no levels, the hosts of one switch are taken for one.
  std::vector<Level> levels;
  std::vector<Rings> rings;
  /// Its tables need a pair of lanes, as detours do.
  bool tables_fall = false;
  /// One pair of lanes leaves it too few ways round a link that is down, so it goes by waypoints.
  bool detours_at_faults = false;

  /// Routes by device. Shortest paths, unless the kind of topology knows better.
  std::function<std::vector<RouteTable>(const Topology&)> routing;
  /// For all-path routing, if the kind knows them: the paths from a router to a host; none where
  /// the tables give them all. Where the router's table has one entry for the host's segment, they
  /// must serve all of that.
  std::function<std::vector<Path>(int router, int host, Strategy strategy)> paths;
  /// The host that takes over from each that has one.
  std::map<int, int> spares;
  /// The switches' defaults, where another tool's file gives them.
  std::optional<Time> switch_latency;
  std::optional<std::int64_t> switch_buffer;

  int add(const std::string& name, Role role, const Location& where);
  /// Adds PREFIX0, PREFIX1, ... and returns the first one's number.
  int add_numbered(const std::string& prefix, int count, Role role, const Location& where);
  void join(int one, int other, const Cable& cable, const Location& where);
  void refuse_unlinked() const;

  void set_address(int host, int address);
  /// Later hosts, such as CPUs and spares, take no part in traffic patterns.
  void set_workers(int count) { workers_ = count; }

  int hosts() const { return hosts_; }
  int workers() const { return workers_.value_or(hosts_); }
  int address(int host) const { return devices_[host].address; }
  int host_at(int address) const { return hosts_by_address_[address]; }
  /// A host's, or else that of a group of hosts.
  std::string name_at(int address) const {
    return address < addresses() ? device(host_at(address)).name
                                 : "group " + std::to_string(address);
  }
  /// One more than the highest.
  int addresses() const { return static_cast<int>(hosts_by_address_.size()); }

  /// The hosts of each segment that has any.
  std::vector<std::vector<int>> hosts_by_segment() const;

  bool has(Role role) const;
  const std::vector<Device>& devices() const { return devices_; }
  Device& device(int number) { return devices_[number]; }
  const Device& device(int number) const { return devices_[number]; }
  std::vector<Link>& links() { return links_; }
  const std::vector<Link>& links() const { return links_; }
  const LinkSpec& link_at(int device, int port) const {
    return links_[devices_[device].ports[port].link].spec;
  }
  /// The level of a link, in the direction that leaves by a port.
  int level_at(int device, int port) const {
    const Link& link = links_[devices_[device].ports[port].link];
    return link.levels[link.one == device ? 0 : 1];
  }
  /// The sum of its links, before any fault.
  Rate rate_of(int device) const;
  Rate rate_of(int device, int network) const;
  int network_at(int device, int port) const {
    return links_[devices_[device].ports[port].link].network;
  }
  /// Those that it is on, in rising order.
  std::vector<int> networks_of(int device) const;
  std::vector<int> ports_on(int device, int network) const;
  /// The number of the network of that name, which is added if it is new.
  int network_named(const std::string& name);
  bool joins_switches(const Link& link) const { return link.one >= hosts_ && link.other >= hosts_; }

  std::optional<int> find(const std::string& name) const;
  /// Like `find`, but refuses an unknown name.
  int device_named(const std::string& name, const Location& where) const;
  int host_named(const std::string& name, const Location& where) const;
  /// The host that `key` names.
  int read_host(Section& section, const std::string& key,
                const std::optional<std::string>& fallback = kRequired) const;
  /// Those that "A-B/INDEX", or "A-B" for any index, leaves A by; as devices and ports.
  std::vector<std::pair<int, int>> ports_named(const std::string& link) const;
  /// For switch, router or nic; nothing for any other word.
  std::optional<std::vector<int>> devices_of_kind(const std::string& kind) const;
  /// "A-B/INDEX", from the device's end.
  std::string link_name(int device, int port) const;
  /// A link's name, as seen from its first end.
  std::string link_name(int link) const;

 private:
  int number_among_neighbours(int device, int neighbour) const;

  std::vector<Device> devices_;
  std::vector<Link> links_;
  std::map<std::string, int> numbers_;
  std::vector<int> hosts_by_address_;
  int hosts_ = 0;
  std::optional<int> workers_;
};

/// Builds one kind of topology from its section, with `cable` as the default link.
using TopologyBuilder = Topology (*)(Section& section, const Topology::Cable& cable);
using Topologies = Registry<TopologyBuilder>;

/// With `topoopt`, which stands for another by the time that it is built.
std::vector<std::string> topology_kinds();

/// The default delay between a host and its own router.
inline constexpr Time kUsualLocalDelay = std::chrono::nanoseconds(5);
/// `count` numbers from `first` on.
std::vector<int> span_of(int first, int count);

}  // namespace weft
