#include "recorders/port_series.hpp"

#include <boost/json/value.hpp>
#include <cmath>
#include <set>

#include "processes/messages.hpp"

namespace weft {
namespace {

constexpr std::int64_t kUsualSamples = 256;
constexpr std::int64_t kMostSamples = 1 << 22;  // of all ports together

}  // namespace

void PortSeries::spread(int device, int port, Time from, Time to, auto add) {
  const auto watched = table_.ports.find({device, port});
  from = std::max(from - origin_, Time{});
  to = std::min(to, end_) - origin_;
  if (watched == table_.ports.end() || from >= to) return;
  while (to > table_.interval * most_samples_) table_.double_interval();
  Samples& samples = watched->second;
  const auto last = static_cast<std::size_t>((to - Time{1}) / table_.interval);
  samples.resize(std::max(samples.size(), last + 1));
  for (std::int64_t index = from / table_.interval; std::cmp_less_equal(index, last); ++index) {
    add(samples[index],
        (std::min(to, (index + 1) * table_.interval) - std::max(from, index * table_.interval))
            .count());
  }
}

PortSeries::PortSeries(const Fabric& fabric, const Watch& watch)
    : fabric_(fabric),
      table_{watch.interval.value_or(std::chrono::nanoseconds(1))},
      most_samples_(watch.interval ? std::max(kMostSamples / std::ssize(watch.ports), kUsualSamples)
                                   : kUsualSamples),
      origin_(fabric.plan().traffic.first_start()),
      end_(fabric.plan().stop.value_or(kNever)) {
  std::set<int> devices;
  for (const Step& step : watch.ports) {
    if (!fabric.owns(step.device)) continue;
    table_.ports[{step.device, step.port}];
    devices.insert(step.device);
  }
  for (const int device : devices) {
    fabric.on_departure(device,
                        [this, device](int port, const Packet&, const Departure& departure) {
                          spread(device, port, departure.start, departure.end,
                                 [](Sample& sample, std::int64_t ps) { sample.busy_ps += ps; });
                        });
    if (device < fabric.plan().topology.hosts()) continue;
    fabric.switch_at(device).on_hop([this, device](const Hop& hop) {
      queue(device, hop.output, hop.arrived, hop.left, hop.header.length);
    });
  }
}

void PortSeries::queue(int device, int port, Time from, Time to, int bytes) {
  spread(device, port, from, to,
         [&](Sample& sample, std::int64_t ps) { sample.byte_ps += static_cast<Wide>(ps) * bytes; });
}

void PortSeries::Table::double_interval() {
  interval *= 2;
  for (auto& [port, samples] : ports) {
    Samples merged((samples.size() + 1) / 2);
    for (std::size_t index = 0; index < samples.size(); ++index) {
      merged[index / 2].byte_ps += samples[index].byte_ps;
      merged[index / 2].busy_ps += samples[index].busy_ps;
    }
    samples = std::move(merged);
  }
}

void PortSeries::Table::merge(Table& other) {
  while (interval != other.interval) (interval < other.interval ? *this : other).double_interval();
  ports.merge(other.ports);
}

Series PortSeries::finish(Time simulated) {
  const Topology& topology = fabric_.plan().topology;
  for (const int device : fabric_.own_devices()) {
    if (device < topology.hosts()) continue;
    fabric_.switch_at(device).transit().for_each_resident([&](const Resident& stuck) {
      queue(device, stuck.output, stuck.arrival.head, simulated,
            stuck.arrival.packet.header.length);
    });
  }
  gather(fabric_.processes(), table_, {}, [&](Table& other) { table_.merge(other); });
  if (!fabric_.processes().leads()) return {};
  const Time lasted = std::max(simulated - origin_, Time{});
  while (lasted > table_.interval * most_samples_) table_.double_interval();

  std::vector<PortSamples> rows;
  for (auto& [port, samples] : table_.ports) {
    samples.resize(divide_up(lasted.count(), table_.interval.count()));
    std::vector<double> utilisation;
    std::vector<double> queued;
    for (const Sample& sample : samples) {
      const Time length = std::min(table_.interval, lasted - std::ssize(queued) * table_.interval);
      const auto ps = static_cast<double>(length.count());
      utilisation.push_back(std::round(1e4 * static_cast<double>(sample.busy_ps) / ps) / 1e4);
      queued.push_back(std::round(10 * static_cast<double>(sample.byte_ps) / ps) / 10);
    }
    rows.push_back(
        {topology.link_name(port.device, port.index), std::move(utilisation), std::move(queued)});
  }
  return {simulated - lasted, table_.interval, std::move(rows)};
}

}  // namespace weft
