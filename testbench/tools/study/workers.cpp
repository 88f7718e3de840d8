#include "study/workers.hpp"

#include <algorithm>

#include "processes/process_group.hpp"

namespace weft {
namespace {

/// Runs a study's jobs on this machine's cores.
class LocalWorkers final : public Workers {
 public:
  explicit LocalWorkers(int count) : count_(count) {}

  int count() const override { return count_; }
  void run(const std::vector<int>& numbers, const ForkedJob& job,
           const JobFinished& finished) override {
    run_forked(
        static_cast<int>(numbers.size()), count_, [&](int index) { return job(numbers[index]); },
        [&](int index, JobOutcome outcome) { finished(numbers[index], std::move(outcome)); });
  }

 private:
  int count_;
};

}  // namespace

std::unique_ptr<Workers> make_workers(int jobs) {
  if (is_launched_process()) return make_mpi_workers(std::max(jobs, 1));
  return std::make_unique<LocalWorkers>(jobs > 0 ? jobs : core_count());
}

}  // namespace weft
