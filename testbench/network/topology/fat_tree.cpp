#include "topology/fat_tree.hpp"

#include "weft/base/port_set.hpp"

namespace weft {
namespace {

const KeyTable kTable{"fat-tree", {"scenario.topology"}};
const WholeKey kRadix{
    kTable, "radix", kRequired, {2, kMaxPorts}, "The ports of each switch; an even number."};
const WholeKey kTiers{
    kTable,
    "tiers",
    3,
    {2, 3},
    "There are leaves `T` and spines `S` and, with three tiers, aggregation switches `A`."};

Topology read(Section& section, const Topology::Cable& cable) {
  const int radix = section.read(kRadix);
  if (radix % 2 != 0) section.refuse(kRadix, "should be even: half of a switch's ports go up");
  const int tiers = section.read(kTiers);
  const int half = radix / 2;
  return FatTree{.hosts_per_leaf = half,
                 .leaves_per_pod = tiers == 3 ? half : radix,
                 .pods = tiers == 3 ? radix : 1,
                 .uplinks = std::vector(tiers - 1, FatTree::Uplinks{half}),
                 .cables = std::vector(tiers, cable),
                 .where = section.where(),
                 .groups_spines = true}
      .build();
}

const bool kAdded = Topologies::add("fat-tree", read);

}  // namespace

Topology FatTree::build() const {
  const bool has_pods = uplinks.size() == 2;
  const int leaves = pods * leaves_per_pod;
  const int middles = uplinks[0].switches;                // of a pod
  const int spines = has_pods ? uplinks[1].switches : 0;  // of one of those

  Topology topology;
  topology.add_numbered("H", leaves * hosts_per_leaf, Role::host, where);
  const int first_leaf = topology.add_numbered("T", leaves, Role::switch_, where);
  const int first_middle =
      topology.add_numbered(has_pods ? "A" : "S", pods * middles, Role::switch_, where);
  const int first_spine = topology.add_numbered("S", middles * spines, Role::switch_, where);
  const auto join = [&](int tier, int below, int above) {
    for (int link = 0; link < uplinks[tier].links; ++link)
      topology.join(below, above, cables[tier + 1], where);
  };

  for (int host = 0; host < topology.hosts(); ++host)
    topology.join(host, first_leaf + host / hosts_per_leaf, cables[0], where);
  for (int leaf = 0; leaf < leaves; ++leaf) {
    for (int up = 0; up < middles; ++up)
      join(0, first_leaf + leaf, first_middle + leaf / leaves_per_pod * middles + up);
  }
  for (int middle = 0; middle < pods * middles; ++middle) {
    const int place = middle % middles;
    for (int up = 0; up < spines; ++up)
      join(1, first_middle + middle,
           first_spine + (groups_spines ? place * spines + up : up * middles + place));
  }
  topology.is_fat_tree = true;
  topology.levels = {{hosts_per_leaf}};
  if (has_pods) topology.levels.push_back({leaves_per_pod});
  return topology;
}

}  // namespace weft
