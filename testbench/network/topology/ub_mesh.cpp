// UB-Mesh: racks of NPUs in a full mesh, pods of racks in another through LRSs, and pods under
// HRSs.

#include "topology/ub_mesh.hpp"

#include <fmt/format.h>

namespace weft {

int UbMesh::host(int rack, int member) const {
  if (is_npu(member)) return rack * npus.nodes() + member;
  const int cpu = member - npus.nodes();
  return all_racks() * npus.nodes() + (cpu < cpus ? rack * cpus + cpu : all_racks() * cpus + rack);
}

UbMesh::Place UbMesh::place_of(int host) const {
  const int cpu = host - all_racks() * npus.nodes();
  if (cpu < 0) return {host / npus.nodes(), host % npus.nodes()};
  const int spare = cpu - all_racks() * cpus;
  return spare < 0 ? Place{cpu / cpus, npus.nodes() + cpu % cpus} : Place{spare, members() - 1};
}

namespace {

const KeyTable kTable{"ub-mesh", {"scenario.topology"}};
const WholeKey kNpusPerBoard{
    kTable, "npus_per_board", 8, {1, 32}, "The first dimension of a rack's mesh."};
const WholeKey kBoards{kTable, "boards", 8, {1, 32}, "The second."};
const NestedKey kRacks{kTable, "racks", Rule{"`[1]`"}, "A pod's dimensions.", {.list = true}};
const WholeKey kPods{kTable, "pods", 1, {1, 256}, "More than one pod brings the HRSs."};
const WholeKey kPlanes{
    kTable, "planes", 4, {0, 16}, "The planes of LRSs. 0 leaves the NPUs alone."};
const WholeKey kCpus{kTable, "cpus", Rule{"8, with planes"}, {0, 64}, "The CPUs of each rack."};
const FlagKey kSpare{kTable, "spare", Rule{"`true`, with planes"},
                     "Whether each rack has a spare NPU."};
const WholeKey kEdges{kTable,
                      "edges",
                      Rule{"8, or as many more as the racks need"},
                      {0, kMaxRtlAddresses},
                      "The edge LRSs of a plane."};
const WholeKey kEdgeLinks{kTable, "edge_links", 8, {1, 64}, "The links that leave each of those."};
const TimeKey kRackDelay{kTable, "rack_delay", Rule{"`link.delay`"}, kLongestDelay,
                         "The delay between racks."};
const TimeKey kUplinkDelay{kTable, "uplink_delay", Rule{"`link.delay`"}, kLongestDelay,
                           "The delay to an HRS."};
const TimeKey kLocalDelay{kTable, "local_delay", kUsualLocalDelay, kLongestDelay,
                          "The delay between a host and its router, on the chip."};

/// The level of each kind of link in a UB-Mesh. The levels rise in the order in which the tables
/// use the links: the rack's mesh, up to a board's LRS, out and in again for each dimension of the
/// pod and for the HRSs, and down.
class Levels {
 public:
  explicit Levels(const UbMesh& mesh)
      : up(mesh.npus.dimensions() + 1), down(outwards(mesh.racks.dimensions()) + 4) {}

  /// From a board's LRS to an edge of that dimension. The links beyond it follow.
  int outwards(int dimension) const { return up + 2 + 4 * dimension; }
  int inwards(int dimension) const { return outwards(dimension) + 3; }

  int up;
  int down;
};

/// Adds a UB-Mesh's devices and links to a topology.
class Builder {
 public:
  Builder(const UbMesh& mesh, Section& section, const Topology::Cable& cable)
      : mesh_(mesh),
        levels_(mesh),
        where_(section.where()),
        in_rack_(cable),
        between_racks_(cable.delayed(section, kRackDelay)),
        uplink_(cable.delayed(section, kUplinkDelay)),
        local_(cable.delayed(section, kLocalDelay)) {
    in_rack_.medium = between_racks_.medium = Medium::copper;
    uplink_.medium = Medium::optical;
  }

