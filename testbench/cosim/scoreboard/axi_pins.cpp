#include "scoreboard/axi_pins.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>

namespace weft {
namespace {

constexpr int kMostDataBits = 8192;

/// `side` is s or m.
PinSpec signal(char side, const std::string& name, int width, int ports) {
  const bool is_input = (side == 's') != (name == "tready");
  PinSpec pin{fmt::format("{}_axis_{}", side, name), is_input ? Direction::in : Direction::out,
              width, ports};
  for (const char* form : {"{0}{{:02}}_axis_{1}", "{0}{{}}_axis_{1}", "{0}_{1}", "{0}{{}}_{1}"})
    pin.usual.push_back(fmt::format(fmt::runtime(form), side, name));
  pin.usual.push_back(boost::to_upper_copy(pin.name));
  pin.usual.push_back(boost::to_upper_copy(pin.usual.front()));
  return pin;
}

void add_side(char side, const Design& design, const PortMap& map, int ports, PinTable& pins) {
  const int bits = map.bits_of(signal(side, "tdata", 8, ports));
  if (bits % (8 * ports) != 0 || bits / ports > kMostDataBits) {
    throw InputError(design.where,
                     fmt::format("{} has {} bits for {}_axis_tdata, which should be 1 to {} whole "
                                 "bytes for each of its {} ports",
                                 design.top, bits, side, kMostDataBits / 8, ports));
  }
  const int bytes = std::max(bits / ports / 8, 1);
  pins.insert(pins.end(),
              {signal(side, "tvalid", 1, ports), signal(side, "tready", 1, ports),
               signal(side, "tdata", 8 * bytes, ports), signal(side, "tlast", 1, ports)});
  pins.emplace_back(signal(side, "tkeep", bytes, ports)).is_optional = true;
  for (const auto& [name, width] : {std::pair{"tuser", 1}, {"tdest", 32}}) {
    PinSpec& pin = pins.emplace_back(signal(side, name, width, ports));
    pin.is_optional = pin.is_number = true;
  }
}

}  // namespace

PinTable axi_pins(const Design& design, const PortMap& map, int least_ports) {
  const int ports = map.bits_of(signal('s', "tvalid", 1, 1));
  if (ports != 0 && ports < least_ports) {
    throw InputError(design.where, fmt::format("{} has {} ports, and the topology gives it {}",
                                               design.top, ports, least_ports));
  }
  PinTable pins = clock_and_reset("aclk", "aresetn");
  for (const char side : {'s', 'm'})
    add_side(side, design, map, std::max(ports, least_ports), pins);
  return pins;
}

}  // namespace weft
