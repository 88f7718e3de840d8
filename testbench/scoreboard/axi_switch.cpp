#include "scoreboard/axi_switch.hpp"

#include <fmt/core.h>

#include "scoreboard/axi_pins.hpp"
#include "weft/base/failure.hpp"

namespace weft {

AxiSwitch::AxiSwitch(Cosimulation& cosim, const Design& design, const SwitchSetup& setup,
                     const std::string& name)
    : device_(
          cosim.load(design, cosim.design_of(setup, &design), name, setup.seed, setup.spec.clock,
                     [&](const PortMap& map) { return axi_pins(design, map, setup.spec.ports); })),
      routes_by_address_(design.routes_by_address),
      input_bytes_(device_->width_of("s_axis_tdata") / 8),
      output_bytes_(device_->width_of("m_axis_tdata") / 8),
      has_output_keep_(device_->has_pin("m_axis_tkeep")),
      marks_bad_(design.promises.bad_packets != BadPackets::never_sent),
      noise_(setup.seed / "noise"),
      scoreboard_(design.promises, setup.spec.ports),
      activity_(setup.spec.ports) {
  require_fit(design, setup);
  // This pin has a byte for each.
  const auto built_ports = static_cast<int>(device_->pin("s_axis_tvalid").bytes().size());
  for (int port = 0; port < setup.spec.ports; ++port) {
    inputs_.push_back({stream_of("s", port, built_ports)});
    outputs_.push_back({stream_of("m", port, built_ports)});
  }
}

void AxiSwitch::require_fit(const Design& design, const SwitchSetup& setup) const {
  int highest = setup.spec.ports - 1;
  for (int address = 0; routes_by_address_ && address < setup.routes.destinations(); ++address) {
    if (!setup.routes.to(address).ports.empty()) highest = address;
  }
  const int bits = device_->width_of("s_axis_tdest");
  if (takes_destination() && highest >> bits != 0) {
    throw InputError(design.where, fmt::format("s_axis_tdest has {} bits, too few for {} {}", bits,
                                               routes_by_address_ ? "address" : "port", highest));
  }
  const BadPackets bad = design.promises.bad_packets;
  const bool leaves_marked = bad == BadPackets::passed || bad == BadPackets::either;
  if ((bad != BadPackets::never_sent && !device_->has_pin("s_axis_tuser")) ||
      (leaves_marked && !device_->has_pin("m_axis_tuser"))) {
    throw InputError(design.where, "promises.bad_packets needs TUSER, whose lowest bit marks them");
  }
}

AxiSwitch::Stream AxiSwitch::stream_of(const char* side, int port, int built_ports) const {
  const auto pin = [&](const char* name) {
    return device_->pin(fmt::format("{}_axis_t{}", side, name)).element(port, built_ports);
  };
  return {pin("valid"), pin("ready"), pin("data"), pin("keep"),
          pin("last"),  pin("user"),  pin("dest")};
}

void AxiSwitch::reset(Cycle now) {
  history_.note(now, "reset, for {} cycles", kResetCycles);
  scoreboard_.reset();
  for (Input& input : inputs_) {
    input = {input.pins};
    input.pins.valid.write(false);
  }
  for (Output& output : outputs_) {
    output = {output.pins};
    output.pins.ready.write(false);
  }
  device_->reset(now, kResetCycles);
  for (int port = 0; port < std::ssize(outputs_); ++port) {
    if (!outputs_[port].pins.valid.read<bool>()) continue;
    throw Failure(history_.after(
        fmt::format("output {}: TVALID is high after {} cycles of reset: some state is not reset",
                    port, kResetCycles)));
  }
  // TVALID may rise only after an edge that has seen the reset end.
  device_->tick(kSetUpCycle);
}

void AxiSwitch::send(Expected packet, int output, int address) {
  if (takes_destination() && !routes_by_address_) packet.outputs = std::uint64_t{1} << output;
  Input& input = inputs_[packet.input];
  input.packet = std::move(packet);
  input.destination = routes_by_address_ ? address : output;
}

const std::vector<PortActivity>& AxiSwitch::step(Cycle now, std::span<const Pace> paces) {
  try {
    exchange(now, paces);
  } catch (const Failure& failure) {
    throw Failure(history_.after(failure.what()));
  }
  return activity_;
}

void AxiSwitch::exchange(Cycle now, std::span<const Pace> paces) {
  for (std::size_t port = 0; port < paces.size(); ++port) {
    drive(inputs_[port], now, paces[port].pauses);
    const Readiness readiness = paces[port].readiness;
    outputs_[port].pins.ready.write(
        readiness == Readiness::ready ||
        (readiness == Readiness::after_valid && outputs_[port].waiting));
  }
  bool is_held_back = false;
  bool has_moved = false;
  device_->tick(now, [&] {
    for (int port = 0; port < std::ssize(activity_); ++port) {
      PortActivity& activity = activity_[port];
      const bool is_paused = inputs_[port].sent > 0 && !inputs_[port].is_offering;
      activity = {.in = sample(inputs_[port], now)};
      sample(port, now, activity);
      is_held_back |=
          is_paused || paces[port].readiness == Readiness::stalled || outputs_[port].waiting;
      has_moved |= activity.in.is_taken || activity.out.is_taken;
    }
  });
  try {
    scoreboard_.pass_time(now, is_held_back, has_moved);
  } catch (const Failure& failure) {
    if (std::ranges::count(paces, Readiness::after_valid, &Pace::readiness) == 0) throw;
    throw Failure(
        failure.what() +
        std::string("; TREADY waits for TVALID here, so TVALID must not wait for TREADY"));
  }
}

/// Whatever does not count is noise, so that a design which looks at it is found out.
void AxiSwitch::scramble(Pin pin, int width) {
  for (int first = 0; first < width; first += 32)
    pin.set(first, std::min(32, width - first), noise_.draw());
}

void AxiSwitch::drive(Input& input, Cycle now, bool pauses) {
  if (input.is_offering) return;
  const Stream& pins = input.pins;
  const Bytes& bytes = input.packet.bytes;
  input.is_offering = !bytes.empty() && !pauses;
  pins.valid.write(input.is_offering);
  scramble(pins.data, 8 * input_beat_bytes());
  if (!input.is_offering) {
    scramble(pins.last, 1);
    scramble(pins.keep, input_beat_bytes());
    return;
  }
  if (input.sent == 0) scoreboard_.enter(now, input.packet);
  const std::size_t count = std::min(input_bytes_, bytes.size() - input.sent);
  const bool is_last = input.sent + count == bytes.size();
  std::copy_n(&bytes[input.sent], count, pins.data.bytes().begin());
  for (std::size_t lane = 0; lane < input_bytes_; ++lane)
    pins.keep.set(static_cast<int>(lane), 1, lane < count ? 1 : 0);
  pins.last.write(is_last);
  pins.user.write(is_last && input.packet.is_bad);
  pins.destination.write(input.destination);
}

PortActivity::Side AxiSwitch::sample(Input& input, Cycle now) {
  if (!input.is_offering) return {};
  const PortActivity::Side side{true, input.pins.ready.read<bool>(), input.sent == 0,
                                input.pins.last.read<bool>()};
  if (!side.is_taken) return side;
  const std::size_t end = std::min(input.sent + input_bytes_, input.packet.bytes.size());
  history_.note(
      now,
      side.is_last ? "in {}: packet {}, bytes {} to {}, TLAST" : "in {}: packet {}, bytes {} to {}",
      input.packet.input, input.packet.ticket, input.sent, end - 1);
  scoreboard_.count_beat(input.packet.input);
  input.sent = end;
  input.is_offering = false;
  if (side.is_last) input = {input.pins};
  return side;
}

AxiSwitch::Transfer AxiSwitch::transfer_on(const Stream& pins) const {
  Transfer transfer{.is_last = pins.last.read<bool>()};
  transfer.is_bad = transfer.is_last && marks_bad_ && pins.user.read<bool>();
  for (std::size_t lane = 0; lane < output_bytes_; ++lane) {
    if (!has_output_keep_ || pins.keep.get(static_cast<int>(lane), 1) != 0)
      transfer.bytes.push_back(pins.data.bytes()[lane]);
  }
  return transfer;
}

void AxiSwitch::sample(int port, Cycle now, PortActivity& activity) {
  Output& output = outputs_[port];
  if (!output.pins.valid.read<bool>()) {
    if (output.waiting)
      throw Failure(fmt::format("output {}: TVALID falls before TREADY has taken the beat", port));
    return;
  }
  Transfer transfer = transfer_on(output.pins);
  if (output.waiting && *output.waiting != transfer) {
    throw Failure(fmt::format(
        "output {}: {} changes while TVALID waits for TREADY, so the beat on offer is lost", port,
        output.waiting->bytes.size() != transfer.bytes.size() ? "TKEEP"
        : output.waiting->bytes != transfer.bytes             ? "TDATA"
                                                              : "TLAST or TUSER"));
  }
  activity.out = {true, output.pins.ready.read<bool>(), output.sent == 0, transfer.is_last};
  if (!activity.out.is_taken) {
    if (!output.waiting)
      history_.note(now, "out {}: offers {} B, and TREADY is low", port, transfer.bytes.size());
    output.waiting = std::move(transfer);
    return;
  }
  history_.note(now, transfer.is_last ? "out {}: bytes {} to {}, TLAST" : "out {}: bytes {} to {}",
                port, output.sent, output.sent + transfer.bytes.size() - 1);
  output.waiting.reset();
  output.sent = transfer.is_last ? 0 : output.sent + transfer.bytes.size();
  activity.delivered =
      scoreboard_.leave(now, port, transfer.bytes, transfer.is_last, transfer.is_bad);
}

}  // namespace weft