  Topology build() {
    add_devices();
    for (int rack = 0; rack < mesh_.all_racks(); ++rack) {
      wire_npus(rack);
      for (int plane = 0; plane < mesh_.planes; ++plane) wire_plane(rack, plane);
      for (int member = 0; member < mesh_.members(); ++member) attach_host(rack, member);
    }
    for (int plane = 0; plane < mesh_.planes; ++plane) wire_racks(plane);
    topology_.set_workers(mesh_.all_racks() * mesh_.npus.nodes());
    for (const int size : mesh_.npus.sizes()) topology_.levels.push_back({size, true});
    for (const int size : mesh_.racks.sizes()) topology_.levels.push_back({size});
    topology_.routing = std::bind_front(ub_mesh_routes, mesh_);
    topology_.paths = std::bind_front(ub_mesh_paths, mesh_);
    return std::move(topology_);
  }

 private:
  void add_devices() {
    const int racks = mesh_.all_racks();
    topology_.add_numbered("H", racks * mesh_.npus.nodes(), Role::host, where_);
    topology_.add_numbered("C", racks * mesh_.cpus, Role::host, where_);
    topology_.add_numbered("B", racks * mesh_.spares, Role::host, where_);
    topology_.add_numbered("R", racks * mesh_.npus.nodes(), Role::router, where_);
    topology_.add_numbered("RC", racks * mesh_.cpus, Role::router, where_);
    topology_.add_numbered("RB", racks * mesh_.spares, Role::router, where_);
    const int lrs_a_rack = mesh_.planes * mesh_.lrs_a_plane();
    const int first_lrs = topology_.add_numbered("L", racks * lrs_a_rack, Role::router, where_);
    for (int lrs = 0; lrs < racks * lrs_a_rack; ++lrs) {
      place(first_lrs + lrs, lrs / lrs_a_rack,
            fmt::format("plane {}", lrs % lrs_a_rack / mesh_.lrs_a_plane()));
    }
    const int first_hrs = topology_.add_numbered("S", mesh_.hrs_count(), Role::router, where_);
    for (int hrs = 0; hrs < mesh_.hrs_count(); ++hrs)
      topology_.device(first_hrs + hrs).chip = Chip::hrs;
  }

  void place(int device, int rack, const std::string& part) {
    Topology::Device& placed = topology_.device(device);
    placed.group = fmt::format("rack {}", rack);
    placed.part = mesh_.all_racks() > 1 ? placed.group + ", " + part : part;
  }

  void join(int one, int other, const Topology::Cable& cable, int there, int back) {
    topology_.join(one, other, cable.at_levels(there, back), where_);
  }

  void wire_npus(int rack) {
    Topology::Cable cable = in_rack_;
    mesh_.npus.for_each_link([&](int one, int other, int dimension) {
      cable.medium = mesh_.board_of(one) == mesh_.board_of(other) ? Medium::board : Medium::copper;
      join(mesh_.router(rack, one), mesh_.router(rack, other), cable, dimension + 1, dimension + 1);
    });
  }

  void wire_plane(int rack, int plane) {
    for (int npu = 0; npu < mesh_.npus.nodes(); ++npu) {
      join(mesh_.router(rack, npu), mesh_.board_lrs(rack, plane, mesh_.board_of(npu)), in_rack_,
           levels_.up, levels_.down + 1);
    }
    Topology::Cable backplane = in_rack_;
    backplane.medium = Medium::board;
    for (int board = 0; board < mesh_.boards; ++board) {
      const int lrs = mesh_.board_lrs(rack, plane, board);
      for (int service = 0; service < mesh_.services(); ++service) {
        join(mesh_.service_lrs(rack, plane, service), lrs, backplane, levels_.up + 1, levels_.down);
      }
      for (int edge = 0; edge < mesh_.edges; ++edge) {
        const int dimension = mesh_.racks.dimension_of_port(edge);
        join(lrs, mesh_.edge_lrs(rack, plane, edge), backplane, levels_.outwards(dimension),
             levels_.inwards(dimension));
      }
    }
    for (int member = mesh_.npus.nodes(); member < mesh_.members(); ++member) {
      for (int service = 0; service < mesh_.services(); ++service) {
        join(mesh_.router(rack, member), mesh_.service_lrs(rack, plane, service), in_rack_,
             levels_.up, levels_.down + 1);
      }
    }
  }

