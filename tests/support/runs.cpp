#include "support/runs.hpp"

#include <fmt/ranges.h>

#include "expression/result_path.hpp"
#include "output/json_text.hpp"
#include "plan/overrides.hpp"
#include "report/result_json.hpp"
#include "system/forked_jobs.hpp"

namespace weft::test {

void optimise_rtl() { unsetenv("WEFT_QUICK_RTL"); }

std::string one_flow(const std::string& size) {
  return "traffic: {flows: [{from: H0, to: H4, size: " + size + "}]}\n";
}

RingOfSwitches::RingOfSwitches(int size, int ahead, const std::string& host_rate) {
  for (int at = 0; at < size; ++at) {
    hosts.push_back(fmt::format("H{}", at));
    switches.push_back(fmt::format("S{}", at));
    links.push_back(fmt::format("{{between: [H{0}, S{0}], rate: {1}}}", at, host_rate));
    links.push_back(fmt::format("{{between: [S{}, S{}]}}", at, (at + 1) % size));
    flows.push_back(fmt::format("{{from: H{}, to: H{}, size: 1MB}}", at, (at + ahead) % size));
  }
}

std::string RingOfSwitches::yaml() const {
  return fmt::format(
      "topology: {{kind: custom, hosts: [{}], switches: [{}], links: [{}]}}\ntraffic: {{flows: "
      "[{}]}}\n",
      fmt::join(hosts, ", "), fmt::join(switches, ", "), fmt::join(links, ", "),
      fmt::join(flows, ", "));
}

double Result::operator[](const std::string& expression) const {
  return Expression{expression, {}}.number(
      [&](const std::string& path) { return numbers_at(json.as_object(), path); });
}

double Result::incidents(const std::string& what, const std::string& reason,
                         const std::string& link) const {
  double total = 0;
  for (const boost::json::value& row : json.at("incidents").as_array()) {
    const auto has = [&](const char* key, const std::string& wanted) {
      return wanted.empty() || row.at(key).as_string() == wanted;
    };
    if (has("what", what) && has("reason", reason) && has("link", link))
      total += row.at("count").to_number<double>();
  }
  return total;
}

double Result::sent_on(const std::string& link) const {
  for (const boost::json::value& port : json.at("ports").as_array()) {
    if (port.at("link").as_string() == link) return port.at("tx_packets").to_number<double>();
  }
  throw std::invalid_argument("no link " + link);
}

std::string Result::text(const std::string& pointer) const {
  std::error_code missing;
  const boost::json::value* value = json.find_pointer(pointer, missing);
  if (value == nullptr) return {};
  return value->is_string() ? std::string(value->get_string()) : to_json_text(*value);
}

Plan plan_of(const std::string& yaml, const Settings& settings) {
  Node document = parse_yaml(yaml, Location::of("test.yaml"));
  Overrides{settings, {}, {}}.apply_to(document);
  return resolve(document);
}

Result run(const std::string& yaml, const Settings& settings, const SimulationOptions& options) {
  const Plan plan = plan_of(yaml, settings);
  const JobOutcome outcome =
      run_forked([&] { return to_json_text(to_json(simulate(plan, options))); });
  if (!outcome.succeeded) throw std::runtime_error(outcome.text);
  return {parse_json(outcome.text)};
}

ProgramResult weft(std::vector<std::string> arguments, const std::filesystem::path& folder) {
  arguments.insert(arguments.begin(), WEFT_PROGRAM);
  return run_program(arguments, folder);
}

}  // namespace weft::test
