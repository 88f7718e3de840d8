#include "fast_forward/fair_shares.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <limits>
#include <utility>

namespace weft {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
/// A smaller change of a level is not passed on.
constexpr double kLeastChange = 1e-4;
/// Nor is a later one, in case two links never agree.
constexpr int kMostTurns = 64;
/// Of a link's capacity, in what its streams would send but for it.
constexpr double kContendedFrom = 0.9;
constexpr double kOverloadedFrom = 1.02;

std::uint64_t hash_of(std::uint64_t one, std::uint64_t other) {
  std::size_t seed = one;
  boost::hash_combine(seed, other);
  return seed;
}

}  // namespace

FairShares::FairShares(std::vector<Footprint> footprints)
    : footprints_(std::move(footprints)), changed_in_(footprints_.size()) {
  int links = 0;
  for (const Footprint& footprint : footprints_) {
    double slowest = 0;
    for (const Footprint::Use& use : footprint.uses) {
      links = std::max(links, use.link + 1);
      slowest = std::max(slowest, use.ps_per_byte);
    }
    lone_rates_.push_back(slowest > 0 ? 1 / slowest : 0);
  }
  links_.resize(links, {.level = kUnlimited, .slowest_held = kUnlimited});
}

void FairShares::start(int stream) {
  for (const Footprint::Use& use : uses(stream)) {
    Link& link = links_[use.link];
    link.users.push_back({stream, use.is_by_chance, use.is_for_acknowledgements, use.ps_per_byte});
    link.acknowledgers += use.is_for_acknowledgements ? 1 : 0;
    link.streams += use.is_for_acknowledgements ? 0 : hash_of(0, stream);
    enqueue(use.link);
  }
}

void FairShares::stop(int stream) {
  for (const Footprint::Use& use : uses(stream)) {
    Link& link = links_[use.link];
    *std::ranges::find(link.users, stream, &User::stream) = link.users.back();
    link.users.pop_back();
    link.acknowledgers -= use.is_for_acknowledgements ? 1 : 0;
    link.streams -= use.is_for_acknowledgements ? 0 : hash_of(0, stream);
    enqueue(use.link);
  }
}

void FairShares::enqueue(int link) {
  if (!std::exchange(links_[link].is_queued, true)) queue_.push_back(link);
}

const std::vector<int>& FairShares::solve() {
  ++calls_;
  changed_.clear();
  // NOLINTNEXTLINE(modernize-loop-convert): the queue grows
  for (std::size_t next = 0; next < queue_.size(); ++next) {
    Link& link = links_[queue_[next]];
    link.is_queued = false;
    if (std::exchange(link.solved_in, calls_) != calls_) {
      link.turns = 0;
      describe(link);
    }
    ++link.turns;
    update_level(queue_[next]);
  }
  queue_.clear();
  return changed_;
}

void FairShares::describe(Link& link) {
  activities_.clear();
  for (const User& user : link.users) {
    if (std::exchange(changed_in_[user.stream], calls_) != calls_) changed_.push_back(user.stream);
    if (user.is_for_acknowledgements) continue;
    const std::uint64_t activity = footprints_[user.stream].activity;
    if (activities_.empty() || activities_.back() != activity) activities_.push_back(activity);
  }
  std::ranges::sort(activities_);
  activities_.erase(std::ranges::unique(activities_).begin(), activities_.end());
  link.activities = 0;
  for (const std::uint64_t activity : activities_) link.activities += activity;
}

FairShares::Limit FairShares::limit_of(int stream, int but_for) const {
  Limit limit{lone_rates_[stream], false};
  for (const Footprint::Use& use : uses(stream)) {
    const Link& link = links_[use.link];
    if (use.link != but_for && use.ps_per_byte > 0 && link.level < limit.rate)
      limit = {link.level, link.is_overloaded};
  }
  return limit;
}