  void attach_host(int rack, int member) {
    const int host = mesh_.host(rack, member);
    const int router = mesh_.router(rack, member);
    for (std::size_t left = topology_.device(router).ports.size(); left > 0; --left)
      topology_.join(host, router, local_, where_);
    topology_.set_address(host, mesh_.address(rack, member));
    const bool is_cpu = !mesh_.is_npu(member) && member < mesh_.npus.nodes() + mesh_.cpus;
    const std::string other = is_cpu ? "CPUs" : "spare";
    place(host, rack,
          mesh_.is_npu(member) ? fmt::format("board {}", mesh_.board_of(member)) : other);
    if (mesh_.is_npu(member) && mesh_.spares > 0)
      topology_.spares[host] = mesh_.host(rack, mesh_.members() - 1);
    if (is_cpu) topology_.device(router).chip = Chip::cpu;
  }

  void wire_racks(int plane) {
    for (int first = 0; first < mesh_.all_racks(); first += mesh_.racks.nodes()) {
      mesh_.racks.for_each_link([&](int one, int other, int dimension) {
        const int level = levels_.outwards(dimension) + 1;
        for (int link = 0; link < mesh_.edge_links; ++link) {
          join(mesh_.edge_lrs(first + one, plane, mesh_.edge_to(one, other)),
               mesh_.edge_lrs(first + other, plane, mesh_.edge_to(other, one)), between_racks_,
               level, level);
        }
      });
    }
    const int level = levels_.outwards(mesh_.racks.dimensions()) + 1;
    for (int rack = 0; rack < mesh_.all_racks() && mesh_.pods > 1; ++rack) {
      for (int uplink = 0; uplink < UbMesh::kUplinkEdges; ++uplink) {
        for (int link = 0; link < mesh_.edge_links; ++link) {
          join(mesh_.edge_lrs(rack, plane, mesh_.uplink_edge(uplink)),
               mesh_.hrs(plane, uplink, link), uplink_, level, level + 1);
        }
      }
    }
  }

  const UbMesh& mesh_;
  Levels levels_;
  Location where_;
  Topology::Cable in_rack_;
  Topology::Cable between_racks_;
  Topology::Cable uplink_;
  Topology::Cable local_;
  Topology topology_;
};

UbMesh read_shape(Section& section) {
  UbMesh mesh;
  const int npus_a_board = section.read(kNpusPerBoard);
  mesh.boards = section.read(kBoards);
  mesh.npus = Grid({npus_a_board, mesh.boards});
  mesh.racks = Grid::read(section, kRacks, {1});
  mesh.pods = section.read(kPods);
  mesh.planes = section.read(kPlanes);
  const bool has_lrs = mesh.planes > 0;
  mesh.cpus = section.read(kCpus, has_lrs ? mesh.cpus : 0);
  mesh.spares = section.read(kSpare, has_lrs) ? 1 : 0;
  const int fewest_edges =
      std::max(mesh.racks.degree() + (mesh.pods > 1 ? UbMesh::kUplinkEdges : 0), 1);
  mesh.edges =
      section.read(kEdges, std::max(mesh.edges, fewest_edges), {fewest_edges, kMaxRtlAddresses});
  mesh.edge_links = section.read(kEdgeLinks);

  if (!has_lrs &&
      (mesh.all_racks() > 1 || mesh.members() > mesh.npus.nodes() || mesh.npus.nodes() < 2)) {
    section.refuse(kPlanes, "should be 1 or more: only LRSs reach CPUs, a spare or another rack");
  }
  if (mesh.edges > kMaxPorts)
    section.refuse(kEdges, fmt::format("should be {} or fewer", kMaxPorts));
  if (const int most = kMaxRtlAddresses / kSegmentSize / mesh.segments_a_rack();
      mesh.all_racks() > most) {
    section.refuse(kRacks, fmt::format("and pods make {} racks, and 16-bit addresses reach {}",
                                       mesh.all_racks(), most));
  }
  return mesh;
}

Topology build(Section& section, const Topology::Cable& cable) {
  const UbMesh mesh = read_shape(section);
  return Builder(mesh, section, cable).build();
}

const bool kAdded = Topologies::add("ub-mesh", build);

}  // namespace
}  // namespace weft
