#include <cstdlib>
#include <string_view>

#include "input/input_error.hpp"
#include "ranks/ranks.hpp"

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

/// If one dies, the launcher ends the others.
class MpiRanks final : public Ranks {
 public:
  int own() const override { return world_.rank(); }
  int count() const override { return world_.size(); }

 private:
  static constexpr std::size_t kLargestMessage = 1 << 30;  // MPI counts in an int

  std::vector<Parcel> carry(std::vector<Parcel> parcels) override {
    std::vector<std::size_t> sizes(count());
    std::ranges::transform(parcels, sizes.begin(), &Parcel::size);
    std::vector<std::size_t> coming;
    mpi::all_to_all(world_, sizes, coming);

    std::vector<Parcel> received(count());
    std::vector<mpi::request> requests;
    const auto in_pieces = [&](Parcel& parcel, auto start) {
      for (std::size_t from = 0; from < parcel.size(); from += kLargestMessage) {
        requests.push_back(start(
            &parcel[from], static_cast<int>(std::min(parcel.size() - from, kLargestMessage))));
      }
    };
    for (int rank = 0; rank < count(); ++rank) {
      received[rank].resize(coming[rank]);
      in_pieces(received[rank],
                [&](char* bytes, int size) { return world_.irecv(rank, 0, bytes, size); });
      in_pieces(parcels[rank],
                [&](char* bytes, int size) { return world_.isend(rank, 0, bytes, size); });
    }
    mpi::wait_all(requests.begin(), requests.end());
    return received;
  }

  // An error in the user's input ends the ranks in good order, with its own exit status.
  mpi::environment environment_{false};
  mpi::communicator world_;
};

}  // namespace

bool is_launched_rank() { return has_launchers_mark(); }
std::unique_ptr<Ranks> join_launched_ranks() { return std::make_unique<MpiRanks>(); }

#else

bool is_launched_rank() {
  if (!has_launchers_mark()) return false;
  throw InputError("weft: this build has no MPI; `./run tools` installs it and builds again");
}
std::unique_ptr<Ranks> join_launched_ranks() { return nullptr; }

#endif

}  // namespace weft
