#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "pins/pin_bank.hpp"
#include "verilated/port_map.hpp"
#include "verilated/rtl_model.hpp"

namespace weft {

/// A user's design, seen through the pins of an interface.
class MappedDevice final : public PinDevice {
 public:
  /// Throws `InputError` if the pins do not fit.
  MappedDevice(std::unique_ptr<RtlModel> model, const Design& design, PinTable interface);

  bool has_pin(const std::string& name) const override { return widths_.contains(name); }
  Pin pin(const std::string& name) const override { return pins_[name]; }
  void tick(Cycle now) override;
  /// Calls `sample` just before the edge, when the outputs have followed the inputs.
  void tick(Cycle now, const std::function<void()>& sample);

  StartUp start_up() const override { return start_up_; }
  /// From `now` on, unless that is kSetUpCycle. Returns the cycles taken, which are those in reset.
  /// Calls `before_release` after the last of them.
  int reset(Cycle now, const std::function<void()>& before_release = [] {});

  /// Of one port's share of the design's pin; 0 if it has none.
  int width_of(const std::string& name) const { return has_pin(name) ? widths_.at(name) : 0; }
  /// The design's inputs that nothing drives.
  const std::vector<std::string>& loose_inputs() const { return loose_inputs_; }
  /// Its outputs that nothing reads.
  const std::vector<std::string>& loose_outputs() const { return loose_outputs_; }
  /// The interface's outputs that it lacks, other than those that `ports` leaves out.
  const std::vector<std::string>& missing_outputs() const { return missing_outputs_; }
  /// From now on, `tick` throws `Failure` if a valid bit of these follows an input within a cycle.
  void require_registered(const std::vector<std::string>& outputs);

 private:
  struct Wire {
    Pin to;
    int to_first;
    Pin from;
    int from_first;
    int width;
    bool is_inverted;
  };

  static void carry(const std::vector<Wire>& wires);
  void tie(const PortMap& map, const Design& design);
  void find_loose_pins(const Design& design, const std::set<std::string>& joined);

  std::unique_ptr<RtlModel> model_;
  PinBank pins_;
  std::map<std::string, int> widths_;
  std::vector<Wire> inputs_;
  std::vector<Wire> outputs_;
  std::vector<std::string> loose_inputs_;
  std::vector<std::string> loose_outputs_;
  std::vector<std::string> missing_outputs_;
  struct Registered {
    std::string name;
    int port;
    Pin pin;
    bool was_valid = false;
  };
  std::vector<Registered> registered_;
  Pin reset_;
  StartUp start_up_;
};

}  // namespace weft
