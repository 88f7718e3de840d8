#include "weft/reference.h"

#include <fmt/format.h>

#include "input/spelling.hpp"
#include "pins/reference_device.hpp"
#include "pins/rtl_design.hpp"
#include "plan/device_setup.hpp"
#include "plan/plan.hpp"
#include "plan/rtl_limits.hpp"

namespace weft {
namespace {

struct Handle {
  RtlDesign sizes;
  std::unique_ptr<ReferenceDevice> device;
};

std::string& latest_error() {
  thread_local std::string text;
  return text;
}

/// No exception may reach C.
template <class Work>
auto guarded(Work work, decltype(work()) failed) noexcept {
  try {
    return work();
  } catch (const std::exception& error) {
    latest_error() = error.what();
    return failed;
  }
}

template <class Pointer>
Pointer required(Pointer pointer) {
  if (pointer == nullptr) throw std::invalid_argument("an argument is null");
  return pointer;
}

Handle& handle_of(void* reference) { return *static_cast<Handle*>(required(reference)); }

template <class Setup>
Handle* open(const Setup& setup) {
  RtlDesign sizes = design_for(setup, Fit::exact);
  auto device = make_reference(setup, static_cast<int>(sizes.parameters.at("Ports")));
  return new Handle{std::move(sizes), std::move(device)};
}

Handle* open(const std::string& file, const std::string& name) {
  Node document = load_yaml(file);
  std::erase_if(document.children,
                [](const Node& each) { return each.key == "verify" || each.key == "design"; });
  const Plan plan = resolve(document, Purpose::verification);
  const int device = plan.topology.device_named(name, Location::of(file));
  const Part part = first_part_of(plan.topology, device);
  const bool is_nic = device < plan.topology.hosts();
  const SwitchSpec spec = is_nic ? SwitchSpec() : switch_spec_of(plan, device);
  const std::optional<RtlLack> lack =
      is_nic ? lack_of_rtl(nic_spec_of(plan, part)) : lack_of_rtl(spec, spec.ports);
  if (lack)
    throw InputError(Location::of(file),
                     fmt::format("{} has no pins: there is no RTL for {}", name, lack->what));
  return is_nic ? open(nic_setup_of(plan, part)) : open(switch_setup_of(plan, device));
}

void require_room(const std::string& name, int width, int words) {
  if (words < divide_up(width, 32))
    throw std::invalid_argument(
        fmt::format("{} has {} bits, too many for {} words", name, width, words));
}

const PinSpec& spec_of(const PinBank& pins, const std::string& name, int port, Direction direction,
                       int words) {
  std::vector<std::string> names;
  for (const PinSpec& pin : std::span(pins.table()).subspan(1)) {
    if (pin.direction != direction) continue;
    names.push_back(pin.name);
    if (pin.name != name) continue;
    if (port < 0 || port >= std::max(pin.count, 1))
      throw std::invalid_argument(fmt::format("{} has no port {}", name, port));
    require_room(name, pin.width, words);
    return pin;
  }

  throw std::invalid_argument(fmt::format("there is no {} {}; did you mean {}?",
                                          direction == Direction::in ? "input" : "output", name,
                                          nearest(name, names)));
}

Pin cleared(std::uint32_t* bits, int words) {
  const Pin pin(std::as_writable_bytes(std::span(required(bits), words)));
  pin.clear();
  return pin;
}

}  // namespace
}  // namespace weft

using namespace weft;

void* weft_open(const char* scenario, const char* device) {
  return guarded([&] { return open(required(scenario), required(device)); }, nullptr);
}

void weft_close(void* reference) { delete static_cast<Handle*>(reference); }

const char* weft_error() { return latest_error().c_str(); }

int weft_parameter(void* reference, const char* name) {
  return guarded(
      [&] {
        const RtlDesign& sizes = handle_of(reference).sizes;
        if (!sizes.parameters.contains(required(name)))
          throw std::invalid_argument(fmt::format("{} has no parameter {}", sizes.top, name));
        return static_cast<int>(sizes.parameters.at(name));
      },
      -1);
}

int weft_setup_count(void* reference) {
  return guarded(
      [&] { return static_cast<int>(handle_of(reference).device->setup_writes().size()); }, -1);
}

int weft_setup_write(void* reference, int index, std::uint32_t* bits, int words) {
  return guarded(
      [&] {
        const std::vector<Write>& writes = handle_of(reference).device->setup_writes();
        if (index < 0 || index >= std::ssize(writes))
          throw std::invalid_argument(fmt::format("there is no write {}", index));
        require_room("write_i", Layout<Write>::kBits, words);
        cleared(bits, words).write(writes[index]);
        return 0;
      },
      -1);
}

int weft_set(void* reference, const char* pin, int port, const std::uint32_t* bits, int words) {
  return guarded(
      [&] {
        const PinBank& pins = handle_of(reference).device->pins();
        const PinSpec& spec = spec_of(pins, required(pin), port, Direction::in, words);
        for (int first = 0; first < spec.width; first += 32)
          pins.at(spec, port)
              .set(first, std::min(32, spec.width - first), required(bits)[first / 32]);
        return 0;
      },
      -1);
}

int weft_tick(void* reference) {
  return guarded(
      [&] {
        handle_of(reference).device->tick(0);
        return 0;
      },
      -1);
}

int weft_get(void* reference, const char* pin, int port, std::uint32_t* bits,
             std::uint32_t* specified, int words) {
  return guarded(
      [&] {
        const ReferenceDevice& device = *handle_of(reference).device;
        const PinSpec& spec = spec_of(device.pins(), required(pin), port, Direction::out, words);
        cleared(bits, words).copy(0, spec.width, device.pins().at(spec, port), 0);
        cleared(specified, words).copy(0, spec.width, device.specified().at(spec, port), 0);
        return 0;
      },
      -1);
}
