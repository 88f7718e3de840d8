// UB-Mesh's tables and paths. The tables go in dimension order within a rack and within a pod, and
// have one entry for each other rack.

#include <algorithm>

#include "topology/ub_mesh.hpp"

namespace weft {
namespace {

/// Some devices with consecutive numbers.
struct Devices {
  int first;
  int count = 1;
};

/// Fills the route tables of a UB-Mesh.
class TableMaker {
 public:
  TableMaker(const UbMesh& mesh, const Topology& topology)
      : mesh_(mesh), topology_(topology), tables_(topology.devices().size()) {}

  std::vector<RouteTable> make() {
    for (int rack = 0; rack < mesh_.all_racks(); ++rack) {
      for (int member = 0; member < mesh_.members(); ++member) fill_member(rack, member);
      for (int plane = 0; plane < mesh_.planes; ++plane) fill_plane(rack, plane);
    }
    for (int hrs = mesh_.hrs(0, 0, 0); hrs < mesh_.hrs(0, 0, mesh_.hrs_count()); ++hrs) {
      for (int rack = 0; rack < mesh_.all_racks(); ++rack) set_rack(hrs, rack, {.ports = {rack}});
    }
    return std::move(tables_);
  }

 private:
  Route towards(int device, Devices next) const {
    Route route;
    const std::vector<Topology::Neighbour>& ports = topology_.device(device).ports;
    for (int port = 0; port < std::ssize(ports); ++port) {
      if (ports[port].device >= next.first && ports[port].device < next.first + next.count)
        route.ports.push_back(port);
    }
    return route;
  }

  void set_rack(int device, int rack, const Route& route) {
    for (int segment = 0; segment < mesh_.segments_a_rack(); ++segment) {
      tables_[device].set_segment(rack * mesh_.segments_a_rack() + segment, route);
    }
  }

  /// `to_member` and `to_rack` give the next devices, inside the device's own rack and beyond it.
  void fill(int device, int rack, auto to_member, auto to_rack) {
    for (int other = 0; other < mesh_.all_racks(); ++other) {
      if (other != rack) set_rack(device, other, towards(device, to_rack(other)));
    }
    for (int member = 0; member < mesh_.members(); ++member) {
      tables_[device].set(mesh_.address(rack, member), towards(device, to_member(member)));
    }
  }

  /// Local port i serves the router's port i, so the NIC's table is the router's.
  void fill_member(int rack, int own) {
    const int host = mesh_.host(rack, own);
    const int router = mesh_.router(rack, own);
    const Devices any_lrs{mesh_.board_lrs(rack, 0, 0), mesh_.planes * mesh_.lrs_a_plane()};
    const auto to_member = [&](int member) {
      const bool is_in_mesh = member != own && mesh_.is_npu(own) && mesh_.is_npu(member);
      return is_in_mesh ? Devices{mesh_.router(rack, mesh_.npus.next_towards(own, member))}
                        : any_lrs;
    };
    fill(router, rack, to_member, [&](int /*other*/) { return any_lrs; });
    tables_[host] = tables_[router];
    tables_[router].go_by_input();

    const int ports = static_cast<int>(topology_.device(host).ports.size());
    tables_[host].set(mesh_.address(rack, own), {.ports = span_of(0, ports)});
    tables_[router].set(mesh_.address(rack, own),
                        {.ports = span_of(ports, ports), .by_input = true});
  }

  /// The edges by which packets leave a rack for another.
  Devices edges_to(int rack, int plane, int other) const {
    if (mesh_.pod_of(rack) != mesh_.pod_of(other))
      return {mesh_.edge_lrs(rack, plane, mesh_.uplink_edge(0)), UbMesh::kUplinkEdges};
    const int next = mesh_.racks.next_towards(mesh_.in_pod(rack), mesh_.in_pod(other));
    return {mesh_.edge_lrs(rack, plane, mesh_.edge_to(rack, next))};
  }

