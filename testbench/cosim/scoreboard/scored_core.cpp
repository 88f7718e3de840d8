#include "scoreboard/scored_core.hpp"

#include <fmt/format.h>

#include "pins/pin_table.hpp"
#include "weft/base/failure.hpp"

namespace weft {
namespace {

constexpr PacketHandle kCameMarked = 1;

/// A switch may mark any packet.
void ignore_mark(Bytes& packet) {
  auto header = Pin(packet).read<Header>();
  header.marked = false;
  Pin(packet).overlay(header);
}

}  // namespace

void ScoredCore::reset(const SwitchSetup& setup) {
  setup_ = &setup;
  history_.note(kSetUpCycle, "reset");
  scoreboard_.reset();
  rules_.clear();
  for (int port = 0; port < setup.spec.ports; ++port)
    rules_.emplace_back(port, setup.spec.buffer(), setup.peers[port]);
  core_->reset(setup);
}

void ScoredCore::tick(Cycle now, const CoreInputs& inputs) {
  note_pins(history_, now, inputs, outputs());
  try {
    watch(now, inputs);
    core_->tick(now, inputs);
  } catch (const Failure& failure) {
    throw Failure(history_.after(failure.what()));
  }
}

void ScoredCore::audit() const try {
  for (int port = 0; port < std::ssize(rules_); ++port) rules_[port].audit(counters(port));
} catch (const Failure& failure) {
  throw Failure(history_.after(failure.what()));
}

void ScoredCore::watch(Cycle now, const CoreInputs& inputs) {
  const SwitchSpec& spec = setup_->spec;
  has_new_routes_ |= inputs.route_change != nullptr;
  bool is_held_back = false;
  bool has_moved = false;
  for (int port = 0; port < spec.ports; ++port) {
    const PortInputs& in = inputs.ports[port];
    const PortOutputs& out = outputs().ports[port];
    if (in.rx.valid() && in.rx.index == 0) enter(now, port, *in.rx.header, in.body());
    if (in.rx.valid()) scoreboard_.count_beat(port);
    if (in.rx.valid() && in.rx.tail != Tail::good) scoreboard_.mark_bad(port);
    const bool leaves = out.tx.valid() && in.tx_ready;
    if (leaves) leave(now, port, out.tx);
    rules_[port].watch(in, out, in.tx_speed >= pin_rate(spec).mbps());
    is_held_back |= rules_[port].is_held_back();
    has_moved |= leaves || in.rx.valid();
  }
  scoreboard_.pass_time(now, is_held_back, has_moved);
}

void ScoredCore::enter(Cycle now, int port, const Header& header, const Body& body) {
  Expected packet{
      "packet " + std::to_string(header.serial), port,
      // After a fault it is the route checker that knows the routes.
      has_new_routes_ ? ~std::uint64_t{0} : setup_->routes.to(header.destination).mask(),
      header.lane, expand_packet(header, body, setup_->spec.beat_bytes())};
  ignore_mark(packet.bytes);
  packet.handle = header.marked ? kCameMarked : 0;
  scoreboard_.enter(now, std::move(packet));
}

void ScoredCore::leave(Cycle now, int port, const Beat& beat) {
  const std::span<const std::byte> data = rtl_.offered_data(port);
  Bytes bytes(data.begin(), data.end());
  if (beat.index == 0) ignore_mark(bytes);
  const int left = beat.header->length - beat.index * setup_->spec.beat_bytes();
  if (left > 0 && left < std::ssize(bytes)) bytes.resize(left);
  const std::optional<PacketHandle> handle =
      scoreboard_.leave(now, port, bytes, beat.last, beat.last && beat.tail != Tail::good);
  if (handle == kCameMarked && !beat.header->marked)
    throw Failure(
        fmt::format("output {}: packet {} has lost its ECN mark", port, beat.header->serial));
}

}  // namespace weft
