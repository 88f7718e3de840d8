#include "pins/input_rules.hpp"

#include <fmt/format.h>

#include <bit>
#include <stdexcept>

namespace weft {
namespace {

void require_in(const char* what, std::int64_t value, std::int64_t least, std::int64_t most) {
  if (value < least || value > most)
    throw std::invalid_argument(
        fmt::format("{} is {}, and should be {} to {}", what, value, least, most));
}

void require_ports(const char* what, std::uint64_t mask, int ports) {
  if (mask != 0) require_in(what, std::bit_width(mask) - 1, 0, ports - 1);
}

void require_legal(const std::vector<PortInputs>& ports, Lanes lanes, int largest_packet) {
  for (const PortInputs& port : ports) {
    if (port.credit.valid)
      require_in("the lane on credit_i", port.credit.lane, 0, lanes.count() - 1);
    if (!port.rx.valid()) continue;
    require_in("the lane on rx_data_i", port.rx.header->lane, 0, lanes.count() - 1);
    require_in("the length on rx_data_i", port.rx.header->length, kHeaderBytes, largest_packet);
  }
}

}  // namespace

void require_legal(const CoreInputs& inputs, const SwitchSetup& setup) {
  const SwitchSpec& spec = setup.spec;
  require_legal(inputs.ports, spec.lanes, spec.largest_packet);
  const RouteChange* change = inputs.route_change;
  if (change == nullptr) return;
  if (change->path)
    require_in("the port of a path on write_i", change->path->input, 0, spec.ports - 1);
  require_ports("a port of a route on write_i", change->route.mask(), spec.ports);
}

void require_legal(const CoreInputs& inputs, const NicSetup& setup) {
  const NicSpec& spec = setup.spec;
  require_legal(inputs.ports, spec.lanes(), spec.largest_packet());
  if (inputs.command.valid &&
      (inputs.command.op == CommandOp::send || inputs.command.op == CommandOp::reroute))
    require_ports("a port on command_i", inputs.command.ports, spec.ports);
  const Post& post = inputs.post;
  if (!post.valid) return;
  require_in("the connection on post_i", post.connection, 0, spec.connections - 1);
  require_in("the lane on post_i", post.lane, 0, spec.data_lanes - 1);
  require_ports("a port on post_i", post.ports, spec.ports);
  if (post.bytes == 0) throw std::invalid_argument("the message on post_i has no bytes");
  if (post.ports == 0 && setup.routes.to(post.destination).ports.empty())
    throw std::invalid_argument(
        fmt::format("the destination on post_i is {}, which has no route", post.destination));
}

}  // namespace weft
