#include "weft/nic/nic.hpp"

#include <stdexcept>

#include "weft/base/failure.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

BufferSpec checked_buffer(const NicSpec& spec) {
  spec.validate();
  if (Sprayers::get(spec.spray).learn != nullptr && spec.window == 0) {
    throw std::invalid_argument("spray " + spec.spray +
                                " learns from acknowledgements: set a window");
  }
  return spec.buffer();
}

}  // namespace

Nic::Nic(const sc_core::sc_module_name& name, const NicSpec& spec, Host& host)
    : Device(name, spec.ports, checked_buffer(spec)), host_(host) {
  setup_.spec = spec;
}

void Nic::start() {
  require_line_rate(spec().clock, beat_bytes());
  setup_.peers = peer_buffers();
  setup_.seed = own_seed();
  host_.nic_ = this;
  wake_by(next_post());
}

Post Nic::take_post() {
  const Post post = host_.take_post();
  if (setup_.routes.to(post.destination).ports.empty()) {
    throw Failure("the host posts to " + std::to_string(post.destination) + ", which has no route");
  }
  checker_.posted(post);
  return post;
}

Departure Nic::emit(int port, Ticket /*ticket*/, const Header& header, Time earliest) {
  checker_.departed(header);
  Port& out = this->port(port);
  const Time start = out.wire().start_for(earliest);
  Packet packet{header, {.created = start, .sent = start}};
  if (header.kind == Kind::data) host_.departing(header, packet.journey);
  return out.send(packet, earliest, out.link().rate_at(start));
}

void Nic::deliver(const Transmission& transmission) {
  checker_.arrived(transmission.packet.header);
  if (transmission.packet.header.kind == Kind::data) host_.arrived(transmission);
}

void Nic::report_sent(std::uint16_t connection, Time at) {
  checker_.sent(connection);
  host_.sent(connection, at);
}

void Nic::report_received(const Received& message, Time at) {
  checker_.received(message);
  host_.received(message, at);
}

void Nic::audit() {
  try {
    checker_.audit();
  } catch (const Failure& failure) {
    fail(horizon(), failure.what());
  }
  Device::audit();
}

}  // namespace weft
