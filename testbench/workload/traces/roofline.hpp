#pragma once

#include <optional>

#include "input/section.hpp"

namespace weft {

/// Times the nodes of a trace that say how much work they are, by the job's `flops` and
/// `memory_rate`.
class Roofline {
 public:
  struct Work {
    double recorded_seconds;
    double operations;
    double bytes;
  };

  /// Keeps a reference to the job's section. Throws `InputError`.
  explicit Roofline(Section& section);

  /// The recorded time, unless there is none or the user has given `flops` for its operations. Then
  /// it is that of the operations or of the bytes, whichever is longer.
  double seconds_of(const Work& work);

 private:
  double bytes_a_second();

  Section& section_;
  std::optional<double> flops_;
  std::optional<double> bytes_a_second_;
};

}  // namespace weft
