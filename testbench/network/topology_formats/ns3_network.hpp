#pragma once

// What follows the counts in a topology of HPCC or a fork: the switches' ids, and for each link A B
// RATE DELAY LOSS.

#include "topology/topology_file.hpp"
#include "topology_formats/ns3.hpp"

namespace weft::ns3 {

/// The numbers on the first line of an ns-3 topology file.
struct Counts {
  int nodes = 0;
  int switches = 0;
  int links = 0;
  int nvswitches = 0;  ///< the first of the switches
};

/// `lines` is at the end of the counts. Throws `InputError`.
Topology read_network(const TopologyFormat::Source& source, Lines& lines, const Counts& counts);

}  // namespace weft::ns3
