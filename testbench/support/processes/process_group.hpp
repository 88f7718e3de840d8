#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace weft {

inline constexpr int kMostLocalProcesses = 64;

using ProcessMessage = std::string;

/// The processes that share one simulation. Alone, it is the only one.
class ProcessGroup {
 public:
  ProcessGroup() = default;
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  virtual ~ProcessGroup() = default;

  virtual int own() const { return 0; }
  virtual int count() const { return 1; }
  bool leads() const { return own() == 0; }

  /// Every process calls this, and no process calls `exchange` outside it. An exception in any ends
  /// the work of all, and is thrown in the leader alone.
  void together(const std::function<void()>& work);
  /// Every process calls this, with a message for each, and gets one from each.
  std::vector<ProcessMessage> exchange(std::vector<ProcessMessage> messages);

 protected:
  /// As `exchange`. No message is empty.
  virtual std::vector<ProcessMessage> carry(std::vector<ProcessMessage> messages) {
    return messages;
  }

 private:
  std::vector<ProcessMessage> carry_marked(std::vector<ProcessMessage> messages, char mark);
};

/// Runs `work` in this process, which leads, and in `count - 1` children. If one dies, this throws.
void on_local_processes(int count, const std::function<void(ProcessGroup&)>& work);

/// Whether mpirun or a cluster's scheduler has started this process as one of several. Throws
/// `InputError` if so, in a build without MPI.
bool is_launched_process();
/// Joins the processes that a launcher has started, if one has.
std::unique_ptr<ProcessGroup> join_launched_processes();

}  // namespace weft
