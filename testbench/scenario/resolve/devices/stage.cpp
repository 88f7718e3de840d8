#include "resolve/devices/stage.hpp"

namespace weft {

Devices resolve_devices(Section& root, Network network, Purpose purpose) {
  Devices plan{std::move(network)};
  read_classes(root, plan);
  read_packet(root, plan);
  read_hosts(root, plan, purpose);
  read_strategy(root, plan, purpose == Purpose::fault_survey);
  read_lanes(root, plan);
  read_nic(root, plan);
  read_switches(root, plan);
  raise_short_delays(root, plan);
  read_link_layer(root, plan);
  read_in_switch(root, plan);
  return plan;
}

}  // namespace weft
