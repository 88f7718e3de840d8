#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "measure/measurements.hpp"
#include "platform/queue_driver.hpp"

namespace weft {

// The software at the two ends of a stream. Every operation carries the stream's own pattern, which
// is checked where it arrives: one that is wrong throws `Failure`. Both keep references.

/// Keeps the stream's operations under way, and times them.
class OperationSource {
 public:
  OperationSource(Platform& platform, int number, Measurements& measurements);
  OperationSource(OperationSource&&) = delete;

 private:
  struct Operation {
    Time began;
    Bytes data;  // of a load or an atomic
  };

  void issue();
  void post(std::size_t place, const OperationStream::End& far);
  void access(std::size_t place, const OperationStream::End& far, std::int64_t turn);
  void take_completion(const weft_completion& completion);
  void end(std::size_t place, bool is_sound);
  void finish();

  Platform& platform_;
  const OperationStream& stream_;
  const Measurements& measurements_;
  HostProgress::Operations& progress_;
  Bytes pattern_;
  std::optional<QueueDriver> queue_;
  std::vector<Operation> operations_;
  std::vector<std::size_t> free_places_;
  std::int64_t issued_ = 0;
};

/// Holds what is read, and takes what is sent.
class OperationTarget {
 public:
  OperationTarget(Platform& platform, int number, std::size_t target);
  OperationTarget(OperationTarget&&) = delete;

  /// Whether all has come that the whole stream brings.
  bool has_all() const;

 private:
  void post_receive(std::uint64_t place);

  Platform& platform_;
  const OperationStream& stream_;
  const OperationStream::End& end_;
  std::int64_t count_;
  Bytes pattern_;
  std::optional<QueueDriver> queue_;
  std::int64_t received_ = 0;
};

}  // namespace weft
