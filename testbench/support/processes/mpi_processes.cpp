#include <cstdlib>
#include <string_view>

#include "input/input_error.hpp"
#include "processes/process_group.hpp"

#ifdef WEFT_HAS_MPI
#include <boost/mpi/collectives/all_to_all.hpp>
#include <boost/mpi/environment.hpp>
#include <boost/mpi/nonblocking.hpp>
#endif

namespace weft {
namespace {

/// Starting MPI takes a third of a second, so only a launcher's mark makes Weft do it.
bool has_launchers_mark() {
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(variable)) return std::string_view(size) != "1";
  }
  return std::getenv("PMIX_RANK") != nullptr;
}

}  // namespace

#ifdef WEFT_HAS_MPI

namespace {

namespace mpi = boost::mpi;

/// The processes that an MPI launcher has started. If one dies, the launcher ends the others.
class MpiProcesses final : public ProcessGroup {
 public:
  int own() const override { return world_.rank(); }
  int count() const override { return world_.size(); }

 private:
  static constexpr std::size_t kLargestMessage = 1 << 30;  // MPI counts in an int

  std::vector<ProcessMessage> carry(std::vector<ProcessMessage> messages) override {
    std::vector<std::size_t> sizes(count());
    std::ranges::transform(messages, sizes.begin(), &ProcessMessage::size);
    std::vector<std::size_t> coming;
    mpi::all_to_all(world_, sizes, coming);

    std::vector<ProcessMessage> received(count());
    std::vector<mpi::request> requests;
    const auto in_pieces = [&](ProcessMessage& message, auto start) {
      for (std::size_t from = 0; from < message.size(); from += kLargestMessage) {
        requests.push_back(start(
            &message[from], static_cast<int>(std::min(message.size() - from, kLargestMessage))));
      }
    };
    for (int process = 0; process < count(); ++process) {
      received[process].resize(coming[process]);
      in_pieces(received[process],
                [&](char* bytes, int size) { return world_.irecv(process, 0, bytes, size); });
      in_pieces(messages[process],
                [&](char* bytes, int size) { return world_.isend(process, 0, bytes, size); });
    }
    mpi::wait_all(requests.begin(), requests.end());
    return received;
  }

  // An error in the user's input ends the processes in good order, with its own exit status.
  mpi::environment environment_{false};
  mpi::communicator world_;
};

}  // namespace

bool is_launched_process() { return has_launchers_mark(); }
std::unique_ptr<ProcessGroup> join_launched_processes() { return std::make_unique<MpiProcesses>(); }

#else

bool is_launched_process() {
  if (!has_launchers_mark()) return false;
  throw InputError("weft: this build has no MPI; `./run tools` installs it and builds again");
}
std::unique_ptr<ProcessGroup> join_launched_processes() { return nullptr; }

#endif

}  // namespace weft
