#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "plan/plan.hpp"
#include "weft/bus/host_link.hpp"
#include "weft/bus/memory.hpp"
#include "weft/bus/protocol_checker.hpp"
#include "weft/host/host_interface.hpp"

namespace weft {

/// One host's hardware. Its processor takes no time, and sees its memory at once.
///
///   processor ── link ── checker ── host interface
///      memory ── link ── checker ──┘
class Platform final : public sc_core::sc_module {
 public:
  /// Keeps a reference to the scenario.
  Platform(const sc_core::sc_module_name& name, const Plan& plan, int host);

  const Plan& plan() const { return plan_; }
  int host() const { return host_; }
  std::uint64_t global(int host, std::uint64_t address) const {
    return WEFT_GLOBAL(plan_.topology.address(host), address);
  }

  Memory& memory() { return memory_; }
  HostLink& link() { return link_; }
  HostInterface& interface() { return interface_; }
  InitiatorPort& processor() { return processor_; }

  /// Before the run, in no time.
  void set_up(std::uint64_t address, std::uint64_t value);
  /// Software that begins at that time of the run.
  void start_at(Time time, Alarms::Call program) {
    programs_.emplace_back(time, std::move(program));
  }
  /// Reads the NIC's fence register by that port. It is sound if all stores were.
  static void fence(InitiatorPort& port, std::function<void(bool is_sound)> then);
  /// Calls back with the size of each write that lands in that span of memory.
  using Watcher = std::function<void(std::size_t bytes)>;
  void watch(std::uint64_t first, std::uint64_t bytes, Watcher watcher);

  void note_event() { last_event_ = kernel_time(); }
  Time last_event() const { return last_event_; }

 private:
  struct Watched {
    std::uint64_t first;
    Watcher watcher;
  };

  void start_of_simulation() override;

  const Plan& plan_;
  int host_;
  Memory memory_;
  HostLink link_;
  ProtocolChecker dma_checker_{"dma_checker"};
  ProtocolChecker register_checker_{"register_checker"};
  HostInterface interface_;
  InitiatorPort processor_{"processor"};
  std::vector<std::pair<std::uint64_t, std::uint64_t>> settings_;
  std::vector<std::pair<Time, Alarms::Call>> programs_;
  std::map<std::uint64_t, Watched> watched_;  // by end
  Time last_event_{};
};

/// Bytes that differ from place to place, and from seed to seed.
void fill_pattern(Seed seed, std::span<std::byte> bytes);
inline Bytes pattern_of(Seed seed, std::size_t size) {
  Bytes bytes(size);
  fill_pattern(seed, bytes);
  return bytes;
}

}  // namespace weft
