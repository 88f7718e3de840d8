#pragma once

#include <memory>
#include <vector>

#include "ranks/ranks.hpp"
#include "weft/link/port.hpp"

namespace weft {

/// The links that leave this rank. What is sent on them waits here, as parcels.
class Border {
 public:
  explicit Border(int ranks);
  Border(const Border&) = delete;
  Border& operator=(const Border&) = delete;
  ~Border();

  /// Binds an attached port to a stand-in for its far end. Both ranks add the links between them
  /// in one order.
  void add(Port& port, int far_rank);

  void clear();

  /// Of what waits; kNever if nothing does.
  Time first_arrival() const { return first_arrival_; }
  /// By rank.
  std::vector<Parcel> take();
  /// Gives the ports what a rank has sent them. Throws `Failure`.
  void deliver(int rank, std::string_view parcel);

 private:
  class FarEnd;

  std::vector<std::unique_ptr<FarEnd>> owned_;
  std::vector<std::vector<FarEnd*>> ends_;  // by rank
  std::vector<Parcel> waiting_;             // likewise
  Time first_arrival_ = kNever;
};

}  // namespace weft
