#pragma once

#include <algorithm>
#include <vector>

#include "weft/base/delay_line.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/policy/buffer_space.hpp"
#include "weft/spec/shared_layout.hpp"

namespace weft {

/// One pool for all ports, which they see some cycles late. Under PFC the accounts that share it
/// are the inputs' lanes, and otherwise the outputs' queues.
class SharedPool {
 public:
  explicit SharedPool(const SwitchSpec& spec)
      : is_by_input_(!spec.is_lossy()),
        lanes_(spec.lanes.data),
        alpha_(spec.alpha_fixed()),
        most_packets_(SharedLayout(spec).data_descriptors),
        reserve_(spec.lane_reserve),
        free_(SharedLayout(spec).pool_bytes),
        free_headroom_(spec.pfc.headroom_pool),
        packets_(spec.ports),
        accounts_(static_cast<std::size_t>(spec.ports) * lanes_) {}

  Room room(int input, Cycle now) {
    catch_up(now);
    const std::int64_t free = std::max<std::int64_t>(free_, 0);
    return {threshold_of(free, alpha_) + reserve_, free, reserve_, free_headroom_,
            packets_[input] >= most_packets_};
  }

  void change(int input, int lane, const SpaceChange& change, Cycle now) {
    packets_[input] += change.packets;
    if (!is_by_input_) return;
    catch_up(now);
    changes_.push(now + 1 + kAccountToPool,
                  {input * lanes_ + lane, change.pooled, change.in_headroom});
  }

  /// Only for data, where packets are dropped or trimmed.
  void change_queue(int output, int lane, int bytes, Cycle now) {
    changes_.push(now + kQueuedToRouting + kAccountToPool, {output * lanes_ + lane, bytes, 0});
  }

  void prefetch() const { prefetch_items(packets_, accounts_); }

 private:
  struct Posting {
    int account;
    std::int64_t bytes;
    std::int64_t in_headroom;
  };

  void catch_up(Cycle now) {
    changes_.drain(now, [&](const Posting& posting) {
      std::int64_t& account = accounts_[posting.account];
      free_ += std::max(account, reserve_);
      account += posting.bytes;
      free_ -= std::max(account, reserve_);
      free_headroom_ -= posting.in_headroom;
    });
  }

  bool is_by_input_;
  int lanes_;
  std::uint32_t alpha_;
  int most_packets_;
  std::int64_t reserve_;
  std::int64_t free_;  // these two fall below zero if several inputs take the last of them at once
  std::int64_t free_headroom_;
  std::vector<int> packets_;  // by input
  std::vector<std::int64_t> accounts_;
  DelayLine<Posting> changes_;
};

}  // namespace weft
