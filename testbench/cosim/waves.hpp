#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cosim/rtl_model.hpp"
#include "system/output_file.hpp"
#include "weft/base/time.hpp"

namespace weft {

/// One FST file for all the RTL devices of a run.
///
/// Devices run ahead of each other, and a trace must go in order of time. So each device has a
/// traced twin, which replays its inputs once the whole fabric has passed that time. The devices
/// themselves are untouched, and so is the result.
class Waves {
 public:
  explicit Waves(const std::filesystem::path& file);
  Waves(const Waves&) = delete;
  Waves& operator=(const Waves&) = delete;
  ~Waves();

  /// Adds a twin, which the caller resets and configures before the first `record`.
  RtlModel& add(const std::filesystem::path& library, const std::string& name, Clock clock);
  /// The inputs that the twin samples at the rising edge at `edge`.
  void record(RtlModel& twin, std::vector<std::byte> inputs, Time edge, Clock clock);
  void commit();

 private:
  struct Change {
    RtlModel* twin;
    std::vector<std::byte> inputs;  // with the falling edge; empty for the rising edge
  };

  void write_before(Time time);

  OutputFile file_;
  std::shared_ptr<VerilatedContext> context_;
  std::vector<std::unique_ptr<RtlModel>> twins_;
  std::unique_ptr<VerilatedFstC> trace_;
  std::multimap<Time, Change> changes_;
  Time longest_period_{};
};

}  // namespace weft
