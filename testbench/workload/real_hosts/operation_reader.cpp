#include <fmt/format.h>

#include <algorithm>

#include "real_hosts/host_keys.hpp"
#include "real_hosts/work_readers.hpp"
#include "topology/host_list.hpp"
#include "traffic/traffic_keys.hpp"
#include "weft/host/driver.h"

namespace weft {
namespace {

constexpr int kUsualOutstanding = 16;
constexpr std::size_t kMostEnds = 1 << 20;

int read_bytes(Section& section, Verb verb) {
  if (verb == Verb::atomic) {
    section.ignore(keys::operation::kSize, "an atomic adds to a word of 8B");
    return 8;
  }
  return section.read_within(keys::operation::kSize,
                             {1, verb <= Verb::send ? 1 << 30 : WEFT_MOST_ACCESS_BYTES});
}

OperationStream read_stream(Section& section) {
  const std::vector<std::string>& verbs = verb_names();
  OperationStream stream{.where = section.where()};
  stream.verb = static_cast<Verb>(std::ranges::find(verbs, section.read(keys::operation::kKind)) -
                                  verbs.begin());
  stream.bytes = read_bytes(section, stream.verb);
  stream.count = section.read(keys::operation::kCount);
  const auto most = static_cast<int>(std::min<std::int64_t>(stream.count, WEFT_MOST_ENTRIES / 4));
  stream.outstanding = std::min(
      section.read(keys::operation::kOutstanding, std::min(most, kUsualOutstanding)), most);
  stream.is_fenced = section.read(keys::operation::kFence);
  if (stream.is_fenced && !stream.uses_queue()) {
    stream.outstanding = 1;
    section.ignore(keys::operation::kOutstanding, "a processor waits for each fence");
  }
  stream.start = section.read(keys::operation::kStart);
  return stream;
}

}  // namespace

const std::vector<std::string>& verb_names() {
  static const std::vector<std::string> kNames{"write", "read", "send", "load", "store", "atomic"};
  return kNames;
}

std::vector<OperationStream> read_operations(Section& traffic, const Topology& topology,
                                             const HostPlan& hosts) {
  std::vector<OperationStream> streams;
  if (!traffic.has(keys::traffic::kOperations)) return streams;
  std::set<std::string> names;
  std::size_t ends = 0;
  for (Section* item : traffic.sections(keys::traffic::kOperations)) {
    const std::string name = read_name(*item, fmt::format("O{}", names.size() + 1), names);
    const std::vector<int> sources = read_host_list(*item, "from", topology);
    const std::vector<int> targets = read_far_hosts(*item, "to", topology, hosts);
    ends += sources.size() * targets.size();
    if (ends > kMostEnds)
      item->refuse(keys::operation::kTo,
                   fmt::format("makes more than {} pairs of hosts, the limit", kMostEnds));
    const OperationStream like = read_stream(*item);
    for (int copy = 0; const int source : sources) {
      refuse_pooled(*item, "from", source, topology, hosts);
      OperationStream& stream = streams.emplace_back(like);
      stream.name = sources.size() == 1 ? name : fmt::format("{}#{}", name, copy++);
      stream.from = {source};
      // Each starts with the next after itself, so that not all start at one.
      const auto first = std::ranges::find_if(targets, [&](int host) { return host > source; });
      for (std::size_t turn = 0; turn < targets.size(); ++turn) {
        const int target = targets[(first - targets.begin() + turn) % targets.size()];
        if (like.verb == Verb::send) refuse_pooled(*item, "to", target, topology, hosts);
        if (target != source || targets.size() == 1) stream.to.push_back({target});
      }
    }
  }
  if (streams.empty()) traffic.refuse("operations", "should list one or more");
  return streams;
}

}  // namespace weft
