#include "weft/nic/nic.hpp"

#include <stdexcept>

#include "weft/base/failure.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/link/link_setup.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

BufferSpec checked_buffer(const NicSpec& spec) {
  spec.validate();
  const auto require = [](bool holds, const std::string& rule) {
    if (!holds) throw std::invalid_argument(rule);
  };
  const Sprayer& sprayer = Sprayers::get(spec.spray);
  require(sprayer.learn == nullptr || spec.acknowledged(),
          "spray " + spec.spray + " learns from acknowledgements: set a window");
  require(!sprayer.is_resequenced || spec.ports == 1,
          "spray " + spec.spray + " needs a NIC of one port");
  require(CongestionControls::get(spec.congestion).window == 0 || spec.window != 0,
          "congestion " + spec.congestion + " needs a window");
  return spec.buffer();
}

}  // namespace

Nic::Nic(const sc_core::sc_module_name& name, const NicSpec& spec, Host& host)
    : Device(name, spec.ports, checked_buffer(spec)), setup_{.spec = spec}, host_(host) {
  if (spec.dma != (dma_ != nullptr))
    throw std::invalid_argument(
        label() + ": with a HostInterface, a NIC needs its nic_spec(); with another host, no dma");
  if (Sprayers::get(spec.spray).is_resequenced) {
    resequencer_ = std::make_unique<Resequencer>(spec.reorder_timeout);
  }
}

void Nic::start() {
  require_line_rate(spec().clock, beat_bytes());
  setup_.peers = peer_buffers();
  setup_.seed = own_seed();
  take_links(setup_, links());
  host_.join_connections(setup_.contexts);
  firmware_ = std::make_unique<Firmware>(setup_);
  host_.nic_ = this;
  host_has_alarms_ = host_.has_alarms();
  wake_by(std::min(next_post(), next_alarm()));
}

void Nic::reroute(const std::vector<RouteChange>& changes) {
  rerouter_ = std::make_unique<Rerouter>(changes, Sprayers::get(spec().spray));
}

Post Nic::take_post() {
  const Time at = host_.next_post();
  Post post = host_.take_post();
  if (rerouter_) rerouter_->posting(post, at);
  if (setup_.routes.to(post.destination).ports.empty()) {
    throw Failure("the host posts to " + std::to_string(post.destination) + ", which has no route");
  }
  if (port_count() < kMaxNicPorts && post.ports >> port_count() != 0) {
    throw Failure("the host posts a message for a port that the NIC does not have");
  }
  checker_.posted(post);
  return post;
}

Command Nic::take_command() {
  const Time at = next_command();
  if (firmware_->next_command() == at) {
    Command command = firmware_->take_command();
    if (const std::uint64_t ports = rerouter_ ? rerouter_->ports_to(command.peer, at) : 0)
      command.ports = ports;
    return command;
  }
  if (dma_ != nullptr && dma_->next_allowance() == at) return dma_->take_allowance();
  if (rerouter_ && rerouter_->next_command() == at) return rerouter_->take_command();
  const Post post = host_.take_abort();
  return {.valid = true,
          .op = CommandOp::abort,
          .message = post.message,
          .connection = post.connection};
}

Time Nic::next_flip(Time time) const {
  Time next = kNever;
  for (int index = 0; index < port_count() && port_count() > 1; ++index) {
    next = std::min(next, port(index).link().next_flip(time));
  }
  return next;
}

void Nic::prefetch_services() const {
  prefetch(host_);
  prefetch(*firmware_);
  checker_.prefetch();
}

[[gnu::flatten]] void Nic::on_packet(PooledPacket packet) {
  const Transmission& arrival = packet->arrival;
  inbound_ += arrival.packet.is_live_data() ? 1 : 0;
  if (!resequencer_) return accept(std::move(packet));
  resequencer_->add(arrival);
  wake_by(arrival.head);
}

Time Nic::run_resequencer(Time until) {
  return resequencer_->run(until,
                           [&](const Transmission& in_order) { accept(make_packet(in_order, 0)); });
}

Departure Nic::emit(int port, PacketHandle /*handle*/, const Header& header, const Frame& /*frame*/,
                    Time earliest, const Body& body) {
  checker_.departed(header);
  Port& out = this->port(port);
  const Time start = out.wire().start_for(earliest);
  PooledPacket outgoing =
      make_packet({.packet = {header, {.created = start, .sent = start}, false, body},
                   .rate = out.link().rate_at(start)});
  Packet& packet = outgoing->arrival.packet;
  if (StallMeter* meter = out.stalls(); meter != nullptr && header.kind == Kind::data) {
    packet.metadata.held = meter->latest(header.lane);
    if (meter->is_long()) meter->forget_before(start);
  }
  if (header.kind == Kind::data) host_.departing(header, packet.metadata);
  if (header.kind == Kind::data && rerouter_) rerouter_->departed(header, start);
  if (header.cause != Cause::none)
    out.count({Incident::Kind::resend, reason_of(header.cause), true});
  return out.send(std::move(outgoing), earliest);
}

void Nic::deliver(int port, const Transmission& transmission, Time at) {
  if (transmission.packet.bad) {
    return this->port(port).count({Incident::Kind::discard, Reason::bit_error,
                                   transmission.packet.header.kind == Kind::data});
  }
  checker_.arrived(transmission.packet.header);
  if (dma_ != nullptr && transmission.packet.header.kind == Kind::ack)
    dma_->acknowledged(transmission.packet.header);
  if (transmission.packet.header.kind != Kind::data) return;
  --inbound_;
  host_.arrived(transmission);
  if (observer_) observer_(transmission, at);
  if (!is_reliable_) keep(port, transmission);
}

void Nic::report_taken(int port, const Transmission& transmission, bool is_kept) {
  if (is_kept) return keep(port, transmission);
  if (dma_ != nullptr)
    dma_->discard({static_cast<std::uint8_t>(port), transmission.packet.header.lane});
}

void Nic::keep(int port, const Transmission& transmission) {
  const Header& header = transmission.packet.header;
  const bool fresh = checker_.kept(header);
  if (dma_ == nullptr) return host_.kept(transmission, fresh);
  dma_->store(transmission, fresh, {static_cast<std::uint8_t>(port), header.lane});
}

void Nic::report_event(const Event& event, Time at) {
  if (event.kind != EventKind::late && event.kind != EventKind::stray)
    return firmware_->take(event, at);
  port(0).count(
      {Incident::Kind::discard, event.kind == EventKind::late ? Reason::late : Reason::stray});
}

void Nic::report_sent(const Sent& message, Time at) {
  checker_.sent(message);
  firmware_->close(message.connection, at);
  if (rerouter_) rerouter_->sent(message.connection);
  host_.sent(message, at);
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
