#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace weft {

inline constexpr int kMostLocalRanks = 64;

using Parcel = std::string;

/// The processes that share one simulation. Alone, it is the only one.
class Ranks {
 public:
  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  virtual int own() const { return 0; }
  virtual int count() const { return 1; }
  bool leads() const { return own() == 0; }

  /// Every rank calls this, and no rank calls `exchange` outside it. An exception in any ends the
  /// work of all, and is thrown in the leader alone.
  void together(const std::function<void()>& work);
  /// Every rank calls this, with a parcel for each, and gets one from each.
  std::vector<Parcel> exchange(std::vector<Parcel> parcels);

 protected:
  /// As `exchange`. No parcel is empty.
  virtual std::vector<Parcel> carry(std::vector<Parcel> parcels) { return parcels; }

 private:
  std::vector<Parcel> carry_marked(std::vector<Parcel> parcels, char mark);
};

/// Runs `work` in this process, which leads, and in `count - 1` children. If one dies, this throws.
void on_local_ranks(int count, const std::function<void(Ranks&)>& work);

/// Whether mpirun or a cluster's scheduler has started this process as one of several. Throws
/// `InputError` if so, in a build without MPI.
bool is_launched_rank();
/// Only then.
std::unique_ptr<Ranks> join_launched_ranks();

}  // namespace weft
