#pragma once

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

inline constexpr int kMaxHosts = 65536;
inline constexpr int kMaxLinks = 1 << 20;

enum class Role : std::uint8_t { host, switch_, router };

/// Devices and the links between them. Hosts come first, so a host's number is its address.
class Topology {
 public:
  /// Where one of a device's ports leads.
  struct Neighbour {
    int device;
    int port;
    int link;
  };
  struct Device {
    std::string name;
    Role role;
    Location where;
    std::vector<Neighbour> ports;
  };
  struct Link {
    int one;
    int other;
    int index;  ///< among the links between these two
    LinkSpec spec;
    Section* delay_section;  ///< with `delay_key`, where the delay was set; null once read
    std::string delay_key;
  };
  /// A link's settings, before it has ends.
  struct Cable {
    LinkSpec spec;
    Section* delay_section;
    std::string delay_key = "delay";
  };

  /// Routes by device. Shortest paths, unless the kind of topology knows better.
  std::function<std::vector<RouteTable>(const Topology&)> routing;

  int add(const std::string& name, Role role, const Location& where);
  /// Adds PREFIX0, PREFIX1, ... and returns the first one's number.
  int add_numbered(const std::string& prefix, int count, Role role, const Location& where);
  void join(int one, int other, const Cable& cable, const Location& where);

  int hosts() const { return hosts_; }
  bool has(Role role) const;
  const std::vector<Device>& devices() const { return devices_; }
  const Device& device(int number) const { return devices_[number]; }
  std::vector<Link>& links() { return links_; }
  const std::vector<Link>& links() const { return links_; }
  const LinkSpec& link_at(int device, int port) const {
    return links_[devices_[device].ports[port].link].spec;
  }

  std::optional<int> find(const std::string& name) const;
  /// Like `find`, but refuses an unknown name.
  int device_named(const std::string& name, const Location& where) const;
  /// The host that `key` names.
  int read_host(Section& section, const std::string& key,
                const std::optional<std::string>& fallback = kRequired) const;
  /// "A-B/INDEX", from the device's end.
  std::string link_name(int device, int port) const;

 private:
  std::vector<Device> devices_;
  std::vector<Link> links_;
  std::map<std::string, int> numbers_;
  int hosts_ = 0;
};

/// Builds one kind of topology from its section, with `cable` as the default link.
using TopologyBuilder = Topology (*)(Section& section, const Topology::Cable& cable);
using Topologies = Registry<TopologyBuilder>;

}  // namespace weft
