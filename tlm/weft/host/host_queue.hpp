#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>

#include "weft/host/descriptor_ring.hpp"
#include "weft/host/regions.hpp"
#include "weft/host/requester.hpp"

namespace weft {

/// A ring of work, one of receives and one of the completions of both, in the host's memory.
class HostQueue {
 public:
  /// What all of a NIC's queues use.
  struct Context {
    InitiatorPort& memory;
    const Regions& regions;
    Requester& requester;
    std::function<void()> update_interrupt;
    bool has_fault = false;
  };

  /// Keeps a reference.
  explicit HostQueue(Context& context);
  HostQueue(HostQueue&&) = delete;

  /// By the offsets of driver.h. A write is false if it is refused.
  std::uint64_t read_register(std::uint64_t offset) const;
  bool write_register(std::uint64_t offset, std::uint64_t value);
  bool interrupts() const {
    return may_interrupt_ && static_cast<std::int32_t>(written_ - taken_) > 0;
  }

  bool has_receive() const { return receives_.untaken() > claims_.size(); }
  /// Later calls back with the oldest receive, and a status that says if it can be used. Follow
  /// that with `complete_receive`.
  using Claim = std::function<void(const weft_receive&, std::uint8_t status)>;
  void claim_receive(Claim claim);
  void complete_receive(const weft_completion& completion);

 private:
  bool open(std::uint64_t entries);
  void start_work();
  std::uint8_t flaw_of(const weft_work& work) const;
  void start(const weft_work& work, std::uint8_t flaw);
  void serve_claims();
  void complete(const weft_completion& completion);
  void write_completions();

  Context& context_;
  std::uint32_t entries_ = 0;
  DescriptorRing<weft_work> work_;
  DescriptorRing<weft_receive> receives_;
  std::deque<Claim> claims_;
  int working_ = 0;
  int receiving_ = 0;

  std::uint64_t completion_ring_ = 0;
  std::deque<weft_completion> completions_;  // that wait for room in the ring
  std::uint32_t begun_ = 0;                  // these three count completions
  std::uint32_t written_ = 0;
  std::uint32_t taken_ = 0;
  bool may_interrupt_ = false;
};

/// The queues of one NIC. Each is made when its registers are first touched.
class HostQueues {
 public:
  explicit HostQueues(HostQueue::Context& context) : context_(context) {}

  HostQueue& operator[](int number) { return queues_.try_emplace(number, context_).first->second; }
  HostQueue* find(int number) { return queues_.contains(number) ? &queues_.at(number) : nullptr; }
  bool interrupt() const {
    return std::ranges::any_of(queues_, [](const auto& each) { return each.second.interrupts(); });
  }

 private:
  HostQueue::Context& context_;
  std::map<int, HostQueue> queues_;
};

}  // namespace weft
