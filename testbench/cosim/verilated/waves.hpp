#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "pins/pin_bank.hpp"
#include "system/output_file.hpp"
#include "verilated/rtl_build.hpp"
#include "verilated/rtl_model.hpp"

namespace weft {

/// One FST file for all the RTL devices of a run, between two times.
///
/// Devices run ahead of each other, and a trace must go in order of time. So each device has a
/// twin, which replays its inputs once the whole fabric has passed that time. The devices
/// themselves are untouched, and so is the result.
class Waves {
 public:
  /// Shows what is on the pins, from an edge on.
  using Display = std::function<void(const PinBank& pins, Cycle now)>;

  Waves(const std::filesystem::path& file, Time from, Time to);
  Waves(const Waves&) = delete;
  Waves& operator=(const Waves&) = delete;
  ~Waves();

  /// Gives a twin to a model that has not yet ticked, and was made from these arguments.
  void follow(RtlModel& model, const std::filesystem::path& library, const std::string& name,
              Seed seed, Clock clock);
  /// Adds a scope with the outputs of a table.
  Display add_outputs(RtlBuilder& builder, const std::string& name, const PinTable& pins,
                      Clock clock);
  void commit();

 private:
  struct Change {
    RtlModel* twin;
    std::vector<std::byte> inputs;  // if they change
    bool is_clock_high;
  };

  RtlModel& add(const std::filesystem::path& library, const std::string& name, Seed seed);
  void write_before(Time time);

  OutputFile file_;
  Time from_;
  Time to_;
  std::shared_ptr<VerilatedContext> context_;
  std::vector<std::unique_ptr<RtlModel>> twins_;
  std::unique_ptr<VerilatedFstC> trace_;
  std::multimap<Time, Change> changes_;
  Time longest_period_{};
  Time last_edge_{};
  bool has_dumped_ = false;
};

}  // namespace weft
