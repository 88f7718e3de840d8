// The output of perftest's programs, such as ib_write_bw and ib_send_lat.

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "calibrate/benchmark_log.hpp"
#include "input/units.hpp"
#include "jobs/graph.hpp"

namespace weft {
namespace {

const RE2 kColumns(R"(#bytes\s+#iterations\s.*(MsgRate|t_avg|t_typical))", RE2::Latin1);
const RE2 kTitle(R"(^\s*(\S.*(?:BW|Latency) (?:\w+ )?Test)\s*$)", RE2::Latin1);
const RE2 kOneWay(R"((Send|RDMA_Write\w*) (BW|Latency) Test)", RE2::Latin1);
const RE2 kSetting(R"((TX depth|Mtu|Max inline data|Number of qps)\s*: (\d{1,5}))", RE2::Latin1);
const RE2 kRow(R"(^\s*\d+\s+\d+(\s|$))", RE2::Latin1);

/// Enough for the first messages' latency not to count, at the usual depth.
constexpr int kMessages = 1000;
constexpr int kRoundTrips = 5;

class PerftestReader {
 public:
  explicit PerftestReader(std::vector<std::string>& warnings) : warnings_(warnings) {}

  void take(const std::string& line, const Location& where) {
    std::string name;
    int value = 0;
    if (RE2::PartialMatch(line, kTitle, &title_)) {
      if (!RE2::FullMatch(title_, kOneWay))
        throw InputError(where, "Weft repeats only plain sends and writes one way; this is " +
                                    in_quotes(title_));
      settings_.clear();
    } else if (RE2::PartialMatch(line, kSetting, &name, &value)) {
      if (name == "Number of qps" && value != 1)
        throw InputError(where,
                         "Weft repeats a test of one queue pair; calibrate with a run without -q");
      settings_[name] = value;
    } else if (RE2::PartialMatch(line, kColumns)) {
      begin_table(line, where);
    } else if (!tables_.empty() && RE2::PartialMatch(line, kRow)) {
      take_row(words_in(line), where);
    }
  }

  std::vector<BenchmarkTable> tables() { return std::move(tables_); }

 private:
  void begin_table(const std::string& headings, const Location& where) {
    const bool is_bandwidth = headings.find("MsgRate") != std::string::npos;
    // A test that runs for a time has only a mean.
    column_ = is_bandwidth || headings.find("t_typical") != std::string::npos ? 4 : 2;
    BenchmarkTable table{.where = where,
                         .title = is_bandwidth ? "message rate" : "latency",
                         .is_rate = is_bandwidth};
    table.settings = {"topology.kind=servers", "topology.servers=2", "topology.gpus=1",
                      "traffic.hosts=2"};
    if (is_bandwidth) {
      table.settings.emplace_back("traffic.perftest=bandwidth");
      table.settings.push_back(fmt::format("traffic.iterations={}", kMessages));
      if (settings_.contains("TX depth"))
        table.settings.push_back(fmt::format("traffic.tx_depth={}", settings_["TX depth"]));
      table.unknowns = {"host.post_time", "link.rate"};
      table.figure = "jobs.0.results.0.msg_rate_mpps";
      table.unit = "Mpps";
      table.copies = kMessages;
    } else {
      table.settings.emplace_back("traffic.perftest=latency");
      table.settings.push_back(fmt::format("traffic.iterations={}", kRoundTrips));
      table.unknowns = {"nic.latency", "host.link.latency", "link.rate"};
      table.figure = "jobs.0.results.0.t_typical_us";
      table.unit = "us";
      table.copies = 2 * std::int64_t{kRoundTrips};
    }
    if (settings_.contains("Max inline data"))
      table.settings.push_back(fmt::format("host.inline={}B", settings_["Max inline data"]));
    if (settings_.contains("Mtu"))
      for (const char* key : {"packet.payload", "packet.for.in-server.payload"})
        table.settings.push_back(fmt::format("{}={}B", key, settings_["Mtu"]));
    tables_.push_back(std::move(table));
  }

  void take_row(const std::vector<std::string>& words, const Location& where) {
    const std::optional<std::int64_t> size = parse_whole(words[0], {1, kMaxTransferBytes});
    const std::optional<double> figure =
        column_ < words.size() ? positive_number(words[column_]) : std::nullopt;
    if (!size || !figure)
      return warnings_.push_back(where.says("warning: this row is broken, and is left out"));
    tables_.back().by_size[*size] = *figure;
  }

  std::vector<std::string>& warnings_;
  std::string title_;
  std::map<std::string, int> settings_;
  std::size_t column_ = 0;
  std::vector<BenchmarkTable> tables_;
};

std::vector<BenchmarkTable> read_perftest(const TextFile& file, const LogHints& /*hints*/,
                                          std::vector<std::string>& warnings) {
  PerftestReader reader(warnings);
  for_each_log_line(
      file, [&](const std::string& line, const Location& where) { reader.take(line, where); });
  return reader.tables();
}

const bool kAdded = BenchmarkFormats::add(
    "perftest",
    {[](const TextFile& file) { return RE2::PartialMatch(file.text, kColumns); }, read_perftest});

}  // namespace
}  // namespace weft
