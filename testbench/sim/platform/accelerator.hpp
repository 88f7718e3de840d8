#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "platform/copy_engine.hpp"
#include "platform/pager.hpp"
#include "platform/platform.hpp"

namespace weft {

/// A device beside a NIC that makes one run's accesses. It reaches its own host's memory over the
/// host link, and any other by the NIC's loads and stores. A read that does not find what was last
/// written throws `Failure`.
class Accelerator final : public sc_core::sc_module {
 public:
  /// Keeps references.
  Accelerator(const sc_core::sc_module_name& name, Platform& platform, int number,
              HostProgress& progress);

 private:
  struct Users {
    int count = 0;
    bool is_written = false;
  };

  BusAddress home_of(std::uint64_t offset);
  void copy(Pager::Way way, int page, int frame, Pager::Call done);
  void issue();
  void access(BusAddress place, UnifiedRun::Touch touch, std::uint32_t version);
  void end(std::uint32_t block);
  void wait_for_writes();
  void finish();

  Platform& platform_;
  const UnifiedRun& run_;
  Seed seed_;
  HostProgress::Paging& progress_;
  Memory memory_;
  InitiatorPort to_memory_{"to_memory"};
  InitiatorPort to_host_{"to_host"};
  InitiatorPort to_fabric_{"to_fabric"};
  CopyEngine copier_;
  std::optional<Pager> pager_;
  std::vector<std::uint32_t> versions_;              // by block
  std::unordered_map<std::uint32_t, Users> in_use_;  // likewise
  std::int64_t issued_ = 0;
  bool has_written_ = false;
};

/// One host's part of a run's pages.
class PageHome {
 public:
  /// Fills them in, and keeps a reference.
  PageHome(Platform& platform, int number);

  /// Whether they hold what the whole run leaves.
  bool has_all() const;

 private:
  void for_each_block(const auto& visit) const;

  Platform& platform_;
  const UnifiedRun& run_;
  Seed seed_;
};

}  // namespace weft
