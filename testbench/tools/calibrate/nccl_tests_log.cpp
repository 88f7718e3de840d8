// The output of nccl-tests' programs, such as all_reduce_perf.

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/erase.hpp>
#include <set>

#include "calibrate/benchmark_log.hpp"
#include "collective/collective.hpp"
#include "input/units.hpp"
#include "jobs/graph.hpp"

namespace weft {
namespace {

const RE2 kHeadings(R"(#\s+size\s+count\s+type\s.*algbw)", RE2::Latin1);
const RE2 kDevice(
    R"(#\s+Rank\s+(\d+)\s+(?:Group\s+(\d+)\s+)?Pid\s+\d+ on\s+(\S+) device\s+\d+ (?:\[[0-9a-fx:.]+\])?(.*))",
    RE2::Latin1);
const RE2 kProgram(
    R"((all_?reduce|all_?gather|reduce_?scatter|all_?to_?all|broadcast|sendrecv|hypercube|scatter|gather|reduce)_perf)",
    RE2::Latin1);
const RE2 kRowStart(R"(^\s*\d+\s+\d+\s+[a-z])", RE2::Latin1);

/// Where a time is so much above that of the same size in place, it is noise.
constexpr double kNoise = 1.25;

/// A part of a GPU's name, and the preset that is nearest to it.
constexpr auto kPresets =
    std::to_array<std::pair<const char*, const char*>>({{"H100", "dgx-h100"},
                                                        {"H200", "dgx-h100"},
                                                        {"H800", "dgx-h100"},
                                                        {"A100", "dgx-a100"},
                                                        {"A800", "dgx-a100"},
                                                        {"B200", "gb200-nvl72"},
                                                        {"B300", "gb200-nvl72"}});

class NcclTestsReader {
 public:
  NcclTestsReader(const LogHints& hints, std::vector<std::string>& warnings)
      : hints_(hints), warnings_(warnings) {}

  void take(const std::string& line, const Location& where) {
    int rank = 0;
    std::string group;
    std::string host;
    if (RE2::PartialMatch(line, kProgram, &program_)) return;
    if (line.find("Using devices") != std::string::npos) {
      host_of_rank_.clear();
    } else if (RE2::PartialMatch(line, kDevice, &rank, &group, &host, &gpu_)) {
      if (!group.empty() && group != "0")
        throw InputError(where,
                         "this run was split into groups; calibrate with a run of one group");
      host_of_rank_[rank] = host;
    } else if (RE2::PartialMatch(line, kHeadings)) {
      take_headings(line, where);
    } else if (!headings_.empty() && RE2::PartialMatch(line, kRowStart)) {
      take_row(words_in(line), where);
    }
  }

  std::vector<BenchmarkTable> tables() { return std::move(tables_); }

 private:
  std::size_t column(const char* heading, std::size_t from = 0) const {
    const auto first = headings_.begin() + static_cast<std::ptrdiff_t>(from);
    return static_cast<std::size_t>(std::find(first, headings_.end(), heading) - headings_.begin());
  }

  void take_headings(const std::string& line, const Location& where) {
    headings_.clear();
    if (program_ == "sendrecv" || program_ == "hypercube")
      return warnings_.push_back(where.says(fmt::format(
          "warning: Weft has no collective like {}_perf, so this table is left out", program_)));
    headings_ = words_in(line.substr(line.find('#') + 1));
    if (column("time") == headings_.size())
      throw InputError(
          where,
          "these are the processor's times, which -C reports; calibrate with a run without it");
    tables_.push_back({.where = where, .figure = "jobs.0.results.0.time_us", .unit = "us"});
  }

  void take_row(const std::vector<std::string>& words, const Location& where) {
    const std::size_t first = column("time");
    const std::size_t second = column("time", first + 1);
    const auto time_in = [&](std::size_t index) {
      // The next column shows that the time has not been cut short.
      return index + 1 < words.size() && parse_number(words[index + 1])
                 ? positive_number(words[index])
                 : std::nullopt;
    };
    const std::optional<std::int64_t> size = parse_whole(words[0], {0, kMaxTransferBytes});
    std::optional<double> time = time_in(first);
    if (size == 0) return;
    if (!size || !time)
      return warnings_.push_back(where.says("warning: this row is broken, and is left out"));
    if (const auto in_place = time_in(second); in_place && *time > kNoise * *in_place)
      time = in_place;
    BenchmarkTable& table = tables_.back();
    if (table.by_size.empty()) describe(table, words);
    table.by_size[*size] =
        std::min(*time, table.by_size.contains(*size) ? table.by_size[*size] : *time);
  }

