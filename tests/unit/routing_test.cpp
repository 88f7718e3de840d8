#include "routing/routing.hpp"

#include <gmock/gmock.h>

#include <set>

#include "pins/route_layout.hpp"
#include "support/runs.hpp"
#include "topology/grid.hpp"
#include "weft/base/failure.hpp"
#include "weft/checkers/route_checker.hpp"
#include "weft/policy/route_stage.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(SourceRoute, HasAPointerAMapAndSixBytes) {
  SourceRoute route;
  ASSERT_TRUE(route.pin(0, 0xab) && route.pin(2, 0xcd));
  EXPECT_EQ(route.bits(), 0xcdab'005'0);
  EXPECT_EQ(route.neighbour(), 0xab);
  EXPECT_EQ(route.after_hop().neighbour(), std::nullopt);
  EXPECT_EQ(route.after_hop().after_hop().neighbour(), 0xcd);
  const SourceRoute spent = route.after_hop().after_hop().after_hop();
  EXPECT_TRUE(spent.is_spent());
  EXPECT_EQ(spent.after_hop(), spent);
}

TEST(SourceRoute, RefusesASeventhInstructionAThirteenthHopAndA257thNeighbour) {
  SourceRoute route;
  EXPECT_FALSE(route.pin(12, 0));
  EXPECT_FALSE(route.pin(0, 256));
  for (int hop = 5; hop < 11; ++hop) EXPECT_TRUE(route.pin(hop, 255));
  EXPECT_FALSE(route.pin(11, 0));
}

TEST(RouteTable, ASegmentTakesOneEntryUntilItsAddressesDiffer) {
  RouteTable table;
  for (int segment = 0; segment < 3; ++segment) table.set_segment(segment, {{segment}});
  EXPECT_EQ(RouteLayout(table, {}).entries(), 3);
  table.set(130, {{7}});
  EXPECT_EQ(table.to(129).ports, std::vector{1});
  EXPECT_EQ(table.to(130).ports, std::vector{7});
  EXPECT_TRUE(table.to(384).ports.empty());
  const RouteLayout layout(table, {});
  EXPECT_EQ(layout.entry_of(130), 3);
  EXPECT_EQ(layout.entry_of(300), 129);
}

TEST(RouteTable, ARunOfAddressesTakesPagesOnlyAtItsEnds) {
  RouteTable table;
  table.set(span_of(100, 300), {{5}});
  for (int address = 0; address < 600; ++address)
    ASSERT_EQ(table.allows(address, 5), address >= 100 && address < 400) << address;
  EXPECT_EQ(RouteLayout(table, {}).entries(), 128 + 2 + 128);
}

TEST(RouteTable, AChangeDoesNotShowInACopy) {
  RouteTable table;
  table.set(1, {{1, 2}});
  RouteTable copy = table;
  copy.set(1, {{3}});
  RouteTable other = table;
  other.go_by_input();
  EXPECT_EQ(table.to(1), (Route{{1, 2}}));
  EXPECT_EQ(copy.to(1).ports, std::vector{3});
  EXPECT_TRUE(RouteTable().to(1).ports.empty());
}

/// By device, the links to `host` that are up. No path passes through another host.
std::vector<int> links_to(int host, const Topology& topology, const DownLinks& down) {
  std::vector<int> links(topology.devices().size(), -1);
  links[host] = 0;
  std::vector<int> reached{host};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Topology::Neighbour& far : topology.device(reached[next]).ports) {
      if (far.device < topology.hosts() || links[far.device] >= 0 ||
          std::ranges::count(down, far.link) != 0)
        continue;
      links[far.device] = links[reached[next]] + 1;
      reached.push_back(far.device);
    }
  }
  return links;
}

