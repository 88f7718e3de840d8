#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pins/recording.hpp"
#include "verilated/cosim_options.hpp"
#include "verilated/lockstep_core.hpp"
#include "verilated/mapped_device.hpp"
#include "verilated/rtl_core.hpp"
#include "verilated/waves.hpp"

namespace weft {

/// The RTL of one run, with the waves, coverage and recordings that are taken of it. Throws
/// `InputError`.
class Cosimulation {
 public:
  /// `stand_in` is the user's design for a module inside Weft's RTL, if there is one.
  Cosimulation(CosimOptions options, const Design* stand_in);

  /// What is built for a device. `design` is the user's, or null.
  template <class Setup>
  RtlDesign design_of(const Setup& setup, const Design* design) const;
  RtlDesign design_of(const Design& design,
                      const std::map<std::string, std::int64_t>& sizes = {}) const;

  template <class Setup>
  std::unique_ptr<RtlCore<Setup>> make_rtl(const Setup& setup, const std::string& name,
                                           const Design* design);
  /// A user's design behind an interface, whose sizes `pins_for` takes from the design's own pins.
  std::unique_ptr<MappedDevice> load(const Design& design, const RtlDesign& built,
                                     const std::string& name, Seed seed, Clock clock,
                                     const std::function<PinTable(const PortMap&)>& pins_for);
  /// The model, which is added to the recordings. With `rtl` the two are in lockstep, and the model
  /// shows in the waves too.
  template <class Setup>
  std::unique_ptr<Core<Setup>> make_model(const Setup& setup, const std::string& name,
                                          std::unique_ptr<RtlCore<Setup>> rtl,
                                          LockstepScore& score);

  bool records() const { return !options_.recordings.empty(); }
  /// These two are for when every device is made.
  bool uses_stand_in() const { return uses_stand_in_; }
  void require_stand_in_use() const;
  void warn(const Design& design, const std::string& text) {
    warnings_.insert(design.where.says("warning: " + text));
  }
  /// If the design has more ports than the topology uses.
  void warn_of_spare_ports(const Design& design, int built, int used);
  const std::set<std::string>& warnings() const { return warnings_; }

  CodeCoverage coverage() const;
  /// Finishes the files.
  void commit();

 private:
  std::unique_ptr<RtlModel> power_on(const RtlDesign& design, const std::string& name, Seed seed,
                                     Clock clock);

  CosimOptions options_;
  const Design* stand_in_;
  bool uses_stand_in_ = false;
  std::optional<Waves> waves_;
  std::list<Recording> recordings_;
  std::vector<const RtlModel*> counted_;
  std::set<std::string> warnings_;
};

}  // namespace weft
