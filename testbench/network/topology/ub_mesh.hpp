#pragma once

#include <vector>

#include "topology/grid.hpp"
#include "topology/topology.hpp"

namespace weft {

/// The shape of a UB-Mesh, and its devices' numbers. docs/ub-mesh.md has the picture.
///
/// A rack's *members* are its NPUs, then its CPUs, then its spare. Each of its planes has an LRS
/// for each board, then the service LRSs, then the edge LRSs: one for each neighbouring rack, and
/// last those that lead to HRSs.
struct UbMesh {
  static constexpr int kUplinkEdges = 2;

  Grid npus{{8, 8}};
  Grid racks{{1}};  ///< of a pod
  int pods = 1;
  int boards = 8;
  int planes = 4;
  int cpus = 8;
  int spares = 1;
  int edges = 8;
  int edge_links = 8;

  int services() const { return cpus + spares > 0 ? 2 : 0; }
  int members() const { return npus.nodes() + cpus + spares; }
  int all_racks() const { return pods * racks.nodes(); }
  int hosts() const { return all_racks() * members(); }
  int lrs_a_plane() const { return boards + services() + edges; }
  int hrs_count() const { return pods > 1 ? planes * kUplinkEdges * edge_links : 0; }
  /// Each rack's addresses are whole segments.
  int segments_a_rack() const { return divide_up(members(), kSegmentSize); }

  bool is_npu(int member) const { return member < npus.nodes(); }
  int board_of(int npu) const { return npu / (npus.nodes() / boards); }
  int pod_of(int rack) const { return rack / racks.nodes(); }
  int in_pod(int rack) const { return rack % racks.nodes(); }

  /// All NPUs come first, then all CPUs, then all spares.
  int host(int rack, int member) const;
  struct Place {
    int rack;
    int member;
  };
  Place place_of(int host) const;
  int address(int rack, int member) const {
    return rack * segments_a_rack() * kSegmentSize + member;
  }

  int router(int rack, int member) const { return hosts() + host(rack, member); }
  int board_lrs(int rack, int plane, int board) const {
    return 2 * hosts() + (rack * planes + plane) * lrs_a_plane() + board;
  }
  int service_lrs(int rack, int plane, int service) const {
    return board_lrs(rack, plane, boards + service);
  }
  int edge_lrs(int rack, int plane, int edge) const {
    return service_lrs(rack, plane, services() + edge);
  }
  /// The edge that faces another rack of the pod.
  int edge_to(int rack, int neighbour) const {
    return racks.port_to(in_pod(rack), in_pod(neighbour));
  }
  int uplink_edge(int uplink) const { return edges - kUplinkEdges + uplink; }
  int hrs(int plane, int uplink, int link) const {
    return board_lrs(all_racks(), 0, 0) + (plane * kUplinkEdges + uplink) * edge_links + link;
  }
};

std::vector<RouteTable> ub_mesh_routes(const UbMesh& mesh, const Topology& topology);
std::vector<Path> ub_mesh_paths(const UbMesh& mesh, int router, int host, Strategy strategy);

}  // namespace weft
