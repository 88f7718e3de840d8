#include "run/deadlock.hpp"

#include <algorithm>
#include <map>

namespace weft {
namespace {

using Waiter = Snapshot::Waiter;

/// Which buffers a set of packets keeps closed: too full for another largest packet, or to end a
/// pause.
class Occupancy {
 public:
  Occupancy(const Plan& plan, const Snapshot& snapshot, const std::vector<Waiter>& waiters,
            bool at_rest)
      : plan_(&plan), snapshot_(&snapshot), at_rest_(at_rest) {
    for (const Waiter& waiter : waiters) {
      const BufferSpec& buffer = snapshot.devices[waiter.in.device].buffer;
      usage_[{waiter.in.device, waiter.in.port}][waiter.in.lane] +=
          buffer.uses_credit() ? buffer.cells_of(waiter.length) : waiter.length;
    }
  }

  bool operator()(const BufferId& id) const {
    const auto found = usage_.find({id.device, id.port});
    if (found == usage_.end()) return false;
    const Snapshot::DeviceEntry& device = snapshot_->devices[id.device];
    const BufferSpec& buffer = device.buffer;
    CreditChecker::Usage usage = found->second;
    if (!buffer.uses_credit()) {
      const std::uint32_t least = at_rest_ ? 0 : plan_->switch_spec_at(id.device).pfc.xon;
      return (device.ports[id.port].pausing_lanes >> id.lane & 1U) != 0 && usage[id.lane] > least;
    }
    usage[id.lane] += id.lane < buffer.lanes.data ? buffer.reserve : buffer.control_packet;
    return !CreditChecker::fits(buffer, usage);
  }

 private:
  const Plan* plan_;
  const Snapshot* snapshot_;
  bool at_rest_;
  std::map<std::pair<int, int>, CreditChecker::Usage> usage_;
};

}  // namespace

std::vector<BufferId> find_deadlock(const Plan& plan, const Snapshot& snapshot, bool at_rest) {
  std::vector<Waiter> stuck = snapshot.waiters;
  Occupancy is_full(plan, snapshot, stuck, at_rest);
  const auto can_move = [&](const Waiter& waiter) { return !is_full(waiter.next); };
  while (!at_rest && std::erase_if(stuck, can_move) > 0)
    is_full = Occupancy(plan, snapshot, stuck, at_rest);

  // Numbered in order, so that the cycle found does not depend on the order of the packets.
  std::vector<BufferId> buffers;
  buffers.reserve(stuck.size());
  for (const Waiter& waiter : stuck) buffers.push_back(waiter.in);
  std::ranges::sort(buffers);
  buffers.erase(std::unique(buffers.begin(), buffers.end()), buffers.end());
  const auto number = [&](const BufferId& id) {
    return static_cast<int>(std::ranges::lower_bound(buffers, id) - buffers.begin());
  };

  std::vector<std::pair<int, int>> waits;
  for (const Waiter& waiter : stuck) {
    if (is_full(waiter.next) && std::ranges::binary_search(buffers, waiter.next))
      waits.emplace_back(number(waiter.in), number(waiter.next));
  }
  std::ranges::sort(waits);

  std::vector<BufferId> found;
  for (const int vertex : find_cycle(static_cast<int>(buffers.size()), waits))
    found.push_back(buffers[vertex]);
  return found;
}

}  // namespace weft
