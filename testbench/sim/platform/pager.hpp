#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <vector>

#include "measure/host_progress.hpp"
#include "real_hosts/page_policy.hpp"

namespace weft {

/// Keeps pages in an accelerator's own memory. One handler takes all waiting faults as a batch, and
/// the page that has gone unused for longest makes room.
class Pager {
 public:
  using Call = std::function<void()>;
  enum class Way : std::uint8_t { in, out };
  using Copy = std::function<void(Way, int page, int frame, Call done)>;

  /// Keeps references to the first two.
  Pager(const UnifiedRun& run, HostProgress::Paging& progress, Copy copy);

  /// Calls back, now or once the page is here. It then stays until `release`.
  void use(int page, bool writes, std::function<void(int frame)> ready);
  void release(int page);

  void bring_all(Call done);
  /// Writes each changed page home.
  void flush(Call done);

 private:
  enum class State : std::uint8_t { away, coming, here };
  struct Page {
    State state = State::away;
    bool is_leaving = false;
    bool is_changed = false;
    bool is_foreseen = false;  // and not yet used
    int frame = 0;
    int users = 0;
    std::list<int>::iterator place;
    std::vector<std::function<void(int frame)>> waiting;
  };

  void handle_faults();
  void foresee(int page);
  void bring_wanted();
  void arrive(int page);
  bool evict();
  void write_home(int page, bool frees_frame);
  void call_if_settled();

  const UnifiedRun& run_;
  const PagePolicy& policy_;
  HostProgress::Paging& progress_;
  Copy copy_;
  std::vector<Page> pages_;
  std::vector<int> free_frames_;
  std::list<int> by_use_;  // those that are here, the longest unused first
  std::vector<int> faults_;
  bool is_handling_ = false;
  std::deque<int> wanted_;  // that have no frame yet
  int arriving_ = 0;
  int leaving_ = 0;
  Call on_settled_;
};

}  // namespace weft
