#include "inspect/bill.hpp"

#include <fmt/format.h>

#include <array>

#include "system/product_files.hpp"

namespace weft {
namespace {

/// The first four in the order of `Chip`.
constexpr std::array kDeviceNames{"npu", "cpu", "lrs", "hrs", "switch", "nic"};
/// In the order of `Medium`.
constexpr std::array kLinkNames{"chip", "board", "copper", "optical"};
constexpr std::size_t kSwitch = 4;
constexpr std::size_t kNic = 5;

std::vector<Bill::Row> rows_for(const auto& names) {
  std::vector<Bill::Row> rows;
  rows.reserve(names.size());
  for (const char* name : names) rows.push_back({name});
  return rows;
}

void count_parts(const Plan& plan, Bill& bill) {
  const Topology& topology = plan.topology;
  for (const Topology::Link& link : topology.links()) {
    Bill::Row& row = bill.links[static_cast<int>(link.medium.value_or(Medium::optical))];
    ++row.count;
    row.serdes_lanes += link.medium == Medium::chip ? 0 : link.serdes_lanes(link.spec.rate);
  }
  for (const Topology::Device& device : topology.devices()) {
    Bill::Row own;
    for (const Topology::Neighbour& far : device.ports) {
      const Topology::Link& link = topology.links()[far.link];
      if (link.medium == Medium::chip) continue;
      ++own.ports;
      own.serdes_lanes += link.serdes_lanes(link.spec.rate);
    }
    // Such a host is part of its router's chip.
    if (device.role == Role::host && own.ports == 0) continue;
    Bill::Row& row =
        bill.devices[device.role == Role::router ? static_cast<std::size_t>(device.chip)
                     : device.role == Role::host ? kNic
                                                 : kSwitch];
    ++row.count;
    row.ports += own.ports;
    row.serdes_lanes += own.serdes_lanes;
  }
}

void price(Section& usual, Section& given, std::vector<Bill::Row>& rows) {
  for (Bill::Row& row : rows) {
    const auto read = [&](const char* key) {
      const Range<double> range{0, 1e12};
      return given.section(row.name).number(key, usual.section(row.name).number(key, 0, range),
                                            range);
    };
    row.cost = read("each") * static_cast<double>(row.count) +
               read("per_lane") * static_cast<double>(row.serdes_lanes);
  }
}

}  // namespace

double Bill::cost() const {
  double total = 0;
  for (const auto* rows : {&devices, &links}) {
    for (const Row& row : *rows) total += row.cost;
  }
  return total;
}

Bill make_bill(const Plan& plan, const std::filesystem::path& prices) {
  const Node usual_table = load_yaml(product_folder("vectors") / "prices.yaml");
  const Node given_table = prices.empty() ? Node{} : load_yaml(prices);
  std::vector<std::string> warnings;
  Section usual(usual_table, "", warnings);
  Section given(given_table, "", warnings);

  Bill bill{given.text("unit", usual.text("unit", kRequired)), rows_for(kDeviceNames),
            rows_for(kLinkNames)};
  count_parts(plan, bill);
  price(usual.section("devices"), given.section("devices"), bill.devices);
  price(usual.section("links"), given.section("links"), bill.links);
  usual.refuse_unknown_keys();
  given.refuse_unknown_keys();
  for (const std::string& warning : warnings) fmt::print(stderr, "{}\n", warning);
  return bill;
}

}  // namespace weft
