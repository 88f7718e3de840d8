#include <algorithm>

#include "fabric/traffic_hosts.hpp"

namespace weft {
namespace {

/// Just short of the wrap, so that every flow of some length crosses it.
constexpr std::uint32_t kFirstSerial = (1U << kSequenceBits) - 16;

/// Each flow has a connection of its own at both ends, opened before the run.
class FlowHost final : public TrafficHost {
 public:
  explicit FlowHost(Measurements& measurements) : measurements_(measurements) {}

  std::uint16_t accept(std::size_t flow) {
    incoming_.push_back(flow);
    return static_cast<std::uint16_t>(incoming_.size() - 1);
  }
  std::uint16_t connections() const { return static_cast<std::uint16_t>(posts_.size()); }
  void schedule(Time start, const Post& post) { posts_.push_back({start, post}); }
  void sort() {
    std::ranges::sort(posts_, {}, [](const Scheduled& each) {
      return std::pair(each.start, each.post.connection);
    });
  }

  Time next_post() const override { return next_ < posts_.size() ? posts_[next_].start : kNever; }
  Post take_post() override { return posts_[next_++].post; }

  void departing(const Header& packet, Journey& journey) override {
    ++measurements_.injected;
    measurements_.offer(journey.sent, packet.source, packet.length);
  }

  void arrived(const Transmission& transmission) override {
    const Header& packet = transmission.packet.header;
    measurements_.deliver(transmission);
    Measurements::FlowProgress& flow = measurements_.flows[incoming_.at(packet.connection)];
    flow.delivered_bytes += packet.payload;
    flow.parts_in_span += measurements_.parts_within(transmission, packet.payload);
    flow.last_arrival = std::max(flow.last_arrival, transmission.tail);
  }

 private:
  struct Scheduled {
    Time start;
    Post post;
  };

  Measurements& measurements_;
  std::vector<Scheduled> posts_;
  std::size_t next_ = 0;
  std::vector<std::size_t> incoming_;  // flows, by connection
};

}  // namespace

TrafficHosts make_flow_hosts(const Scenario& scenario, Measurements& measurements) {
  std::vector<std::unique_ptr<FlowHost>> hosts;
  hosts.reserve(scenario.topology.hosts());
  for (int host = 0; host < scenario.topology.hosts(); ++host) {
    hosts.push_back(std::make_unique<FlowHost>(measurements));
  }
  const std::vector<Flow>& flows = scenario.traffic.flows;
  const Seed entropies = scenario.seed / "entropy";
  for (std::size_t index = 0; index < flows.size(); ++index) {
    const Flow& flow = flows[index];
    const std::uint16_t connection = hosts[flow.from]->connections();
    const auto lane = (flow.from + connection) % scenario.nic_spec.data_lanes;
    hosts[flow.from]->schedule(flow.start,
                               {.valid = true,
                                .destination = static_cast<std::uint16_t>(flow.to),
                                .connection = connection,
                                .peer_connection = hosts[flow.to]->accept(index),
                                .lane = static_cast<std::uint8_t>(lane),
                                .entropy = static_cast<std::uint16_t>((entropies / index).word()),
                                .first_serial = kFirstSerial,
                                .bytes = static_cast<std::uint64_t>(flow.bytes)});
  }
  for (const auto& host : hosts) host->sort();
  return {std::make_move_iterator(hosts.begin()), std::make_move_iterator(hosts.end())};
}

}  // namespace weft
