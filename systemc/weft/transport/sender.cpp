#include "weft/transport/sender.hpp"

#include <algorithm>
#include <utility>

namespace weft {

Sender::Sender(const NicSetup& setup)
    : spec_(setup.spec),
      routes_(setup.routes),
      sprayer_(Sprayers::get(spec_.spray)),
      random_(setup.spray_seed()),
      queue_(spec_.ports, spec_.data_lanes) {}

void Sender::open(const Post& post) {
  const Route& route = routes_.to(post.destination);
  // Without spraying a connection keeps to one port, and so stays in order.
  const std::uint64_t ports = sprayer_.keeps_order() && route.ports.size() > 1
                                  ? std::uint64_t{1}
                                        << route.ports[post.connection % route.ports.size()]
                                  : route.mask();
  if (post.connection >= connections_.size()) connections_.resize(post.connection + 1);
  connections_[post.connection] = {.post = post, .ports = ports, .remaining = post.bytes};
  requeue(post.connection);
}

std::uint16_t Sender::spray(Connection& connection) {
  const std::uint16_t own = connection.post.entropy;
  const auto fresh = static_cast<std::uint16_t>(own + scale(random_.draw(), spec_.entropies));
  return sprayer_.choose(connection.paths, {.own = own, .fresh = fresh});
}

Sender::Emission Sender::emit(std::uint16_t connection, std::uint32_t timer) {
  Connection& state = connections_[connection];
  const Post& post = state.post;
  const auto payload =
      static_cast<std::uint16_t>(std::min<std::uint64_t>(state.remaining, spec_.payload));
  Header header{.destination = post.destination,
                .source = static_cast<std::uint16_t>(spec_.address),
                .length = wire_length(payload, spec_.overhead),
                .payload = payload,
                .lane = post.lane,
                .kind = Kind::data,
                .opens = state.remaining == post.bytes,
                .closes = state.remaining == payload,
                .entropy = spray(state),
                .connection = post.peer_connection,
                .reply_connection = connection,
                .message = post.message,
                .serial = wrap<kSequenceBits>(post.first_serial + state.sent),
                .stamp = wrap<kStampBits>(timer)};
  state.remaining -= payload;
  ++state.sent;

  const bool windowed = spec_.window != 0;
  if (windowed) {
    state.parked = !header.closes && state.sent - state.acknowledged >= spec_.window;
    // The packet that fills the window must ask, or nothing would open it again.
    header.ack_request = state.parked || state.unrequested + 1 >= spec_.ack_every;
    state.unrequested = header.ack_request ? 0 : state.unrequested + 1;
  }
  if (header.closes) return {header, windowed ? Next::waiting : Next::done};
  return {header, state.parked ? Next::waiting : Next::ready};
}

Sender::Next Sender::acknowledge(const Header& ack, std::uint32_t timer) {
  if (ack.connection >= connections_.size()) return Next::waiting;
  Connection& state = connections_[ack.connection];
  if (ack.message != state.post.message) return Next::waiting;
  if (sprayer_.learn != nullptr) {
    sprayer_.learn(state.paths, ack, wrap<kStampBits>(timer - ack.stamp));
  }

  // An overtaken acknowledgement still tells of its path, but its total is old.
  const std::uint32_t news = wrap<kSequenceBits>(ack.serial - state.acknowledged);
  if (news == 0 || news > state.sent - state.acknowledged) return Next::waiting;
  state.acknowledged += news;
  if (std::exchange(state.parked, false)) return Next::ready;
  return state.remaining == 0 && state.acknowledged == state.sent ? Next::done : Next::waiting;
}

}  // namespace weft