void expect_routes_to(int host, const Topology& topology, const DownLinks& down,
                      const std::vector<RouteTable>& tables) {
  const std::vector<int> links = links_to(host, topology, down);
  for (int device = topology.hosts(); device < std::ssize(tables); ++device) {
    std::vector<int> nearer;
    for (int port = 0; const Topology::Neighbour& far : topology.device(device).ports) {
      if (links[device] > 0 && links[far.device] == links[device] - 1 &&
          std::ranges::count(down, far.link) == 0)
        nearer.push_back(port);
      ++port;
    }
    ASSERT_EQ(tables[device].to(topology.address(host)).ports, nearer)
        << topology.device(device).name << " to H" << host;
  }
}

TEST(ShortestPaths, OneSearchForAPodAgreesWithOneForEachHost) {
  Rng rng(Seed(5));
  for (const char* shape :
       {"{kind: fat-tree, radix: 6}", "{kind: fat-tree, radix: 6, tiers: 2}",
        "{kind: leaf-spine, leaves: 3, spines: 2, hosts_per_leaf: 70, parallel_links: 2}"}) {
    const Topology topology =
        plan_of(std::string("topology: ") + shape + '\n' + one_flow("1B")).topology;
    for (const int one_in : {1000, 20, 10, 4, 2}) {
      DownLinks down;
      for (int link = 0; link < std::ssize(topology.links()); ++link) {
        if (rng.below(one_in) == 0) down.push_back(link);
      }
      const std::vector<RouteTable> tables = shortest_paths(topology, down);
      for (int host = 0; host < topology.hosts(); ++host)
        expect_routes_to(host, topology, down, tables);
    }
  }
}

TEST(RouteTable, NoSuperpodRouterNeedsMoreThanAPageAndAnEntryForEachOtherRack) {
  const Plan plan = plan_of("preset: ub-superpod\n" + one_flow("1B"), {"nic.spray=none"});
  for (const RouteTable& table : plan.routes)
    ASSERT_LE(RouteLayout(table, {}).entries(), 128 + 127);
}

TEST(Grid, GivesAPathForEachLinkThatSharesNoneAndTurnsBackAtMostOnce) {
  for (const std::vector<int>& sizes : {std::vector{5}, {3, 4}, {2, 3, 2}, {3, 1, 2, 2}}) {
    const Grid grid(sizes);
    for (int to = 1; to < grid.nodes(); ++to) {
      const auto paths = grid.disjoint_paths(0, to, true);
      ASSERT_EQ(paths.size(), grid.degree());
      std::set<std::pair<int, int>> links;
      for (const std::vector<int>& path : paths) {
        int node = 0;
        int dimension = -1;
        int falls = 0;
        for (const int next : path) {
          ASSERT_EQ(grid.next_towards(node, next), next);
          ASSERT_TRUE(links.emplace(node, next).second);
          falls += grid.dimension_between(node, next) <= dimension ? 1 : 0;
          dimension = grid.dimension_between(std::exchange(node, next), next);
        }
        EXPECT_EQ(node, to);
        EXPECT_LE(falls, 1);
      }
    }
  }
}

double mean_links(const std::string& topology) {
  const Plan plan = plan_of("topology: " + topology + "\n" + one_flow("1B"));
  const int hosts = plan.topology.hosts();
  double links = 0;
  for (int from = 0; from < hosts; ++from) {
    for (int to = 0; to < hosts; ++to) {
      if (from != to)
        links += std::ssize(trace_path(plan.topology, plan.routes, from, to).value()) - 2;
    }
  }
  return links / (hosts * (hosts - 1));
}

TEST(Routing, ACentralManagerLoadsEveryLinkOfAFatTreeAlike) {
  const Plan plan = plan_of("topology: {kind: fat-tree, radix: 6}\nswitch: {balancing: central}\n" +
                            one_flow("1B"));
  std::map<std::pair<int, int>, int> paths;  // over each link from a pod's switches up
  const int hosts = plan.topology.hosts();
  for (int pair = 0; pair < hosts * hosts; ++pair) {
    const auto path = trace_path(plan.topology, plan.routes, pair / hosts, pair % hosts).value();
    if (path.size() == 6) ++paths[{path[2].device, path[2].port}];
    for (const auto& step : path)
      ASSERT_EQ(plan.routes[step.device].to(pair % hosts).ports.size(), 1);
  }
  // A pod's 9 hosts send to 45 others over 9 links.
  EXPECT_EQ(paths.size(), 54);
  for (const auto& [link, count] : paths) EXPECT_EQ(count, 45);
}

