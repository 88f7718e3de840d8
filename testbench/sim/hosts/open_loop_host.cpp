#include <algorithm>
#include <queue>

#include "hosts/traffic_hosts.hpp"

namespace weft {
namespace {

/// Makes a packet in each slot with a set probability, and posts it as a message of its own.
/// Its backlog is only a position in its random stream, so saturation costs no memory.
class OpenLoopHost final : public TrafficHost {
 public:
  OpenLoopHost(const Plan& plan, const OpenLoop& loop, int host, Measurements& measurements)
      : plan_(plan),
        loop_(loop),
        measurements_(measurements),
        counts_(measurements.open_hosts[host]),
        host_(host),
        lanes_(plan.class_lanes),
        wire_bytes_(measurements.wire_bytes(host, loop.packet_bytes)),
        rate_(plan.host_rate(host)),
        arrivals_(plan.seed / "arrivals" / host),
        choices_(plan.seed / "choices" / host),
        entropy_(static_cast<std::uint16_t>((plan.seed / "entropy" / host).word())),
        connections_(plan.nic_spec().connections),
        has_one_port_(plan.topology.device(host).ports.size() == 1) {
    is_on_ = loop.burst != 0 && arrivals_.chance(loop.load / loop.burst_load);
    if (std::ranges::binary_search(loop.senders, host)) make_next();
  }

  Time next_post() const override {
    return next_post_ < measurements_.sources_stop() ? next_post_ : kNever;
  }

  Post take_post() override {
    const std::uint16_t connection = take_connection();
    created_[connection] = next_;
    ++counts_.posted;
    offer_next();
    return {.valid = true,
            .destination = plan_.topology.address(loop_.destination(host_, choices_)),
            .connection = connection,
            .lane = plan_.lane_of(lanes_ > 1 ? choices_.below(lanes_) : 0, false),
            .entropy = entropy_,
            .serial_offset = wrap<kSequenceBits>(serial_++),
            .bytes = static_cast<std::uint64_t>(loop_.packet_bytes)};
  }

  void departing(const Header& packet, PacketMetadata& metadata) override {
    ++measurements_.injected;
    ++counts_.departed;
    metadata.created = created_[packet.reply_connection];
    free_.push({metadata.sent + Time{1}, packet.reply_connection});
    update_next_post();
  }

  void arrived(const Transmission& transmission) override {
    ++counts_.arrived;
    measurements_.deliver(transmission);
    measurements_.accept(transmission);
  }

  // What the fabric never took was offered all the same.
  void finish() override {
    while (next_ < measurements_.span.to) offer_next();
  }

 private:
  struct Free {
    Time since;
    std::uint16_t connection;

    auto operator<=>(const Free&) const = default;
  };

  /// Using few keeps the NIC's state in the cache. But a connection's number chooses among several
  /// ports, so there all take turns.
  std::uint16_t take_connection() {
    const bool may_reuse = has_one_port_ && !free_.empty() && free_.top().since <= next_;
    if (has_unused() && !may_reuse) {
      created_.emplace_back();
      return static_cast<std::uint16_t>(created_.size() - 1);
    }
    const std::uint16_t connection = free_.top().connection;
    free_.pop();
    return connection;
  }
  bool has_unused() const { return std::ssize(created_) < connections_; }

  /// With bursts it is a Markov chain of two states, which is on for load / burst_load of the time.
  bool makes_packet() {
    if (loop_.burst == 0) return arrivals_.chance(loop_.load);
    const double ends = 1 / loop_.burst;
    is_on_ ^= arrivals_.chance(is_on_ ? ends : ends * loop_.load / (loop_.burst_load - loop_.load));
    return is_on_ && arrivals_.chance(loop_.burst_load);
  }

  void offer_next() {
    measurements_.offer(next_, host_, loop_.packet_bytes);
    make_next();
  }

  void make_next() {
    const Time end = measurements_.sources_stop();
    do {
      next_ = rate_.time_of(wire_bytes_ * slot_++);
    } while (next_ < end && !makes_packet());
    if (next_ >= end) next_ = kNever;
    counts_.oldest = next_;
    update_next_post();
  }

  void update_next_post() {
    next_post_ = has_unused() ? next_ : free_.empty() ? kNever : std::max(next_, free_.top().since);
  }

  const Plan& plan_;
  const OpenLoop& loop_;
  Measurements& measurements_;
  Measurements::OpenHost& counts_;
  int host_;
  int lanes_;
  int wire_bytes_;
  Rate rate_;
  Rng arrivals_;
  Rng choices_;
  std::uint16_t entropy_;
  int connections_;
  bool has_one_port_;
  bool is_on_ = false;
  std::int64_t slot_ = 0;
  std::uint32_t serial_ = 0;
  Time next_ = kNever;  // when the oldest packet not yet posted was made
  Time next_post_ = kNever;
  std::vector<Time> created_;  // by connection
  // A slow port tells of its departures further ahead than a fast one.
  std::priority_queue<Free, std::vector<Free>, std::greater<>> free_;
};

}  // namespace

TrafficHosts make_open_loop_hosts(const Plan& plan, const std::vector<int>& hosts,
                                  Measurements& measurements) {
  TrafficHosts made(plan.topology.hosts());
  for (const int host : hosts)
    made[host] = std::make_unique<OpenLoopHost>(plan, *plan.traffic.open_loop, host, measurements);
  return made;
}

}  // namespace weft
