#include <algorithm>

#include "measure/switch_memory.hpp"
#include "output/json_text.hpp"
#include "plan/datapath.hpp"
#include "simulate/make_result.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

PortRow port_row(const Plan& plan, const FinishedRun& run, int device, int index) {
  const Topology& topology = plan.topology;
  const Snapshot::PortEntry& port = run.snapshot.devices[device].ports[index];
  // A run that is stopped may have committed the wire beyond its end.
  const Time busy = port.statistics.busy - std::max(port.free_at - run.ending.simulated, Time{});
  PortRow row{.device = topology.device(device).name,
              .port = index,
              .link = topology.link_name(device, index),
              .counters = port.statistics.counters,
              .utilisation = busy > Time{} ? rounded(in_ns(busy) / in_ns(run.ending.lasted())) : 0,
              .max_queued_bytes = port.waiting.most_bytes};
  if (run.snapshot.seen.skipped.bytes != 0) row.utilisation.reset();
  if (device >= topology.hosts()) {
    const Wide mean = port.waiting.total_ps / std::max<std::uint64_t>(row.counters.tx_packets, 1);
    row.mean_wait = Time{static_cast<std::int64_t>(mean)};
    row.max_wait = port.waiting.longest;
  }
  const auto resequences = [](const NicClass& nics) {
    return Sprayers::get(nics.spec.spray).is_resequenced;
  };
  if (std::ranges::any_of(plan.nic_classes, resequences))
    row.max_reordered_bytes = run.snapshot.devices[device].most_resequenced;
  return row;
}

SwitchRow switch_row(const Plan& plan, const Snapshot& snapshot, int device) {
  const SwitchMemory memory = memory_of(plan, device);
  // Packets that are staged for their links have left the accounts, so the cells can add up to
  // more.
  const std::int64_t cells =
      std::min(snapshot.devices[device].peak_cells, memory.total() / memory.cell);
  return {plan.topology.device(device).name, memory.total(), cells * memory.cell};
}

std::vector<DatapathRow> datapath_rows(const Plan& plan) {
  std::vector<DatapathRow> rows;
  const auto add = [&](const std::string& kind, const DeviceClass& devices, const Datapath& path) {
    rows.push_back({devices.name.empty() ? kind : kind + " for " + devices.name,
                    rounded(1 / in_ns(path.clock.period())), path.beat_bytes,
                    rounded(1000 / in_ns(path.packet_time)), path.line_rate_from_bytes()});
  };
  if (!plan.traffic.open_loop || !plan.traffic.open_loop->is_plain) {
    for (const NicClass& nics : plan.nic_classes)
      add("nic", nics, datapath_of(plan.topology, nics, plan.traffic.open_loop.has_value()));
  }
  for (const SwitchClass& switches : plan.switch_classes) {
    if (switches.devices.empty()) continue;
    add(switches.role == Role::router ? "router" : "switch", switches,
        datapath_of(plan.topology, switches));
  }
  // Each packet of an open loop has a connection of its own.
  if (plan.traffic.open_loop) return rows;
  for (const NicClass& nics : plan.nic_classes)
    add("connection", nics, connection_path_of(plan.topology, nics));
  return rows;
}

}  // namespace

void add_ports(const Plan& plan, const FinishedRun& run, RunResult& result) {
  const Topology& topology = plan.topology;
  result.datapaths = datapath_rows(plan);
  result.ports.reserve(2 * topology.links().size());
  for (int device = 0; device < std::ssize(topology.devices()); ++device) {
    if (device >= topology.hosts())
      result.switches.push_back(switch_row(plan, run.snapshot, device));
    for (int index = 0; const Snapshot::PortEntry& port : run.snapshot.devices[device].ports) {
      const PortRow& row = result.ports.emplace_back(port_row(plan, run, device, index++));
      for (const auto& [incident, count] : port.statistics.incidents) {
        result.incidents.push_back({name_of(incident.kind), name_of(incident.reason),
                                    incident.is_data ? "data" : "control", row.device, row.port,
                                    row.link, count});
      }
    }
  }
}

std::vector<BufferRow> buffer_rows(const Topology& topology, const std::vector<BufferId>& cycle) {
  std::vector<BufferRow> rows;
  for (const BufferId& buffer : cycle) {
    const Topology::Neighbour& sender = topology.device(buffer.device).ports[buffer.port];
    rows.push_back({topology.device(buffer.device).name, buffer.port,
                    topology.link_name(sender.device, sender.port), buffer.lane});
  }
  return rows;
}

}  // namespace weft
