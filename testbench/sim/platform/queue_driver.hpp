#pragma once

#include <cstdint>
#include <functional>

#include "platform/platform.hpp"

namespace weft {

/// The software at one of a NIC's queues. It polls, so it sees a completion as that lands.
class QueueDriver {
 public:
  using Handler = std::function<void(const weft_completion&)>;

  /// Keeps a reference to the platform.
  QueueDriver(Platform& platform, const OperationStream::End& end, std::uint32_t entries,
              Handler handler);
  QueueDriver(QueueDriver&&) = delete;

  void post(const weft_work& work);
  void post(const weft_receive& receive);
  /// Tells the NIC of all that has been posted since the last call.
  void ring_doorbells();

 private:
  struct Count {
    std::uint32_t own = 0;
    std::uint32_t told = 0;
  };

  void poll();
  void tell(std::uint64_t offset, Count& count);

  Platform& platform_;
  std::uint64_t registers_;
  std::uint32_t entries_;
  std::uint64_t work_ring_;
  std::uint64_t receive_ring_ = work_ring_ + entries_ * sizeof(weft_work);
  std::uint64_t completion_ring_ = receive_ring_ + entries_ * sizeof(weft_receive);
  Handler handler_;
  Count work_;
  Count receives_;
  Count taken_;
};

}  // namespace weft
