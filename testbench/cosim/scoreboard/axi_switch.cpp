#include "scoreboard/axi_switch.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "scoreboard/axi_pins.hpp"
#include "weft/base/failure.hpp"

namespace weft {

AxiSwitch::AxiSwitch(Cosimulation& cosim, const Design& design, const SwitchSetup& setup,
                     const std::string& name)
    : device_(
          cosim.load(design, cosim.design_of(setup, &design), name, setup.seed, setup.spec.clock,
                     [&](const PortMap& map) { return axi_pins(design, map, setup.spec.ports); })),
      routes_by_address_(design.routes_by_address),
      tdest_shift_(design.tdest_shift),
      longest_silence_(design.promises.longest_silence),
      input_bytes_(device_->width_of("s_axis_tdata") / 8),
      output_bytes_(device_->width_of("m_axis_tdata") / 8),
      has_output_keep_(device_->has_pin("m_axis_tkeep")),
      marks_bad_(design.promises.bad_packets != BadPackets::never_sent),
      noise_(setup.seed / "noise"),
      scoreboard_(design.promises, setup.spec.ports),
      activity_(setup.spec.ports) {
  require_fit(cosim, design, setup);
  // This pin has a byte for each.
  const auto built_ports = static_cast<int>(device_->pin("s_axis_tvalid").bytes().size());
  cosim.warn_of_spare_ports(design, built_ports, setup.spec.ports);
  for (int port = 0; port < setup.spec.ports; ++port) {
    inputs_.push_back({stream_of("s", port, built_ports)});
    outputs_.push_back({stream_of("m", port, built_ports), AxiRules(port)});
  }
}

void AxiSwitch::require_fit(Cosimulation& cosim, const Design& design,
                            const SwitchSetup& setup) const {
  int highest = setup.spec.ports - 1;
  for (int address = 0; routes_by_address_ && address < setup.routes.destinations(); ++address) {
    if (!setup.routes.to(address).ports.empty()) highest = address;
  }
  const int bits = device_->width_of("s_axis_tdest");
  const int needed =
      std::max<int>(std::bit_width(static_cast<unsigned>(highest)), 1) + tdest_shift_;
  if (takes_destination() && bits < needed) {
    throw InputError(design.where,
                     fmt::format("s_axis_tdest has {} bits, and {} {} needs {}", bits,
                                 routes_by_address_ ? "address" : "port", highest, needed));
  }
  if (bits > needed && tdest_shift_ == 0 && !routes_by_address_) {
    cosim.warn(
        design,
        fmt::format(
            "s_axis_tdest has {} bits, and the port goes in the lowest {}; see `tdest_shift`", bits,
            needed));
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

int AxiSwitch::length_step() const {
  return static_cast<int>(std::lcm(device_->has_pin("s_axis_tkeep") ? 1 : input_bytes_,
                                   has_output_keep_ ? 1 : output_bytes_));
}

int AxiSwitch::reset(Cycle now) {
  history_.note(now, "reset, for {} cycles", device_->start_up().reset_cycles);
  scoreboard_.reset();
  for (Input& input : inputs_) {
    input = {input.pins};
    input.pins.valid.write(false);
  }
  for (int port = 0; Output & output : outputs_) {
    output = {output.pins, AxiRules(port++)};
    output.pins.ready.write(false);
  }
  return device_->reset(now, [&] {
    for (int port = 0; port < std::ssize(outputs_); ++port) {
      if (!outputs_[port].pins.valid.read<bool>()) continue;
      throw Failure(history_.after(
          fmt::format("output {}: TVALID is high after {} cycles of reset: some state is not reset",
                      port, device_->start_up().reset_cycles)));
    }
  });
}

void AxiSwitch::send(Expected packet, int output, int address) {
  if (takes_destination() && !routes_by_address_) packet.outputs = std::uint64_t{1} << output;
  Input& input = inputs_[packet.input];
  input.packet = std::move(packet);
  input.destination = (routes_by_address_ ? address : output) << tdest_shift_;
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
        (readiness == Readiness::after_valid && outputs_[port].rules.was_refused()));
  }
  bool is_held_back = false;
  bool has_moved = false;
  device_->tick(now, [&] {
    for (int port = 0; port < std::ssize(activity_); ++port) {
      PortActivity& activity = activity_[port];
      const bool is_paused = inputs_[port].sent > 0 && !inputs_[port].is_offering;
      activity = {.in = sample(inputs_[port], now)};
      has_moved |= sample(port, now, activity) || activity.in.is_taken;
      is_held_back |= is_paused || paces[port].readiness == Readiness::stalled ||
                      outputs_[port].rules.was_refused();
    }
  });
  time_refusals(!is_held_back && !has_moved);
  try {
    scoreboard_.pass_time(now, is_held_back, has_moved);
  } catch (const Failure& failure) {
    if (std::ranges::count(paces, Readiness::after_valid, &Pace::readiness) == 0) throw;
    throw Failure(
        failure.what() +
        std::string("; TREADY waits for TVALID here, so TVALID must not wait for TREADY"));
  }
}

/// A packet that may be dropped is not owed, so the scoreboard would wait for ever with it.
void AxiSwitch::time_refusals(bool is_still) {
  const auto refused = std::ranges::find_if(inputs_, &Input::is_offering);
  refused_cycles_ = is_still && refused != inputs_.end() && !is_owed() ? refused_cycles_ + 1 : 0;
  if (refused_cycles_ <= longest_silence_) return;
  throw Failure(fmt::format("input {}: TREADY stays low for {} cycles, in a bad packet",
                            refused - inputs_.begin(), longest_silence_));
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
      input.packet.input, input.packet.handle, input.sent, end - 1);
  scoreboard_.count_beat(input.packet.input);
  input.sent = end;
  input.is_offering = false;
  if (side.is_last) input = {input.pins};
  return side;
}

std::optional<AxiTransfer> AxiSwitch::offer_on(const Stream& pins) const {
  if (!pins.valid.read<bool>()) return std::nullopt;
  AxiTransfer transfer{.is_last = pins.last.read<bool>()};
  transfer.is_bad = transfer.is_last && marks_bad_ && pins.user.read<bool>();
  for (std::size_t lane = 0; lane < output_bytes_; ++lane) {
    if (!has_output_keep_ || pins.keep.get(static_cast<int>(lane), 1) != 0)
      transfer.bytes.push_back(pins.data.bytes()[lane]);
  }
  return transfer;
}

bool AxiSwitch::sample(int port, Cycle now, PortActivity& activity) {
  Output& output = outputs_[port];
  const std::optional<AxiTransfer> offer = offer_on(output.pins);
  const bool is_new = !output.rules.was_refused();
  output.rules.watch(offer, output.pins.ready.read<bool>());
  if (!offer) return false;
  const AxiTransfer& transfer = *offer;
  activity.out = {true, output.pins.ready.read<bool>(), output.sent == 0, transfer.is_last};
  if (!activity.out.is_taken) {
    if (is_new)
      history_.note(now, "out {}: offers {} B, and TREADY is low", port, transfer.bytes.size());
    return false;
  }
  history_.note(now, transfer.is_last ? "out {}: bytes {} to {}, TLAST" : "out {}: bytes {} to {}",
                port, output.sent, output.sent + transfer.bytes.size() - 1);
  output.sent = transfer.is_last ? 0 : output.sent + transfer.bytes.size();
  activity.delivered =
      scoreboard_.leave(now, port, transfer.bytes, transfer.is_last, transfer.is_bad);
  return !transfer.bytes.empty() || transfer.is_last;
}

}  // namespace weft
