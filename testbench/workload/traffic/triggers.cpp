#include <fmt/ranges.h>

#include <algorithm>

#include "traffic/traffic.hpp"

namespace weft {
namespace {

constexpr std::size_t kMostNamed = 8;

/// By flow: whether it starts, if every one that starts also ends.
std::vector<bool> starters(const Traffic& traffic) {
  std::vector<bool> starts(traffic.flows.size());
  std::vector<std::size_t> firings(traffic.triggers.size());
  std::vector<std::size_t> running;
  for (std::size_t flow = 0; flow < starts.size(); ++flow) {
    if (traffic.flows[flow].trigger == kNoTrigger) running.push_back(flow);
  }
  while (!running.empty()) {
    const Flow& flow = traffic.flows[running.back()];
    starts[running.back()] = true;
    running.pop_back();
    for (const int fired : {flow.fires_when_sent, flow.fires_when_received}) {
      if (fired == kNoTrigger) continue;
      const auto released = traffic.triggers[fired].released_by(firings[fired]++);
      running.insert(running.end(), released.begin(), released.end());
    }
  }
  return starts;
}

void refuse_endless_waits(const Traffic& traffic) {
  const std::vector<bool> starts = starters(traffic);
  const auto first = std::ranges::find(starts, false);
  if (first == starts.end()) return;
  const Flow& waiter = traffic.flows[first - starts.begin()];
  std::vector<std::string> stuck;
  int firings = 0;
  for (std::size_t index = 0; const Flow& flow : traffic.flows) {
    const bool does_start = starts[index++];
    for (const int fired : {flow.fires_when_sent, flow.fires_when_received}) {
      if (fired != waiter.trigger) continue;
      firings += does_start ? 1 : 0;
      if (!does_start && stuck.size() < kMostNamed)
        stuck.push_back(fmt::format("{} (line {})", flow.name, flow.where.line));
    }
  }
  throw InputError(
      waiter.where,
      fmt::format("{} can never start: trigger {} gets {} firings, which is too few{}{}",
                  waiter.name, traffic.triggers[waiter.trigger].name, firings,
                  stuck.empty() ? "" : ". It waits for flows that cannot start either: ",
                  fmt::join(stuck, ", ")));
}

}  // namespace

std::span<const std::size_t> Trigger::released_by(std::size_t firing) const {
  const std::span<const std::size_t> all(waiting);
  if (releases_one_each) return firing < all.size() ? all.subspan(firing, 1) : all.first(0);
  return firing + 1 == count ? all : all.first(0);
}

void link_triggers(Traffic& traffic) {
  for (std::size_t index = 0; const Flow& flow : traffic.flows) {
    if (flow.trigger != kNoTrigger) traffic.triggers[flow.trigger].waiting.push_back(index);
    for (const auto& [trigger, host] : {std::pair{flow.trigger, flow.from},
                                        {flow.fires_when_sent, flow.from},
                                        {flow.fires_when_received, flow.to}}) {
      if (trigger != kNoTrigger) traffic.triggers[trigger].hosts.insert(host);
    }
    ++index;
  }
  refuse_endless_waits(traffic);
}

}  // namespace weft
