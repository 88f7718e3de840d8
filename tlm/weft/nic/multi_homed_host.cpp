#include "weft/nic/multi_homed_host.hpp"

#include <algorithm>

#include "weft/base/ring.hpp"

namespace weft {

/// What the host has for one NIC.
struct MultiHomedHost::Queues {
  template <class Item>
  struct Timed : Ring<std::pair<Time, Item>> {
    Time next() const { return this->empty() ? kNever : this->front().first; }
    Item take() {
      const Item item = this->front().second;
      this->pop();
      return item;
    }
  };

  template <class Item>
  void give(Timed<Item>& queue, Time at, const Item& item) {
    queue.push({at, item});
    side->wake_nic(at);
  }
  std::uint64_t own_ports(std::uint64_t of_host) const {
    std::uint64_t own = 0;
    for (std::size_t place = 0; place < ports.size() && of_host != 0; ++place)
      own |= (of_host >> ports[place] & 1U) << place;
    return own;
  }

  Host* side = nullptr;
  std::vector<int> ports;
  Timed<Post> posts;
  Timed<Post> aborts;
  Timed<Command> allowances;
  Timed<DmaHost::Slot> drained;
};

template <class Base>
class MultiHomedHost::Side : public Base {
 public:
  explicit Side(MultiHomedHost& whole) : whole_(whole) {}

  Queues& queues() { return queues_; }

  void join_connections(ContextTables& contexts) const override {
    whole_.host_.join_connections(contexts);
    whole_.wake_by(Time{});
  }
  Time next_post() const override { return queues_.posts.next(); }
  Post take_post() override { return queues_.posts.take(); }
  Time next_abort() const override { return queues_.aborts.next(); }
  Post take_abort() override { return queues_.aborts.take(); }

  void sent(const Sent& message, Time at) override { whole_.host_.sent(message, at); }
  void received(const Received& message, Time at) override { whole_.host_.received(message, at); }
  void departing(const Header& packet, PacketMetadata& metadata) override {
    whole_.host_.departing(packet, metadata);
  }
  void arrived(const Transmission& transmission) override { whole_.host_.arrived(transmission); }
  void kept(const Transmission& transmission, bool fresh) override {
    whole_.host_.kept(transmission, fresh);
  }
  bool follows_kernel() const override { return whole_.host_.follows_kernel(); }

 protected:
  MultiHomedHost& whole_;
  Queues queues_;
};

class MultiHomedHost::DmaSide final : public Side<DmaHost> {
 public:
  using Side::Side;

  void catch_up() override {}
  Body body_of(const Fetch& packet) const override { return whole_.dma_->body_of(packet); }
  Time next_allowance() const override { return queues_.allowances.next(); }
  Command take_allowance() override { return queues_.allowances.take(); }
  void acknowledged(const Header& acknowledgement) override {
    whole_.dma_->acknowledged(acknowledgement);
  }
  void store(const Transmission& transmission, bool fresh, Slot slot) override {
    whole_.dma_->store(transmission, fresh, of_host(slot));
  }
  void discard(Slot slot) override { whole_.dma_->discard(of_host(slot)); }
  Time next_drain() const override { return queues_.drained.next(); }
  Slot first_drained() const override { return queues_.drained.front().second; }
  void take_drained() override { queues_.drained.pop(); }

 private:
  Slot of_host(Slot slot) const {
    return {static_cast<std::uint8_t>(queues_.ports[slot.port]), slot.lane};
  }
};

MultiHomedHost::MultiHomedHost(Host& host, std::function<int(int)> nic_for)
    : host_(host), nic_for_(std::move(nic_for)) {
  host.nic_ = this;
}

MultiHomedHost::~MultiHomedHost() = default;

Host& MultiHomedHost::add_side(std::vector<int> ports) {
  const auto adopt = [&](auto side) -> Queues& {
    Queues& queues = side->queues();
    queues.side = sides_.emplace_back(std::move(side)).get();
    return queues;
  };
  Queues& queues = dma_ != nullptr ? adopt(std::make_unique<DmaSide>(*this))
                                   : adopt(std::make_unique<Side<Host>>(*this));
  queues_.push_back(&queues);
  queues.ports = std::move(ports);
  for (std::uint8_t place = 0; const int port : queues.ports) {
    by_port_.resize(std::max<std::size_t>(by_port_.size(), port + 1));
    by_port_[port] = {&queues, place++};
  }
  return *queues.side;
}

Time MultiHomedHost::next_of_host() const {
  const Time next = std::min({host_.next_alarm(), host_.next_post(), host_.next_abort()});
  return dma_ != nullptr ? std::min({next, dma_->next_allowance(), dma_->next_drain()}) : next;
}

Time MultiHomedHost::advance(Time until) {
  if (dma_ != nullptr) dma_->catch_up();
  while (true) {
    const Time of_host = next_of_host();
    const Time now = std::min(of_host, next_turn());
    if (now >= until) return now;
    now == of_host ? serve_host(now) : take_turn();
  }
}

void MultiHomedHost::serve_host(Time now) {
  host_.ring_alarms(now);
  for (Time at{}; (at = host_.next_post()) <= now;) {
    Post post = host_.take_post();
    Queues& queues = *queues_[nic_for_(post.destination)];
    by_connection_.resize(std::max<std::size_t>(by_connection_.size(), post.connection + 1));
    by_connection_[post.connection] = &queues;
    post.ports = queues.own_ports(post.ports);
    queues.give(queues.posts, at, post);
  }
  while (host_.next_abort() <= now) {
    const Post post = host_.take_abort();
    Queues& queues = *by_connection_[post.connection];
    queues.give(queues.aborts, now, post);
  }
  if (dma_ != nullptr) hand_over_dma(now);
}

void MultiHomedHost::hand_over_dma(Time now) {
  while (dma_->next_allowance() <= now) {
    const Command command = dma_->take_allowance();
    Queues& queues = *by_connection_[command.connection];
    queues.give(queues.allowances, now, command);
  }
  for (; dma_->next_drain() <= now; dma_->take_drained()) {
    const auto [queues, port] = by_port_[dma_->first_drained().port];
    queues->give(queues->drained, now, {port, dma_->first_drained().lane});
  }
}

}  // namespace weft
