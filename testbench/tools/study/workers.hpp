#pragma once

#include <memory>
#include <vector>

#include "system/forked_jobs.hpp"

namespace weft {

/// Where a study's jobs run: on this machine's cores, or on the processes that mpirun has started.
class Workers {
 public:
  virtual ~Workers() = default;

  /// One process leads. It calls `run`, and the others `serve`.
  virtual bool leads() const { return true; }
  /// How many jobs run at once, in all and in this process.
  virtual int count() const = 0;
  virtual int own_count() const { return count(); }
  virtual void run(const std::vector<int>& numbers, const ForkedJob& job,
                   const JobFinished& finished) = 0;
  /// Returns when the leader is destroyed.
  virtual void serve(const ForkedJob& /*job*/) {}
};

/// `jobs` is for each process; 0 is a core each, or one for a process. Throws `InputError`.
std::unique_ptr<Workers> make_workers(int jobs);
/// Null in a build without MPI.
std::unique_ptr<Workers> make_mpi_workers(int jobs);

}  // namespace weft
