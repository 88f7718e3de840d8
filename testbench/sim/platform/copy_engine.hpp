#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>

#include "real_hosts/memory_work.hpp"
#include "weft/bus/initiator_port.hpp"
#include "weft/protocol/packet.hpp"

namespace weft {

/// An address, and the socket that leads to it.
struct BusAddress {
  InitiatorPort* port;
  std::uint64_t address;
};

/// Moves pages in order, some pieces at a time. One that fails is never done.
class CopyEngine {
 public:
  explicit CopyEngine(int pieces) : room_(pieces) {}

  /// `bytes` is whole pieces.
  void copy(BusAddress from, BusAddress to, int bytes, std::function<void()> done) {
    jobs_.push_back(std::make_shared<Job>(Job{from, to, bytes, std::move(done)}));
    begin_pieces();
  }

 private:
  static constexpr int kPiece = UnifiedRun::kCopyBytes;

  struct Job {
    BusAddress from;
    BusAddress to;
    int bytes;
    std::function<void()> done;
    int begun = 0;
    int ended = 0;
  };

  void begin_pieces() {
    for (; room_ > 0 && !jobs_.empty(); --room_) {
      const std::shared_ptr<Job> job = jobs_.front();
      const int offset = job->begun;
      job->begun += kPiece;
      if (job->begun == job->bytes) jobs_.pop_front();
      const auto piece = std::make_shared<Bytes>(kPiece);
      const auto end = [this, job, piece](tlm::tlm_response_status status) {
        if (status != tlm::TLM_OK_RESPONSE) return;
        ++room_;
        begin_pieces();
        job->ended += kPiece;
        if (job->ended == job->bytes) job->done();
      };
      job->from.port->read(job->from.address + offset, *piece,
                           [job, offset, piece, end](auto status) {
                             if (status == tlm::TLM_OK_RESPONSE)
                               job->to.port->write(job->to.address + offset, *piece, end);
                           });
    }
  }

  int room_;
  std::deque<std::shared_ptr<Job>> jobs_;
};

}  // namespace weft