TEST(Routing, PathsAreAsShortAsTheFormulasSay) {
  EXPECT_DOUBLE_EQ(mean_links("{kind: full-mesh, dimensions: [8, 8]}"), 16.0 / 9);
  EXPECT_DOUBLE_EQ(mean_links("{kind: full-mesh, dimensions: [3, 1, 2, 4]}"),
                   (2.0 / 3 + 0.5 + 0.75) * 24 / 23);
  EXPECT_DOUBLE_EQ(mean_links("{kind: fat-tree, radix: 8}"), (12 * 2 + 112 * 4) / 127.0);
  EXPECT_DOUBLE_EQ(mean_links("{kind: fat-tree, radix: 6, tiers: 2}"), 15 * 2 / 17.0);
}

/// Ports 0 and 1 lead to routers by links of levels 1 and 2, and port 2 to a host.
class SourceRouting : public testing::Test {
 protected:
  SourceRouting() {
    setup_.spec = {.ports = 3, .lanes = {2, false, kLanesInPair}};
    setup_.places = {{1, 1, 0}, {2, 2, 1}, {0, 0, 2, true}};
    for (int port = 0; port < 3; ++port) setup_.routes.set(port, {{port}});
    detour_.pin(0, 1);
    setup_.paths.set(
        0, std::make_shared<PathSet>(PathSet{{detour_, SourceRoute()}, {{}, {}, {0, 2}}}));
  }

  Routed route(const Header& header, int input) {
    const Routed routed = RouteStage(setup_).route(
        header, input, 0, false, [](int /*port*/) { return false; },
        [](int /*port*/, int /*lane*/) { return 0U; });
    RouteChecker(setup_).check(header, input, routed);
    return routed;
  }

  SwitchSetup setup_;
  SourceRoute detour_;
};

TEST_F(SourceRouting, APacketMovesUpWhereRanksFailToRiseAndDownOnlyToAHost) {
  EXPECT_EQ(route({.destination = 1}, 0).lane, 0);
  EXPECT_EQ(route({.destination = 0}, 0).lane, 1);
  EXPECT_EQ(route({.destination = 0}, 1).lane, 1);
  EXPECT_EQ(route({.destination = 1, .lane = 1}, 0).lane, 1);
  EXPECT_EQ(route({.destination = 2, .lane = 1}, 0).lane, 0);
}

TEST_F(SourceRouting, AHostsEntropyChoosesItsPath) {
  EXPECT_EQ(route({.entropy = 4}, 2),
            (Routed{.valid = true, .port = 1, .route = detour_.after_hop().bits()}));
  EXPECT_EQ(route({.entropy = 5}, 2),
            (Routed{.valid = true, .port = 0, .route = SourceRoute().with_hops(1).bits()}));
}

TEST_F(SourceRouting, TheCheckerSeesAWrongPortLaneOrRoute) {
  const auto check = [&](const Routed& routed) {
    return [this, routed] { RouteChecker(setup_).check({.route = detour_.bits()}, 1, routed); };
  };
  const std::uint64_t next = detour_.after_hop().bits();
  EXPECT_NO_THROW(check({.port = 1, .lane = 1, .route = next})());
  EXPECT_THAT(check({.port = 0, .lane = 1, .route = next}),
              ThrowsMessage<Failure>(HasSubstr("not on its route")));
  EXPECT_THAT(check({.port = 1, .lane = 0, .route = next}),
              ThrowsMessage<Failure>(HasSubstr("belongs on 1")));
  EXPECT_THAT(check({.port = 1, .lane = 1}), ThrowsMessage<Failure>(HasSubstr("not its own")));
}

}  // namespace
}  // namespace weft::test
