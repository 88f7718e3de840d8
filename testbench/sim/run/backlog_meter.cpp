#include "run/backlog_meter.hpp"

#include <algorithm>
#include <cmath>

#include "processes/messages.hpp"

namespace weft {
namespace {

constexpr int kLastSample = 2 * BacklogSamples::kInHalf;

/// Outputs are numbered through all switches and routers. The last entry is their count.
std::vector<int> first_outputs_of(const Topology& topology) {
  std::vector<int> firsts(topology.hosts() + 1);
  for (int device = topology.hosts(); device < std::ssize(topology.devices()); ++device)
    firsts.push_back(firsts.back() + static_cast<int>(topology.device(device).ports.size()));
  return firsts;
}

}  // namespace

BacklogMeter::BacklogMeter(const Fabric& fabric)
    : fabric_(fabric),
      plan_(fabric.plan()),
      loop_(*plan_.traffic.open_loop),
      window_(fabric.measurements().window),
      first_outputs_(first_outputs_of(plan_.topology)),
      overflows_(first_outputs_.back()) {
  backlogs_.by_kind[Backlogs::destination].resize(plan_.topology.hosts());
  backlogs_.by_kind[Backlogs::output].resize(overflows_.size());
  backlogs_.by_kind[Backlogs::source].resize(loop_.senders.size());
}

Time BacklogMeter::next_sample() const {
  if (taken_ > kLastSample) return kNever;
  return window_.from + (window_.to - window_.from) * taken_ / kLastSample;
}

void BacklogMeter::sample() {
  const Time now = next_sample();
  const int hosts = plan_.topology.hosts();
  std::vector<std::int64_t> by_destination(hosts);
  sample_sources(now);
  for (const int device : fabric_.own_devices()) {
    if (device >= hosts) sample_switch(device, now, by_destination);
  }
  for (int host = 0; host < hosts; ++host)
    note(Backlogs::destination, host, by_destination[host],
         fabric_.measurements().open_hosts[host].arrived);
  ++taken_;
}

void BacklogMeter::sample_sources(Time now) {
  const Measurements& seen = fabric_.measurements();
  for (int index = 0; index < std::ssize(loop_.senders); ++index) {
    const int host = loop_.senders[index];
    if (!fabric_.owns(host)) continue;
    const Measurements::OpenHost& own = seen.open_hosts[host];
    // A source's backlog is only a place in its random stream, so its age gives its size.
    const Time age = now - std::min(own.oldest, now) -
                     plan_.nic_spec_at(host, plan_.topology.network_at(host, 0)).idle_time();
    const double slots =
        static_cast<double>(plan_.host_rate(host).bytes_in(std::max(age, Time{}))) /
        seen.wire_bytes(host, loop_.packet_bytes);
    note(Backlogs::source, index, own.posted - own.departed + std::llround(loop_.load * slots),
         own.departed);
  }
}

void BacklogMeter::sample_switch(int device, Time now, std::vector<std::int64_t>& by_destination) {
  const Switch& node = fabric_.switch_at(device);
  std::vector<std::int64_t> by_output(node.port_count());
  node.transit().for_each_resident([&](const Resident& resident) {
    const Transmission& arrival = resident.arrival;
    if (!arrival.packet.is_live_data() || arrival.tail + node.spec().latency > now) return;
    ++by_destination[plan_.topology.host_at(arrival.packet.header.destination)];
    if (resident.output >= 0) ++by_output[resident.output];
  });
  for (int output = 0; output < node.port_count(); ++output) {
    const Port& port = node.port(output);
    const int index = first_outputs_[device] + output;
    const std::uint64_t refused = node.waiting(output).refused;
    const Time idle = std::max(now, port.wire().free_at()) - port.statistics().busy;
    Overflow& overflow = overflows_[index];
    if (taken_ > 0) {
      const auto more = static_cast<std::int64_t>(refused - overflow.refused);
      const std::int64_t unused = port.link().rate_at(now).bytes_in(idle - overflow.idle);
      backlogs_.refused += more;
      overflow.packets += static_cast<double>(more) -
                          static_cast<double>(unused) / port.link().padded(loop_.packet_bytes);
    }
    overflow = {std::max(overflow.packets, 0.0), refused, idle};
    note(Backlogs::output, index, by_output[output] + std::llround(overflow.packets),
         static_cast<std::int64_t>(port.statistics().counters.tx_bytes / loop_.packet_bytes));
  }
}

void BacklogMeter::note(Backlogs::Kind kind, int index, std::int64_t waiting, std::int64_t served) {
  BacklogSamples& place = backlogs_.by_kind[kind][index];
  if (taken_ == 0) {
    place = {.rise = -waiting, .served = -served};
    return;
  }
  (taken_ <= BacklogSamples::kInHalf ? place.early : place.late) += waiting;
  if (taken_ < kLastSample) return;
  place.rise += waiting;
  place.served += served;
}

BacklogVerdict BacklogMeter::judge() {
  ProcessGroup& processes = fabric_.processes();
  gather(processes, backlogs_, {}, [&](const Backlogs& theirs) { backlogs_.merge(theirs); });
  BacklogVerdict verdict;
  if (processes.leads()) {
    verdict = judge_backlogs(backlogs_, std::max(2 * loop_.burst * loop_.burst_load, 1.0),
                             window_.to - window_.from >= loop_.long_window);
  }
  // No queue can show before the first packets have reached it.
  if (verdict.trend == Trend::steady && window_.to < 2 * plan_.round_trip)
    verdict.trend = Trend::unclear;
  broadcast(processes, verdict);
  return verdict;
}

std::string place_of(const Plan& plan, const BacklogVerdict& verdict) {
  const Topology& topology = plan.topology;
  if (verdict.kind == Backlogs::destination) return topology.device(verdict.index).name;
  if (verdict.kind == Backlogs::source)
    return topology.device(plan.traffic.open_loop->senders[verdict.index]).name;
  const std::vector<int> firsts = first_outputs_of(topology);
  const auto device =
      static_cast<int>(std::ranges::upper_bound(firsts, verdict.index) - firsts.begin()) - 1;
  return topology.link_name(device, verdict.index - firsts[device]);
}

}  // namespace weft
