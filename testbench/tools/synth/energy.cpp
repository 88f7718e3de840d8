#include "synth/energy.hpp"

#include <boost/json/value.hpp>

#include "output/json_text.hpp"
#include "synth/blocks.hpp"

namespace weft {
namespace {

namespace json = boost::json;

double number(const json::value& row, const char* key) { return row.at(key).to_number<double>(); }

/// The cycles in which a port moves a beat, as the mean of its two directions.
double busy_cycles(const PortCounters& port, int beat_bytes) {
  const auto one_way = [&](std::uint64_t bytes, std::uint64_t packets) {
    return std::max(static_cast<double>(bytes) / beat_bytes, static_cast<double>(packets));
  };
  return (one_way(port.rx_bytes, port.rx_packets) + one_way(port.tx_bytes, port.tx_packets)) / 2;
}

}  // namespace

EnergyModel::EnergyModel(const Plan& plan, const SynthesisOptions& options) : plan_(plan) {
  for (int device = 0; device < std::ssize(plan.topology.devices()); ++device) {
    for (const Part part : parts_of(plan.topology, device)) {
      kinds_[{plan.topology.device(device).role,
              plan.topology.ports_on(device, part.network).size(),
              plan.classes[part.network][device]}]
          .devices.push_back(part);
    }
  }
  // All are checked before any takes minutes.
  std::map<Kind*, RtlDesign> designs;
  for (auto& [key, kind] : kinds_) designs[&kind] = design_to_cover(plan, kind.devices);
  for (auto& [key, kind] : kinds_) kind.figures = synthesise(designs.at(&kind), options);
}

json::object EnergyModel::energy_of(const RunResult& result) const {
  const Topology& topology = plan_.topology;
  const auto is_nic = [&](int device) { return device < topology.hosts(); };
  std::map<Part, double> busy;
  double bits = 0;  // that hosts have received
  auto port = result.ports.begin();
  for (int device = 0; device < std::ssize(topology.devices()); ++device) {
    for (int index = 0; index < std::ssize(topology.device(device).ports); ++index, ++port) {
      const int network = topology.network_at(device, index);
      busy[{device, network}] +=
          busy_cycles(port->counters, is_nic(device) ? plan_.nic_spec_at(device, network).beat_bytes
                                                     : plan_.switch_spec_at(device).beat_bytes());
      bits += is_nic(device) ? 8 * static_cast<double>(port->counters.rx_bytes) : 0;
    }
  }

  const double ns = in_ns(result.simulated) - in_ns(result.began);
  json::array rows;
  double idle_pj = 0;
  double traffic_pj = 0;
  for (const auto& [key, kind] : kinds_) {
    const json::value figures = kind.figures;
    const int ports = std::get<1>(key);
    const auto [first, network] = kind.devices.front();
    const Clock clock =
        is_nic(first) ? plan_.nic_spec_at(first, network).clock : plan_.switch_spec_at(first).clock;
    const double per_cycle = number(figures, "idle_pj_per_cycle");
    const double idle = static_cast<double>(kind.devices.size()) * ns *
                        (per_cycle / in_ns(clock.period()) + number(figures, "leakage_mw"));
    double traffic = 0;
    for (const Part part : kind.devices)
      traffic += busy[part] / ports * (number(figures, "busy_pj_per_cycle") - per_cycle);
    rows.push_back({{"block", figures.at("block")},
                    {"ports", ports},
                    {"count", kind.devices.size()},
                    {"idle_uj", idle / 1e6},
                    {"traffic_uj", traffic / 1e6}});
    idle_pj += idle;
    traffic_pj += traffic;
  }

  const double pj = idle_pj + traffic_pj;
  return significant(
             json::object{{"library", kinds_.begin()->second.figures.at("library")},
                          {"activity", kinds_.begin()->second.figures.at("activity")},
                          {"leaves_out", "SRAM, SerDes, wires and the clock tree"},
                          {"total_uj", pj / 1e6},
                          {"idle_uj", idle_pj / 1e6},
                          {"traffic_uj", traffic_pj / 1e6},
                          {"mean_power_w", ns > 0 ? json::value(pj / ns / 1000) : json::value()},
                          {"pj_per_bit", bits > 0 ? json::value(pj / bits) : json::value()},
                          {"devices", std::move(rows)}})
      .as_object();
}

}  // namespace weft
