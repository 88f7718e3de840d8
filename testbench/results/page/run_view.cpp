#include "page/run_view.hpp"

#include <algorithm>
#include <boost/json/value.hpp>
#include <map>
#include <set>
#include <unordered_map>

#include "output/json_fields.hpp"
#include "report/status_text.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr std::size_t kMostFlows = 2048;
constexpr std::size_t kMostSeries = 48;
constexpr std::size_t kMostPorts = 10;
constexpr std::size_t kMostIncidents = 50;

double number_in(const json::value& row, const char* key) {
  const json::value* value = row.as_object().if_contains(key);
  return value == nullptr || value->is_null() ? -1 : value->to_number<double>();
}

/// The rows with the highest keys, in order.
json::array highest(const json::array& rows, std::size_t count, auto key) {
  std::vector<std::pair<decltype(key(rows[0])), std::ptrdiff_t>> order;
  order.reserve(rows.size());
  for (const json::value& row : rows) order.emplace_back(key(row), -std::ssize(order));
  std::ranges::sort(order, std::greater{});
  json::array kept;
  for (std::size_t rank = 0; rank < std::min(count, rows.size()); ++rank)
    kept.push_back(rows[-order[rank].second]);
  return kept;
}

/// Of too many: some at even steps from the slowest to the fastest.
json::array sample_of(const json::array& flows) {
  if (flows.size() <= kMostFlows) return flows;
  const json::array all = highest(flows, flows.size(), [](const json::value& flow) {
    return -number_in(flow, "goodput_gbps");
  });
  json::array sample;
  for (std::size_t step = 0; step < kMostFlows; ++step)
    sample.push_back(all[step * (all.size() - 1) / (kMostFlows - 1)]);
  return sample;
}

double sum_of(const json::value& samples) {
  double sum = 0;
  for (const json::value& sample : samples.as_array()) sum += sample.to_number<double>();
  return sum;
}

/// The devices, and the busiest link between each two.
json::object loaded_fabric(const json::array& ports) {
  json::array names;
  std::unordered_map<std::string, std::size_t> numbers;
  std::size_t hosts = 0;
  for (const json::value& port : ports) {
    if (!numbers.emplace(port.at("device").as_string(), names.size()).second) continue;
    names.push_back(port.at("device"));
    hosts += port.as_object().contains("mean_wait_ns") ? 0 : 1;
  }
  struct Busiest {
    double utilisation = -1;
    std::size_t from = 0;
    std::size_t to = 0;
  };
  std::map<std::pair<std::size_t, std::size_t>, Busiest> pairs;
  for (const json::value& port : ports) {
    const std::string device(port.at("device").as_string());
    const std::string link(port.at("link").as_string());
    const std::size_t from = numbers.at(device);
    const std::size_t to = numbers.at(link.substr(0, link.rfind('/')).substr(device.size() + 1));
    Busiest& busiest = pairs[std::minmax(from, to)];
    const double utilisation = std::max(number_in(port, "utilisation"), 0.0);
    if (utilisation > busiest.utilisation) busiest = {utilisation, from, to};
  }
  json::array links;
  for (const auto& [ends, link] : pairs)
    links.push_back({link.from, link.to, static_cast<int>(std::lround(1000 * link.utilisation))});
  return {{"devices", std::move(names)}, {"hosts", hosts}, {"links", std::move(links)}};
}

}  // namespace

json::object run_view(const RunResult& run, const json::object& result) {
  json::object view;
  for (const auto& field : result) {
    if (field.key() != "ports" && field.key() != "flows") view.insert(field);
  }
  if (run.all_series) view["series"] = json_of(*run.all_series);
  view["fabric"] = loaded_fabric(result.at("ports").as_array());
  view["reason"] = run.status == Status::complete ? backlog_warning(run) : explain_status(run);
  if (json::value* switches = view.if_contains("switches")) {
    *switches = highest(switches->as_array(), kMostPorts,
                        [](const json::value& row) { return number_in(row, "peak_buffer_bytes"); });
  }
  view["flow_count"] = result.at("flows").as_array().size();
  view["flows"] = sample_of(result.at("flows").as_array());
  view["incidents"] = highest(result.at("incidents").as_array(), kMostIncidents,
                              [](const json::value& row) { return number_in(row, "count"); });
  view["worst_ports"] =
      highest(result.at("ports").as_array(), kMostPorts, [](const json::value& port) {
        return std::pair(
            std::max(number_in(port, "mean_wait_ns"), 0.0) * number_in(port, "tx_packets"),
            number_in(port, "utilisation"));
      });
  if (json::value* series = view.if_contains("series")) {
    json::value& ports = series->at("ports");
    ports = highest(ports.as_array(), kMostSeries, [](const json::value& port) {
      return std::pair(sum_of(port.at("queued_bytes")), sum_of(port.at("utilisation")));
    });
  }
  json::object& traffic = view.at("scenario").at("traffic").as_object();
  if (traffic.contains("flows") && traffic.at("flows").as_array().size() > kMostFlows)
    traffic.erase("flows");
  return view;
}

json::object fabric_view(const Topology& topology) {
  json::array names;
  for (const Topology::Device& device : topology.devices()) names.emplace_back(device.name);
  std::set<std::pair<int, int>> pairs;
  for (const Topology::Link& link : topology.links())
    pairs.insert(std::minmax(link.one, link.other));
  json::array links;
  for (const auto& [one, other] : pairs) links.push_back({one, other, 0});
  return {{"devices", std::move(names)}, {"hosts", topology.hosts()}, {"links", std::move(links)}};
}

}  // namespace weft
