#include "jobs/job_reader.hpp"

#include <fmt/ranges.h>

#include <set>

#include "jobs/job_keys.hpp"
#include "topology/host_list.hpp"
#include "traffic/traffic_keys.hpp"

namespace weft {
namespace {

constexpr Range<std::int64_t> kSizes{1, kMaxTransferBytes};
constexpr std::size_t kMostSizes = 256;

std::vector<int> read_hosts(Section& section, const Topology& topology) {
  if (!section.has(keys::job::kHosts)) return span_of(0, topology.workers());
  if (const auto word = section.peek(keys::job::kHosts);
      word && parse_number(*word) && !topology.find(*word))
    return span_of(0, section.read_within(keys::job::kHosts, {1, topology.workers()}));
  return read_host_list(section, "hosts", topology);
}

std::vector<std::string> kinds_in(Section& section, std::string_view taken_key = {}) {
  std::vector<std::string> kinds = JobKinds::names();
  std::erase_if(kinds,
                [&](const std::string& key) { return key == taken_key || !section.has(key); });
  return kinds;
}

Job read_job(Section& section, const Topology& topology, const std::vector<std::string>& kinds,
             const std::string& usual_name) {
  if (kinds.size() != 1) {
    section.refuse(
        kinds.empty() ? "" : kinds.back(),
        fmt::format("{} one of {}", kinds.empty() ? "needs" : "is too much: a job has only",
                    fmt::join(JobKinds::names(), ", ")));
  }
  Job job{.name = section.read(keys::job::kName, usual_name), .where = section.where()};
  job.hosts = read_hosts(section, topology);
  job.start = section.read(keys::job::kStart);
  JobKinds::get(kinds.front())(section, topology, job);
  if (!section.has(keys::job::kHosts))
    section.record_literal(keys::job::kHosts, std::to_string(job.ranks()));
  return job;
}

}  // namespace

std::vector<Job> read_jobs(Section& section, const Topology& topology, std::string_view taken_key) {
  std::vector<Job> jobs;
  const std::vector<std::string> own = kinds_in(section, taken_key);
  if (!section.has(keys::traffic::kJobs)) {
    if (!own.empty()) jobs.push_back(read_job(section, topology, own, "J1"));
    return jobs;
  }
  if (!own.empty()) section.refuse(own.front(), "should be in one of the jobs, beside the others");
  std::set<std::string> names;
  for (Section* item : section.sections(keys::traffic::kJobs)) {
    const Job& job = jobs.emplace_back(
        read_job(*item, topology, kinds_in(*item), fmt::format("J{}", jobs.size() + 1)));
    if (!names.insert(job.name).second)
      item->refuse(keys::job::kName, "'" + job.name + "' is taken by another job");
    if (job.scale != jobs.front().scale) {
      item->refuse(
          "", fmt::format(
                  "runs at scale {}, and the first job at {}. Jobs share time and links, so they "
                  "need one scale; a point-to-point test can only have 1",
                  job.scale, jobs.front().scale));
    }
  }
  if (jobs.empty()) section.refuse("jobs", "should list a job or more");
  return jobs;
}

void keep_hosts(Section& section, const Topology& topology, Job& job, std::int64_t ranks,
                const std::string& whose) {
  if (section.has(keys::job::kHosts) && ranks != job.ranks())
    section.refuse(keys::job::kHosts, fmt::format("has {}, and {} {}", job.ranks(), whose, ranks));
  if (ranks > job.ranks()) {
    section.refuse("", fmt::format("needs more than the topology's {} hosts: {} {}",
                                   topology.workers(), whose, ranks));
  }
  job.hosts.resize(ranks);
}

std::vector<std::int64_t> read_sizes(Section& section, const QuantityKey& key,
                                     std::optional<std::int64_t> fallback) {
  std::vector<std::int64_t> sizes;
  if (section.is_map(key)) {
    Section& range = section.section(key);
    const std::int64_t from = range.read(keys::size_range::kFrom);
    const std::int64_t to = range.read_within(keys::size_range::kTo, {from, kSizes.most});
    const int factor = range.read(keys::size_range::kFactor);
    for (std::int64_t size = from; size <= to; size *= factor) sizes.push_back(size);
    return sizes;
  }
  if (!section.has(key) || section.peek(key)) return {section.read(key, fallback)};
  for (const Node& item : section.words(key)) {
    const long double size = kBytes.parse(item.text).value_or(0);
    if (size < kSizes.least || size > kSizes.most) {
      throw InputError(item.where,
                       fmt::format("{} lists '{}', and should list sizes from 1B to 1TiB",
                                   section.path_of(key), item.text));
    }
    sizes.push_back(static_cast<std::int64_t>(size));
  }
  if (sizes.empty() || sizes.size() > kMostSizes)
    section.refuse(key, fmt::format("should list 1 to {} sizes", kMostSizes));
  return sizes;
}

std::vector<std::string> algorithm_choices() {
  std::vector<std::string> names = Algorithms::names();
  names.insert(names.begin(), "auto");
  return names;
}

std::string where_it_can(const std::string& algorithm, Collective kind) {
  const bool can = algorithm != "auto" && Algorithms::get(algorithm).pattern_for(kind) != nullptr;
  return can ? algorithm : "auto";
}

void read_slicing(Section& section, Job& job) {
  if (section.has(keys::schedule::kChannels) && section.peek(keys::schedule::kChannels) != "auto") {
    job.slicing.channels = section.read(keys::schedule::kChannels);
  } else {
    section.record(keys::schedule::kChannels, "auto");
  }
  if (section.has(keys::schedule::kPxn))
    job.slicing.crosses_servers = section.read(keys::schedule::kPxn);
  if (section.has(keys::schedule::kSlice) && section.peek(keys::schedule::kSlice) != "auto") {
    job.slicing.most = section.read(keys::schedule::kSlice);
  } else {
    section.record(keys::schedule::kSlice, "auto");
  }
  // `read_traffic` has the seed.
  if (section.read(keys::schedule::kOrder) == "random") job.slicing.order.emplace();
}

void read_scale(Section& section, Job& job) { job.scale = section.read(keys::scale::kScale); }

}  // namespace weft
