#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "scoreboard/axi_rules.hpp"
#include "scoreboard/port_activity.hpp"
#include "scoreboard/scoreboard.hpp"
#include "verilated/cosimulation.hpp"
#include "verilated/history.hpp"

namespace weft {

/// Drives a user's AXI4-Stream switch, and holds it to the protocol and to the scoreboard. The
/// further lines of a `Failure` are the cycles before it.
class AxiSwitch {
 public:
  enum class Readiness : std::uint8_t { ready, stalled, after_valid };
  /// What the bench does at one port in one cycle.
  struct Pace {
    bool pauses = false;  ///< offers no new beat
    Readiness readiness = Readiness::ready;
  };

  /// Throws `InputError`.
  AxiSwitch(Cosimulation& cosim, const Design& design, const SwitchSetup& setup,
            const std::string& name);

  int input_beat_bytes() const { return static_cast<int>(input_bytes_); }
  /// A packet's length is a multiple of this.
  int length_step() const;
  /// Otherwise it finds a packet's destination in its header.
  bool takes_destination() const { return device_->has_pin("s_axis_tdest"); }

  /// From `now` on, unless that is kSetUpCycle. Returns the cycles taken.
  int reset(Cycle now);
  bool is_free(int input) const { return inputs_[input].packet.bytes.empty(); }
  /// `output` is the one that TDEST is to name, unless that carries the address.
  void send(Expected packet, int output, int address);
  const std::vector<PortActivity>& step(Cycle now, std::span<const Pace> paces);
  bool is_owed() const { return scoreboard_.is_owed(); }

 private:
  struct Stream {
    Pin valid, ready, data, keep, last, user, destination;
  };
  struct Input {
    Stream pins;
    Expected packet;
    std::uint32_t destination = 0;
    std::size_t sent = 0;
    bool is_offering = false;
  };

  struct Output {
    Stream pins;
    AxiRules rules;
    std::size_t sent = 0;
  };

  Stream stream_of(const char* side, int port, int built_ports) const;
  void require_fit(Cosimulation& cosim, const Design& design, const SwitchSetup& setup) const;
  void drive(Input& input, Cycle now, bool pauses);
  void scramble(Pin pin, int width);
  PortActivity::Side sample(Input& input, Cycle now);
  std::optional<AxiTransfer> offer_on(const Stream& pins) const;
  /// True if any of a packet leaves.
  bool sample(int port, Cycle now, PortActivity& activity);
  void exchange(Cycle now, std::span<const Pace> paces);
  void time_refusals(bool is_still);

  std::unique_ptr<MappedDevice> device_;
  bool routes_by_address_;
  int tdest_shift_;
  Cycle longest_silence_;
  Cycle refused_cycles_ = 0;
  std::size_t input_bytes_ = 0;
  std::size_t output_bytes_ = 0;
  bool has_output_keep_ = false;
  bool marks_bad_ = false;
  Random noise_;
  Scoreboard scoreboard_;
  History history_;
  std::vector<Input> inputs_;
  std::vector<Output> outputs_;
  std::vector<PortActivity> activity_;
};

}  // namespace weft