  std::string collective_of(const BenchmarkTable& table,
                            const std::vector<std::string>& row) const {
    if (!hints_.collective.empty()) return hints_.collective;
    const std::string program = boost::erase_all_copy(program_, "_");
    for (const std::string& name : collective_names()) {
      if (boost::erase_all_copy(name, "-") == program) return name;
    }
    // Of those that add and have no root, only an all-reduce counts its whole buffer in elements.
    const bool adds = column("redop") < row.size() && row[column("redop")] != "none";
    const bool has_root = column("root") < row.size() && row[column("root")] != "-1";
    if (adds && has_root) return "reduce";
    if (adds && row[2] == "float")
      return parse_number(row[0]) == 4 * parse_number(row[1]).value_or(0) ? "all-reduce"
                                                                          : "reduce-scatter";
    throw InputError(table.where,
                     "the log does not say which collective this is; give --collective");
  }

  void describe(BenchmarkTable& table, const std::vector<std::string>& row) const {
    const int ranks = hints_.ranks != 0 ? hints_.ranks : static_cast<int>(host_of_rank_.size());
    if (ranks < 2)
      throw InputError(
          table.where,
          "the log does not list two ranks or more under \"Using devices\"; give --ranks");
    const std::string collective = collective_of(table, row);
    table.title = fmt::format("{} on {} GPUs", collective, ranks);
    table.copies = 2 * std::int64_t{ranks};
    table.settings = {"traffic.collective=" + collective, fmt::format("traffic.hosts={}", ranks)};
    for (const auto& [part, preset] : kPresets) {
      if (gpu_.find(part) != std::string::npos) table.preset = preset;
    }
    if (gpu_.find("GH200") != std::string::npos) table.machine.emplace_back("software.nvls=none");
    // A Grace Blackwell rack is one NVLink domain, of many hosts.
    const int servers = RE2::PartialMatch(gpu_, "GB[23]00") ? 1 : place_ranks(table, ranks);
    for (const std::string protocol : {"ll", "ll128", "simple"}) {
      for (const char* cost : {servers == 1 ? "launch" : "proxy_latency", "block_rate"})
        table.unknowns.push_back(fmt::format("software.{}.{}", protocol, cost));
    }
    table.unknowns.emplace_back(servers == 1 ? "topology.inner_rate" : "link.rate");
    if (collective == "all-to-all") table.unknowns.emplace_back("software.peer_time");
    if (servers > 1) return;
    for (const char* cost : {"ll.step", "nvls.launch", "nvls.efficiency"})
      table.unknowns.push_back(fmt::format("software.{}", cost));
  }

  /// Returns the servers.
  int place_ranks(BenchmarkTable& table, int ranks) const {
    constexpr int kUsualGpus = 8;
    std::map<std::string, int> by_host;
    for (const auto& [rank, host] : host_of_rank_) ++by_host[host];
    const bool is_listed = std::ssize(host_of_rank_) == ranks;
    const int servers =
        is_listed ? static_cast<int>(by_host.size()) : (ranks + kUsualGpus - 1) / kUsualGpus;
    if (is_listed && std::ranges::any_of(
                         by_host, [&](const auto& each) { return each.second * servers != ranks; }))
      throw InputError(
          table.where,
          "its hosts have unequal numbers of ranks; calibrate with a run where they are equal");
    const int gpus =
        is_listed && servers > 1 ? ranks / servers : std::max(kUsualGpus, ranks / servers);
    table.settings.push_back(fmt::format("topology.servers={}", servers));
    table.settings.push_back(fmt::format("topology.gpus={}", gpus));
    // A run on a few GPUs of each server does not say how many it has. Blackwell's preset is a
    // rack.
    if (table.preset == "gb200-nvl72")
      table.machine.push_back(fmt::format("topology.gpus={}", kUsualGpus));
    return servers;
  }

  const LogHints& hints_;
  std::vector<std::string>& warnings_;
  std::string program_;
  std::string gpu_;
  std::map<int, std::string> host_of_rank_;
  std::vector<std::string> headings_;
  std::vector<BenchmarkTable> tables_;
};

std::vector<BenchmarkTable> read_nccl_tests(const TextFile& file, const LogHints& hints,
                                            std::vector<std::string>& warnings) {
  NcclTestsReader reader(hints, warnings);
  for_each_log_line(
      file, [&](const std::string& line, const Location& where) { reader.take(line, where); });
  return reader.tables();
}

const bool kAdded = BenchmarkFormats::add(
    "nccl-tests", {[](const TextFile& file) { return RE2::PartialMatch(file.text, kHeadings); },
                   read_nccl_tests});

}  // namespace
}  // namespace weft