void FairShares::update_level(int number) {
  Link& link = links_[number];
  demands_.clear();
  double load = 0;
  double cost = 0;
  bool is_by_chance = false;
  bool has_other_hosts = false;
  int sender = -1;
  link.slowest_held = kUnlimited;
  for (const User& user : link.users) {
    if (user.is_for_acknowledgements) continue;
    const auto [demand, is_held] = limit_of(user.stream, number);
    if (is_held) link.slowest_held = std::min(link.slowest_held, demand);
    demands_.emplace_back(demand, user.ps_per_byte);
    load += demand * user.ps_per_byte;
    cost += user.ps_per_byte;
    is_by_chance |= user.is_by_chance;
    const int earlier = std::exchange(sender, footprints_[user.stream].sender);
    has_other_hosts |= earlier >= 0 && earlier != sender;
  }
  link.is_contended = is_by_chance || load >= kContendedFrom;
  const bool was_overloaded =
      std::exchange(link.is_overloaded, has_other_hosts && load >= kOverloadedFrom);
  link.may_collide = has_other_hosts && is_by_chance;

  double level = kUnlimited;
  if (load > 1 + kLeastChange) {
    std::ranges::sort(demands_);
    double left = 1;
    for (const auto& [demand, ps_per_byte] : demands_) {
      if (demand * cost >= left) break;
      left -= demand * ps_per_byte;
      cost -= ps_per_byte;
    }
    level = left / cost;
  }
  const double before = std::exchange(link.level, level);
  const bool is_as_before = (before == level || std::abs(level / before - 1) < kLeastChange) &&
                            link.is_overloaded == was_overloaded;
  if (!is_as_before && link.turns <= kMostTurns) enqueue_links_beside(number);
}

/// The others that its streams' data crosses.
void FairShares::enqueue_links_beside(int number) {
  for (const User& user : links_[number].users) {
    if (user.is_for_acknowledgements) continue;
    for (const Footprint::Use& use : uses(user.stream)) {
      if (use.link != number && !use.is_for_acknowledgements) enqueue(use.link);
    }
  }
}

std::uint64_t FairShares::rivals(int stream) const {
  std::uint64_t hash = 0;
  unsigned flags = 0;
  for (const Footprint::Use& use : uses(stream)) {
    const Link& link = links_[use.link];
    if (use.is_for_acknowledgements) {
      flags |= link.acknowledgers != std::ssize(link.users) ? 1U : 0U;
      continue;
    }
    flags |= link.acknowledgers != 0 ? 2U : 0U;
    // Even where there is room, a queue that has backed up can be in its way.
    if (link.activities != footprints_[stream].activity) hash += hash_of(use.link, link.activities);
  }
  return hash + flags;
}

std::uint64_t FairShares::collisions(int stream) const {
  std::uint64_t hash = 0;
  for (const Footprint::Use& use : uses(stream)) {
    const Link& link = links_[use.link];
    if (!use.is_for_acknowledgements && link.may_collide && use.ps_per_byte > 0)
      hash += hash_of(use.link, link.streams);
  }
  return hash;
}

double FairShares::crowd(int stream) const {
  bool is_overloaded = false;
  double streams = 0;
  double weights = 0;
  for (const Footprint::Use& use : uses(stream)) {
    const Link& link = links_[use.link];
    const double weight = use.ps_per_byte * use.real_links;
    streams += weight * static_cast<double>(std::ssize(link.users) - link.acknowledgers);
    weights += weight;
    is_overloaded |= link.is_overloaded && !use.is_for_acknowledgements;
  }
  if (!is_overloaded) return 0;
  return weights > 0 ? streams / weights : 1;
}

double FairShares::blocking(int stream) const {
  double slowest = kUnlimited;
  for (const Footprint::Use& use : uses(stream)) {
    if (!use.is_for_acknowledgements) slowest = std::min(slowest, links_[use.link].slowest_held);
  }
  return std::max(rate(stream) / slowest, 1.0);
}

bool FairShares::meets_other_hosts(int stream) const {
  return std::ranges::any_of(uses(stream), [&](const Footprint::Use& use) {
    const Link& link = links_[use.link];
    return !use.is_for_acknowledgements && (link.is_overloaded || link.may_collide);
  });
}

bool FairShares::shares_a_full_link(int stream) const {
  return std::ranges::any_of(uses(stream), [&](const Footprint::Use& use) {
    const Link& link = links_[use.link];
    return !use.is_for_acknowledgements && link.is_contended &&
           std::ssize(link.users) - link.acknowledgers > 1;
  });
}

std::uint64_t FairShares::neighbours(int stream) const {
  std::uint64_t hash = 0;
  for (const Footprint::Use& use : uses(stream)) {
    if (!use.is_for_acknowledgements) hash += hash_of(use.link, links_[use.link].streams);
  }
  return hash;
}

}  // namespace weft