  void fill_plane(int rack, int plane) {
    const Devices any_board{mesh_.board_lrs(rack, plane, 0), mesh_.boards};
    const auto board_of = [&](int npu) {
      return Devices{mesh_.board_lrs(rack, plane, mesh_.board_of(npu))};
    };
    for (int board = 0; board < mesh_.boards; ++board) {
      const auto to_member = [&](int member) -> Devices {
        if (!mesh_.is_npu(member)) return {mesh_.service_lrs(rack, plane, 0), mesh_.services()};
        if (mesh_.board_of(member) == board) return {mesh_.router(rack, member)};
        return {mesh_.edge_lrs(rack, plane, 0), mesh_.edges};
      };
      fill(any_board.first + board, rack, to_member,
           [&](int other) { return edges_to(rack, plane, other); });
    }
    for (int service = 0; service < mesh_.services(); ++service) {
      fill(
          mesh_.service_lrs(rack, plane, service), rack,
          [&](int member) {
            return mesh_.is_npu(member) ? board_of(member) : Devices{mesh_.router(rack, member)};
          },
          [&](int /*other*/) { return any_board; });
    }
    for (int edge = 0; edge < mesh_.edges; ++edge) {
      const int lrs = mesh_.edge_lrs(rack, plane, edge);
      const bool is_uplink = mesh_.pods > 1 && edge >= mesh_.uplink_edge(0);
      const auto to_rack = [&](int other) -> Devices {
        if (is_uplink) return {mesh_.hrs(0, 0, 0), mesh_.hrs_count()};
        return edges_to(rack, plane, other).first == lrs
                   ? Devices{topology_.device(lrs).ports.back().device}
                   : any_board;
      };
      fill(
          lrs, rack,
          [&](int member) { return mesh_.is_npu(member) ? board_of(member) : any_board; }, to_rack);
    }
  }

  const UbMesh& mesh_;
  const Topology& topology_;
  std::vector<RouteTable> tables_;
};

std::vector<Path> paths_in_rack(const UbMesh& mesh, int rack, int from, int to, Strategy strategy) {
  std::vector<Path> paths;
  for (const auto& npus : mesh.npus.disjoint_paths(from, to, strategy != Strategy::shortest)) {
    Path& path = paths.emplace_back();
    for (const int npu : npus) path.push_back({mesh.router(rack, npu)});
  }
  for (int plane = 0; plane < mesh.planes && strategy == Strategy::borrow; ++plane) {
    paths.push_back({{mesh.board_lrs(rack, plane, mesh.board_of(from))}});
  }
  return paths;
}

/// Continues `start`, which ends at a board's LRS, along each path over the pod's racks.
void add_paths_in_pod(const UbMesh& mesh, const Path& start, int plane, int board, int from, int to,
                      Strategy strategy, std::vector<Path>& paths) {
  const int first = from - mesh.in_pod(from);
  for (const auto& racks :
       mesh.racks.disjoint_paths(from - first, to - first, strategy != Strategy::shortest)) {
    Path& path = paths.emplace_back(start);
    int rack = from;
    for (const int next : racks) {
      if (rack != from) path.push_back({mesh.board_lrs(rack, plane, board), true});
      path.push_back({mesh.edge_lrs(rack, plane, mesh.edge_to(rack, next))});
      path.push_back({mesh.edge_lrs(first + next, plane, mesh.edge_to(next, rack))});
      rack = first + next;
    }
  }
  for (int uplink = 0;
       uplink < UbMesh::kUplinkEdges && mesh.pods > 1 && strategy == Strategy::borrow; ++uplink) {
    paths.emplace_back(start).push_back({mesh.edge_lrs(from, plane, mesh.uplink_edge(uplink))});
  }
}

}  // namespace

std::vector<RouteTable> ub_mesh_routes(const UbMesh& mesh, const Topology& topology) {
  return TableMaker(mesh, topology).make();
}

std::vector<Path> ub_mesh_paths(const UbMesh& mesh, int router, int host, Strategy strategy) {
  const auto [rack, from] = mesh.place_of(router - mesh.hosts());
  const auto [far_rack, to] = mesh.place_of(host);
  if (rack == far_rack && mesh.is_npu(from) && mesh.is_npu(to))
    return paths_in_rack(mesh, rack, from, to, strategy);
  std::vector<Path> paths;
  if (rack == far_rack || mesh.pod_of(rack) != mesh.pod_of(far_rack)) return paths;

  const int board = mesh.is_npu(from) ? mesh.board_of(from) : from % mesh.boards;
  for (int plane = 0; plane < mesh.planes; ++plane) {
    const int lrs = mesh.board_lrs(rack, plane, board);
    if (mesh.is_npu(from))
      add_paths_in_pod(mesh, {{lrs}}, plane, board, rack, far_rack, strategy, paths);
    for (int service = 0; service < mesh.services() && !mesh.is_npu(from); ++service) {
      add_paths_in_pod(mesh, {{mesh.service_lrs(rack, plane, service)}, {lrs, true}}, plane, board,
                       rack, far_rack, strategy, paths);
    }
  }
  return paths;
}

}  // namespace weft
