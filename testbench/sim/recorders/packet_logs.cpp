#include "recorders/packet_logs.hpp"

#include <fmt/ranges.h>

#include "output/csv.hpp"

namespace weft {
namespace {

std::string identity(const Topology& topology, const Header& header) {
  const auto name = [&](int address) { return csv_text(topology.name_at(address)); };
  return fmt::format("{},{},{},{},{}", name(header.source), name(header.destination),
                     header.reply_connection, header.serial, header.length);
}

}  // namespace

std::unique_ptr<OrderedFile> log_hops(const Fabric& fabric, const std::filesystem::path& path) {
  auto file = std::make_unique<OrderedFile>(
      fabric.processes(), path,
      "kind,from,to,connection,serial,length_bytes,lane,device,input_port,output_port,"
      "arrived_ns,left_ns,waited_ns\n");
  const Topology& topology = fabric.plan().topology;
  for (const int device : fabric.own_devices()) {
    if (device < topology.hosts()) continue;
    fabric.switch_at(device).on_hop([&rows = *file, &topology, device](const Hop& hop) {
      rows.add(hop.left, device, hop.output,
               fmt::format("{},{},{},{},{},{},{:.3f},{:.3f},{:.3f}\n", name_of(hop.header.kind),
                           identity(topology, hop.header), hop.header.lane,
                           csv_text(topology.device(device).name), hop.input, hop.output,
                           in_ns(hop.arrived), in_ns(hop.left), in_ns(hop.waited)));
    });
  }
  return file;
}

std::unique_ptr<OrderedFile> log_packets(const Fabric& fabric, const std::filesystem::path& path) {
  auto file = std::make_unique<OrderedFile>(
      fabric.processes(), path,
      fmt::format("from,to,connection,serial,length_bytes,created_ns,arrived_ns,{}_ns\n",
                  fmt::join(kLatencyParts, "_ns,")));
  const Topology& topology = fabric.plan().topology;
  // Not by the last bit: a clocked NIC may take a packet any number of cycles after it.
  const auto add_row = [&rows = *file, &topology](const Transmission& arrival, Time taken) {
    const Header& header = arrival.packet.header;
    std::string row = fmt::format("{},{:.3f},{:.3f}", identity(topology, header),
                                  in_ns(arrival.packet.metadata.created), in_ns(arrival.tail));
    for (const Time part : split_latency(arrival)) row += fmt::format(",{:.3f}", in_ns(part));
    rows.add(taken, header.destination, header.source, row + '\n');
  };
  for (const int device : fabric.own_devices()) {
    if (device < topology.hosts())
      fabric.for_each_nic(device, [&](Nic& nic) { nic.on_arrival(add_row); });
  }
  return file;
}

}  // namespace weft
