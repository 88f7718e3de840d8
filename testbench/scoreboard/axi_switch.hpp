#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cosim/cosimulation.hpp"
#include "cosim/history.hpp"
#include "scoreboard/scoreboard.hpp"

namespace weft {

/// What crossed one port, in both directions, at one edge.
struct PortActivity {
  struct Side {
    bool is_offered = false;
    bool is_taken = false;
    bool is_first = false;
    bool is_last = false;
  };

  Side in;
  Side out;
  std::optional<Ticket> delivered;
};

/// Drives a user's AXI4-Stream switch, and holds it to the protocol and to the scoreboard. The
/// further lines of a `Failure` are the cycles before it.
class AxiSwitch {
 public:
  static constexpr int kResetCycles = 16;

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
  int length_step() const { return device_->has_pin("s_axis_tkeep") ? 1 : input_beat_bytes(); }
  /// Otherwise it finds a packet's destination in its header.
  bool takes_destination() const { return device_->has_pin("s_axis_tdest"); }

  /// Takes the kResetCycles from `now` on, or none if that is kSetUpCycle.
  void reset(Cycle now);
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
  struct Transfer {
    Bytes bytes;  // those that are kept
    bool is_last = false;
    bool is_bad = false;

    bool operator==(const Transfer&) const = default;
  };
  struct Output {
    Stream pins;
    std::optional<Transfer> waiting;  // on offer, and refused in the last cycle
    std::size_t sent = 0;
  };

  Stream stream_of(const char* side, int port, int built_ports) const;
  void require_fit(const Design& design, const SwitchSetup& setup) const;
  void drive(Input& input, Cycle now, bool pauses);
  void scramble(Pin pin, int width);
  PortActivity::Side sample(Input& input, Cycle now);
  Transfer transfer_on(const Stream& pins) const;
  void sample(int port, Cycle now, PortActivity& activity);
  void exchange(Cycle now, std::span<const Pace> paces);

  std::unique_ptr<MappedDevice> device_;
  bool routes_by_address_;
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
