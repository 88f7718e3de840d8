#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "real_hosts/address_trace.hpp"
#include "real_hosts/host_keys.hpp"
#include "real_hosts/page_policy.hpp"
#include "real_hosts/parts.hpp"
#include "real_hosts/work_readers.hpp"
#include "system/rng.hpp"
#include "traffic/traffic_keys.hpp"
#include "weft/base/integer.hpp"
#include "weft/host/driver.h"

namespace weft {
namespace {

int read_power_of_two(Section& section, const BytesKey& key) {
  const int bytes = section.read(key);
  if (!std::has_single_bit(static_cast<unsigned>(bytes)))
    section.refuse(key, "should be a power of two");
  return bytes;
}

void read_pattern(Section& section, Seed seed, UnifiedRun& run) {
  const std::int64_t size =
      section.read_within(keys::unified_memory::kSize, {run.access, kMostBufferBytes});
  run.pages = static_cast<int>(divide_up<std::int64_t>(size, run.page));
  const bool is_random = section.read(keys::unified_memory::kPattern) == "random";
  const std::int64_t stride =
      section.read(keys::unified_memory::kStride, run.access, {run.access, size});
  if (stride % run.access != 0)
    section.refuse(keys::unified_memory::kStride, "should be a multiple of access");
  const std::int64_t steps = divide_up(size, stride);
  run.accesses = steps * section.read_within(keys::unified_memory::kPasses,
                                             {1, static_cast<int>(kMostOperations / steps)});
  const double writes = section.read(keys::unified_memory::kWrites);
  run.touch = [=, blocks = stride / run.access](std::int64_t number) {
    Rng rng(seed / number);
    const std::int64_t step = is_random ? rng.below(static_cast<int>(steps)) : number % steps;
    return UnifiedRun::Touch{static_cast<std::uint32_t>(step * blocks), rng.chance(writes)};
  };
}

/// The pages that it touches are packed together, in the order of their addresses.
void read_trace(Section& section, UnifiedRun& run) {
  const std::filesystem::path file = section.read(keys::unified_memory::kFile);
  for (const char* key : {"size", "pattern", "stride", "passes", "writes"})
    section.ignore(key, "the file gives the accesses");

  std::vector<std::pair<std::uint64_t, bool>> lines;
  std::map<std::uint64_t, std::uint64_t> pages;
  read_address_trace(file, [&](std::uint64_t address, bool writes, const Location& where) {
    lines.emplace_back(address, writes);
    pages.try_emplace(address / run.page);
    if (std::ssize(pages) * run.page > kMostBufferBytes)
      throw InputError(where,
                       "the trace touches more than 4 GiB of pages, the limit; try a smaller page");
  });
  if (lines.empty())
    throw InputError(Location::of(file.string()), "it has no access; write lines such as R 0x1f40");
  run.pages = 0;
  for (auto& [given, packed] : pages) packed = run.pages++;
  const auto touches = std::make_shared<std::vector<UnifiedRun::Touch>>();
  touches->reserve(lines.size());
  for (const auto& [address, writes] : lines) {
    const std::uint64_t offset = pages.at(address / run.page) * run.page + address % run.page;
    touches->push_back({static_cast<std::uint32_t>(offset / run.access), writes});
  }
  run.accesses = std::ssize(*touches);
  run.touch = [touches](std::int64_t number) { return (*touches)[number]; };
}

void read_migration(Section& section, UnifiedRun& run) {
  const PagePolicy& policy = PagePolicies::get(run.policy);
  run.memory = read_memory(section, "memory", memory_preset("hbm3")).whole();
  const auto most = static_cast<std::int64_t>(run.memory.size);
  const std::int64_t capacity = section.read(keys::unified_memory::kCapacity, most,
                                             {run.page, std::max<std::int64_t>(most, run.page)});
  if (run.page > most) section.refuse(keys::unified_memory::kPage, "is larger than its memory");
  run.frames = static_cast<int>(std::min<std::int64_t>(capacity / run.page, run.pages));
  if (policy.copies_first && run.frames < run.pages) {
    section.refuse(keys::unified_memory::kCapacity,
                   fmt::format("is less than the {} that policy {} brings at once",
                               kBytes.format(run.size()), run.policy));
  }
  run.fault = section.read(keys::unified_memory::kFault);
  run.copies = section.read(keys::unified_memory::kCopyWindow) / UnifiedRun::kCopyBytes;
  // Any more would push each other out before they are used.
  const int most_ahead = run.frames < run.pages ? run.frames / 2 : 1 << 20;
  run.ahead =
      section.read(keys::unified_memory::kAhead,
                   std::min(std::max((2 << 20) / run.page, 2), most_ahead), {0, most_ahead});

  if (policy.foresee == nullptr)
    section.ignore(keys::unified_memory::kAhead, "policy " + run.policy + " prefetches nothing");
  if (policy.copies_first || !policy.migrates)
    section.ignore(keys::unified_memory::kFault, "policy " + run.policy + " has none");
  if (policy.migrates) return;
  for (const char* key : {"memory", "capacity", "copy_window"})
    section.ignore(key, "policy " + run.policy + " moves no page");
}

UnifiedRun read_run(Section& section, const Topology& topology, const HostPlan& hosts, Seed seed) {
  UnifiedRun run{.where = section.where(),
                 .host = topology.read_host(section, "host", topology.device(0).name)};
  refuse_pooled(section, "host", run.host, topology, hosts);
  if (section.has(keys::unified_memory::kHome)) {
    for (const int home : read_far_hosts(section, "home", topology, hosts))
      run.homes.push_back({home});
  } else {
    run.homes = {{run.host}};
    section.record(keys::unified_memory::kHome, topology.device(run.host).name);
  }
  run.policy = section.read(keys::unified_memory::kPolicy);
  run.page = read_power_of_two(section, keys::unified_memory::kPage);
  run.access = read_power_of_two(section, keys::unified_memory::kAccess);
  section.has(keys::unified_memory::kFile) ? read_trace(section, run)
                                           : read_pattern(section, seed, run);
  run.outstanding = section.read(keys::unified_memory::kOutstanding);
  read_migration(section, run);
  run.start = section.read(keys::unified_memory::kStart);
  return run;
}

}  // namespace

std::vector<UnifiedRun> read_unified_memory(Section& traffic, const Topology& topology,
                                            const HostPlan& hosts, Seed seed) {
  std::vector<UnifiedRun> runs;
  if (!traffic.has(keys::traffic::kUnifiedMemory)) return runs;
  std::set<std::string> names;
  for (Section* item : traffic.sections(keys::traffic::kUnifiedMemory)) {
    std::string name = read_name(*item, fmt::format("U{}", runs.size() + 1), names);
    runs.push_back(read_run(*item, topology, hosts, seed / runs.size()));
    runs.back().name = std::move(name);
  }
  if (runs.empty()) traffic.refuse("unified_memory", "should list one or more");
  return runs;
}

}  // namespace weft
