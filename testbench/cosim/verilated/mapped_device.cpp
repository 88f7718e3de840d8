#include "verilated/mapped_device.hpp"

#include <fmt/format.h>

#include <charconv>

#include "weft/base/failure.hpp"

namespace weft {
namespace {

/// Decimal, or hexadecimal after 0x.
std::optional<std::uint64_t> number_in(std::string_view text) {
  const bool is_hex = text.starts_with("0x");
  if (is_hex) text.remove_prefix(2);
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), value, is_hex ? 16 : 10);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

MappedDevice::MappedDevice(std::unique_ptr<RtlModel> model, const Design& design,
                           PinTable interface)
    : model_(std::move(model)),
      pins_(std::move(interface)),
      reset_(pins_[pins_.table()[1].name]),
      start_up_{design.reset_cycles, design.start_cycles} {
  model_->assert_from(design.reset_cycles);
  const PortMap map(design, model_->table());
  map.refuse_unknown_keys(pins_.table());
  std::set<std::string> joined;
  std::vector<std::string> clocks;
  for (const PinSpec& spec : pins_.table()) {
    for (const Joint& joint : map.joints_of(spec)) {
      const auto& [ours, theirs, width, is_inverted] = joint;
      const Pin near = pins_.at(spec, ours.element);
      const Pin far =
          model_->pin(theirs.pin)
              .element(theirs.element, std::max(map.their_pin(theirs.pin, {}).count, 1));
      joined.insert(theirs.pin);
      widths_[spec.name] = width;
      if (&spec == &pins_.table().front()) {
        if (is_inverted) throw InputError(design.where, "the clock cannot be inverted");
        clocks.push_back(theirs.pin);
      } else if (spec.direction == Direction::in) {
        inputs_.push_back({far, theirs.first, near, ours.first, width, is_inverted});
      } else {
        outputs_.push_back({near, ours.first, far, theirs.first, width, is_inverted});
      }
    }
    if (spec.direction == Direction::out && !widths_.contains(spec.name) &&
        !design.ports.contains(spec.name))
      missing_outputs_.push_back(spec.name);
  }
  model_->set_clocks(clocks);
  tie(map, design);
  find_loose_pins(design, joined);
}

void MappedDevice::find_loose_pins(const Design& design, const std::set<std::string>& joined) {
  for (const PinSpec& pin : model_->table()) {
    const bool is_tied = design.ties.contains(pin.name);
    if (is_tied && joined.contains(pin.name))
      throw InputError(design.ties.at(pin.name).where,
                       pin.name + " is tied, and is also driven by the bench");
    if (is_tied || joined.contains(pin.name)) continue;
    if (pin.direction == Direction::in) loose_inputs_.push_back(pin.name);
    if (pin.direction == Direction::out) loose_outputs_.push_back(pin.name);
  }
}

void MappedDevice::tie(const PortMap& map, const Design& design) {
  for (const auto& [name, entry] : design.ties) {
    const PinSpec& pin = map.their_pin(name, entry.where);
    if (pin.direction == Direction::out) throw InputError(entry.where, name + " is an output");
    const int width = std::min(pin.width, 64);
    const std::optional<std::uint64_t> value = number_in(entry.values.front());
    if (!value || std::cmp_greater(std::bit_width(*value), width)) {
      throw InputError(entry.where, fmt::format("{} should be tied to a number of at most {} bits, "
                                                "such as 1 or 0x1f",
                                                name, width));
    }
    const int count = std::max(pin.count, 1);
    for (int index = 0; index < count; ++index)
      model_->pin(name).element(index, count).set(0, width, *value);
  }
}

void MappedDevice::require_registered(const std::vector<std::string>& outputs) {
  for (const PinSpec& spec : pins_.table()) {
    if (std::ranges::count(outputs, spec.name) == 0) continue;
    for (int port = 0; port < spec.count; ++port)
      registered_.push_back({spec.name, port, pins_.at(spec, port)});
  }
}

void MappedDevice::carry(const std::vector<Wire>& wires) {
  for (const Wire& wire : wires)
    wire.to.copy(wire.to_first, wire.width, wire.from, wire.from_first, wire.is_inverted);
}

void MappedDevice::tick(Cycle now, const std::function<void()>& sample) {
  carry(inputs_);
  model_->tick(now, [&] {
    carry(outputs_);
    sample();
  });
  carry(outputs_);
}

int MappedDevice::reset(Cycle now, const std::function<void()>& before_release) {
  reset_.write(false);
  for (int cycle = 0; cycle < start_up_.reset_cycles; ++cycle)
    tick(now == kSetUpCycle ? now : now + cycle);
  before_release();
  reset_.write(true);
  for (int cycle = 0; cycle < start_up_.idle_cycles; ++cycle) tick(kSetUpCycle);
  return start_up_.reset_cycles;
}

void MappedDevice::tick(Cycle now) {
  tick(now, [&] {
    if (now == kSetUpCycle || !reset_.read<bool>()) return;
    for (const Registered& output : registered_) {
      if ((output.pin.get(0, 1) != 0) == output.was_valid) continue;
      throw Failure(
          fmt::format("{} of port {} follows an input within the cycle; on a flit link "
                      "it must come from registers",
                      output.name, output.port));
    }
  });
  for (Registered& output : registered_) output.was_valid = output.pin.get(0, 1) != 0;
}

}  // namespace weft
