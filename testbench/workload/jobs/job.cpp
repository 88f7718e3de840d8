#include "jobs/job.hpp"

#include <algorithm>
#include <cmath>

namespace weft {

int Group::member_of(int rank) const {
  return static_cast<int>(std::ranges::find(ranks, rank) - ranks.begin());
}

std::vector<int> Job::hosts_of(const Group& group) const {
  std::vector<int> members;
  members.reserve(group.ranks.size());
  for (const int rank : group.ranks) members.push_back(hosts[rank]);
  return members;
}

std::int64_t Job::scaled(std::int64_t bytes) const {
  return std::max<std::int64_t>(std::llround(static_cast<double>(bytes) / scale), 1);
}

Time Job::scaled(Time time) const {
  return Time{std::llround(static_cast<double>(time.count()) / scale)};
}

void Job::count_sends(int from, int to, std::int64_t bytes, std::int64_t times) {
  Stream& stream = streams[{from, to}];
  stream.bytes += bytes * times;
  stream.messages += times;
}

}  // namespace weft
