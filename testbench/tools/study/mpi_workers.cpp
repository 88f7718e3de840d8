#include "study/workers.hpp"

#ifdef WEFT_HAS_MPI

#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/utility.hpp>

namespace weft {
namespace {

namespace mpi = boost::mpi;

/// Runs a study's jobs on the processes of an MPI launcher. The leader hands out the next job as
/// each ends, and runs jobs of its own meanwhile. Nobody waits inside MPI, which would spin on a
/// core that a job needs.
class MpiWorkers final : public Workers {
 public:
  explicit MpiWorkers(int jobs) : jobs_(jobs) {}
  MpiWorkers(const MpiWorkers&) = delete;
  MpiWorkers& operator=(const MpiWorkers&) = delete;
  ~MpiWorkers() override {
    for (int process = 1; leads() && process < world_.size(); ++process)
      world_.send(process, kJobTag, kNoMore);
  }

  bool leads() const override { return world_.rank() == 0; }
  int count() const override { return jobs_ * world_.size(); }
  int own_count() const override { return jobs_; }

  void run(const std::vector<int>& numbers, const ForkedJob& job,
           const JobFinished& finished) override {
    ForkedJobs own;
    auto next = numbers.begin();
    int away = 0;
    const auto hand_to = [&](int process) {
      if (next == numbers.end()) return;
      world_.send(process, kJobTag, *next++);
      ++away;
    };
    for (int slot = 0; slot < jobs_ * (world_.size() - 1); ++slot)
      hand_to(1 + slot % (world_.size() - 1));
    while (next != numbers.end() || away + own.running() > 0) {
      while (next != numbers.end() && own.running() < jobs_) own.start(job, *next++);
      own.poll(kPollMilliseconds, finished);
      while (const auto from = world_.iprobe(mpi::any_source, kReportTag)) {
        Report report;
        world_.recv(from->source(), kReportTag, report);
        --away;
        hand_to(from->source());
        finished(report.first, {report.second.first, std::move(report.second.second)});
      }
    }
  }

  void serve(const ForkedJob& job) override {
    ForkedJobs own;
    for (int number = 0; number != kNoMore;) {
      own.poll(kPollMilliseconds, [&](int ended, JobOutcome outcome) {
        world_.send(0, kReportTag, Report{ended, {outcome.succeeded, std::move(outcome.text)}});
      });
      while (number != kNoMore && world_.iprobe(0, kJobTag)) {
        world_.recv(0, kJobTag, number);
        if (number != kNoMore) own.start(job, number);
      }
    }
  }

 private:
  using Report = std::pair<int, std::pair<bool, std::string>>;  // a job's number and outcome
  static constexpr int kJobTag = 1;
  static constexpr int kReportTag = 2;
  static constexpr int kNoMore = -1;
  static constexpr int kPollMilliseconds = 1;

  // An error in the user's input ends the processes in good order, with its own exit status.
  mpi::environment environment_{false};
  mpi::communicator world_;
  int jobs_;
};

}  // namespace

std::unique_ptr<Workers> make_mpi_workers(int jobs) { return std::make_unique<MpiWorkers>(jobs); }

}  // namespace weft

#else

std::unique_ptr<weft::Workers> weft::make_mpi_workers(int /*jobs*/) { return nullptr; }

#endif
