#include "recorders/timeline.hpp"

#include <fmt/format.h>

#include <bit>
#include <boost/json/serialize.hpp>
#include <cmath>
#include <set>

#include "output/json_fields.hpp"

namespace weft {
namespace {

namespace json = boost::json;

// Perfetto gives the number 0 a meaning of its own, and takes threads' numbers to be global.
constexpr int kFlowsProcess = 1;
int process_of(int device) { return (device + 1) * (kMaxPorts + 1); }
int thread_of(int device, int port) { return process_of(device) + 1 + port; }

/// The format counts microseconds, and Perfetto whole nanoseconds. It is given no exponent, and a
/// picosecond over, so that however it rounds, no slice overlaps the next.
std::string stamp(const char* key, double ns) {
  return fmt::format("\"{}\":{:.3f}001,", key, std::round(ns) / 1000);
}

json::object naming(const char* what, int process, int thread, const std::string& name) {
  return {
      {"ph", "M"}, {"name", what}, {"pid", process}, {"tid", thread}, {"args", {{"name", name}}}};
}

/// `times` are its first members, as text.
std::string record_of(const json::object& event, const std::string& times = {}) {
  return ",\n{" + times + json::serialize(event).substr(1);
}

}  // namespace

Timeline::Timeline(const Fabric& fabric, const Watch& watch, const std::filesystem::path& path)
    : topology_(fabric.plan().topology),
      file_(fabric.processes(), path,
            R"({"displayTimeUnit":"ns","traceEvents":[)" +
                json::serialize(naming("process_name", kFlowsProcess, kFlowsProcess, "flows"))) {
  std::map<int, std::set<int>> watched;
  for (const Step& step : watch.ports) watched[step.device].insert(step.port);
  for (const auto& [device, ports] : watched) {
    const int process = process_of(device);
    const auto name = [&](const char* what, int thread, const std::string& text) {
      if (fabric.processes().leads()) file_.append(record_of(naming(what, process, thread, text)));
    };
    name("process_name", process, topology_.device(device).name);
    for (const int port : ports) {
      const std::string link = topology_.link_name(device, port);
      devices_by_link_[link] = device;
      name("thread_name", thread_of(device, port), link);
    }
    if (!fabric.owns(device)) continue;
    fabric.on_departure(device, [this, &fabric, device = device, ports = ports](
                                    int port, const Packet& packet, const Departure& departure) {
      if (ports.contains(port) && fabric.measurements().covers(departure.start))
        add_packet(device, port, packet, departure);
    });
  }
  fabric.on_operation([this, &fabric, watched](const EndedOperation& ended) {
    const Span span = fabric.measurements().span;
    if (watched.contains(ended.host) && ended.ended >= span.from && ended.began < span.to)
      add_operation(ended);
  });
}

void Timeline::add_operation(const EndedOperation& ended) {
  const auto& [host, job, operation, began, at] = ended;
  std::string name = job.activities[operation.activity].name;
  if (operation.kind == Action::collective)
    name += ": " + name_of(job.calls[operation.call].task.kind);
  if (operation.kind == Action::send) name += fmt::format(": send to {}", operation.peer);
  if (operation.kind == Action::receive) name += ": receive";
  json::object event{{"ph", "b"},
                     {"cat", "operation"},
                     {"name", name},
                     {"id", fmt::format("0x{:x}{:05x}", ++operations_[host], host)},
                     {"pid", process_of(host)},
                     {"tid", process_of(host)},
                     {"args", {{"job", job.name}}}};
  std::string both = record_of(event, stamp("ts", in_ns(began)));
  event.erase("args");
  event["ph"] = "e";
  file_.add(at, host, kMaxPorts, both + record_of(event, stamp("ts", in_ns(at))));
}

void Timeline::add_packet(int device, int port, const Packet& packet, const Departure& departure) {
  const Header& header = packet.header;
  const PacketMetadata& metadata = packet.metadata;
  const auto host = [&](int address) { return topology_.name_at(address); };
  const double start = std::round(in_ns(departure.start));
  json::object details{{"serial", header.serial},
                       {"length_bytes", header.length},
                       {"lane", header.lane},
                       {"marked", header.marked}};
  if (header.kind == Kind::data) {
    details["age_ns"] = in_ns(departure.start - metadata.created);
    details["waited_for_credit_ns"] = in_ns(metadata.credit);
  }
  const json::object slice{
      {"ph", "X"},
      {"cat", "packet"},
      {"name", fmt::format("{} {} > {}", name_of(header.kind), host(header.source),
                           host(header.destination))},
      {"pid", process_of(device)},
      {"tid", thread_of(device, port)},

      // These draw arrows from each hop to the next.
      {"bind_id", fmt::format("0x{:x}", std::rotl<std::uint64_t>(header.source, 48) ^
                                            static_cast<std::uint64_t>(metadata.sent.count()) << 6 ^
                                            header.reply_connection % 64U)},
      {"flow_in", metadata.hops > 0},
      {"flow_out", true},
      {"args", std::move(details)}};
  file_.add(departure.start, device, port,
            record_of(slice,
                      stamp("ts", start) + stamp("dur", std::round(in_ns(departure.end)) - start)));
}

void Timeline::commit(const RunResult& result, const Series& series) {
  int number = 0;
  for (const FlowRow& flow : result.flows) {
    if (!flow.start) continue;
    const double start = in_ns(*flow.start);
    const double end = in_ns(flow.finish.value_or(result.simulated));
    json::object event{{"ph", "b"},
                       {"cat", "flow"},
                       {"name", flow.name},
                       {"id", ++number},
                       {"pid", kFlowsProcess},
                       {"tid", kFlowsProcess},
                       {"args", json_of(flow)}};
    file_.append(record_of(event, stamp("ts", start)));
    event.erase("args");
    event["ph"] = "e";
    file_.append(record_of(event, stamp("ts", std::max(start, end))));
  }
  const double origin = in_ns(series.start);
  const double interval = in_ns(series.interval);
  for (const auto& [link, utilisation, queued] : series.ports) {
    const int device = devices_by_link_.at(link);
    for (std::size_t at = 0; at < queued.size() && device >= topology_.hosts(); ++at) {
      if (at > 0 && queued[at] == queued[at - 1]) continue;
      file_.append(record_of({{"ph", "C"},
                              {"name", link},
                              {"pid", process_of(device)},
                              {"args", {{"queued_bytes", queued[at]}}}},
                             stamp("ts", origin + interval * static_cast<double>(at))));
    }
  }
  file_.append("\n]}\n");
  file_.commit();
}

}  // namespace weft
