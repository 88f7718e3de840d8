#include <algorithm>
#include <set>

#include "hosts/skipped_flows.hpp"
#include "hosts/traffic_hosts.hpp"
#include "hosts/trigger_counts.hpp"

namespace weft {
namespace {

/// An ideal host that sends and receives a list of flows. Each flow has a connection of its own at
/// both ends, opened before the run. Messages that share one in their file stand in a line, and
/// each is posted once those before have all but left.
class FlowHost final : public TrafficHost {
 public:
  FlowHost(const Plan& plan, Measurements& measurements, std::shared_ptr<TriggerCounts> firings)
      : plan_(plan),
        flows_(plan.traffic.flows),
        measurements_(measurements),
        trigger_counts_(std::move(firings)) {}

  /// Call before any flow is added.
  void use_fast_forward(FastForward& fast_forward, int host,
                        std::shared_ptr<std::vector<FlowHost*>> hosts) {
    fast_forward_ = &fast_forward;
    hosts_ = std::move(hosts);
    skipped_ = std::make_unique<SkippedFlows>(fast_forward, host,
                                              std::bind_front(&FlowHost::end_skipped, this));
  }

  void accept(std::size_t flow) { incoming_.push_back({flow, nic_of(flow).reliable()}); }
  void add(std::size_t flow, const Post& post) {
    const std::size_t first = flows_[flow].first_message.value_or(flow);
    outgoing_.push_back(
        {flow, post, flows_[first].connections.at_sender, nic_of(flow).idle_time()});
    if (skipped_) skipped_->add(flow, post);
    if (flows_[flow].trigger == kNoTrigger) line_up(post.connection, flows_[flow].start);
  }
  void release(std::uint16_t connection, Time start) {
    line_up(connection, start);
    wake_ ? wake_() : wake_nic();
  }
  void on_earlier_post(const std::function<void()>& wake) override { wake_ = wake; }

  void join_connections(ContextTables& contexts) const override {
    for (const Outgoing& message : outgoing_) {
      if (message.line != message.post.connection)
        contexts.sending.join(message.post.connection, message.line);
    }
    for (const auto& [flow, is_reliable] : incoming_) {
      if (const auto first = flows_[flow].first_message) {
        contexts.receiving.join(flows_[flow].connections.at_receiver,
                                flows_[*first].connections.at_receiver);
      }
    }
  }

  Time next_post() const override {
    while (!due_.empty() && is_needless(outgoing_[due_.begin()->second].flow))
      due_.erase(due_.begin());
    return std::min(due_.empty() ? kNever : due_.begin()->first,
                    skipped_ ? skipped_->next_post() : kNever);
  }
  Post take_post() override {
    if (skipped_ && skipped_->next_post() == next_post()) return skipped_->take_post();
    const auto [now, connection] = due_.extract(due_.begin()).value();
    Outgoing& message = outgoing_[connection];
    FlowProgress& progress = measurements_.flows[message.flow];
    ready_.erase({message.line, progress.start, connection});
    outgoing_[message.line].free_at = kNever;
    count_undeparted(message.line, static_cast<std::int64_t>(message.post.bytes), now);
    progress.has_begun = true;
    if (skipped_)
      fast_forward_->posted(static_cast<int>(message.flow),
                            static_cast<std::int64_t>(message.post.bytes), now);
    return message.post;
  }

  Time next_abort() const override { return aborts_.empty() ? kNever : aborts_.begin()->first; }
  Post take_abort() override {
    return {.connection = aborts_.extract(aborts_.begin()).value().second};
  }

  void departing(const Header& packet, PacketMetadata& metadata) override {
    Outgoing& message = outgoing_.at(packet.reply_connection);
    const Flow& flow = flows_[message.flow];
    FlowProgress& progress = measurements_.flows[message.flow];
    measurements_.depart(flow.from, packet, progress.start, message.nic_time, metadata);
    if (packet.cause != Cause::none) return static_cast<void>(++progress.resends);
    if (skipped_) skipped_->departing(packet);
    if (flow.given_up_at != kNever && packet.opens)
      aborts_.emplace(std::max(flow.given_up_at, metadata.sent + Time{1}), packet.reply_connection);
    if (!flow.first_message) return;
    count_undeparted(message.line, -packet.payload, metadata.sent + Time{1});
    message.departed += packet.payload;
    // As in htsim, a message is done when it has left, and a flow when it is acknowledged.
    if (message.departed == message.post.bytes)
      trigger_counts_->fire(flow.fires_when_sent,
                            metadata.sent + rate_of(message.flow).time_of(packet.length));
  }

  void sent(const Sent& message, Time at) override {
    const std::size_t index = outgoing_.at(message.connection).flow;
    measurements_.flows[index].abandoned = message.abandoned;
    if (message.abandoned || (skipped_ && skipped_->sent(message.connection, at))) return;
    note_sent(index, at);
  }

  void arrived(const Transmission& transmission) override { measurements_.deliver(transmission); }

  void kept(const Transmission& transmission, bool fresh) override {
    const Header& packet = transmission.packet.header;
    const auto [index, is_reliable] = incoming_.at(packet.connection);
    FlowProgress& flow = measurements_.flows[index];
    flow.last_arrival = std::max(flow.last_arrival, transmission.tail);
    if (!fresh) return;
    measurements_.keep(transmission);
    if (skipped_) fast_forward_->delivered(static_cast<int>(index), transmission);
    const int bytes = flows_[index].bytes == 0 ? 0 : packet.payload;
    flow.delivered_bytes += bytes;
    flow.parts_in_span += measurements_.parts_within(transmission, bytes);
    // With recovery only the NIC can tell: DCP may have every byte, and still wait for a retry.
    if (!is_reliable) flow.finished = flow.delivered_bytes == flows_[index].bytes;
  }

  void received(const Received& message, Time at) override {
    const std::size_t index = incoming_.at(message.connection).flow;
    const Flow& flow = flows_[index];
    if (skipped_ && (*hosts_)[flow.from]->skipped_->received(flow.connections.at_sender, at))
      return;
    note_received(index, at);
  }

 private:
  struct Outgoing {
    std::size_t flow;
    Post post;
    std::uint16_t line;  // the connection of its first message
    Time nic_time;
    Time free_at{};  // these two of the line that has this number
    std::int64_t undeparted = 0;
    std::uint64_t departed = 0;  // of this message
  };
  struct Incoming {
    std::size_t flow;
    bool is_reliable;
  };
  using Due = std::pair<Time, std::uint16_t>;

  void note_sent(std::size_t flow, Time at) {
    if (nic_of(flow).acknowledged()) measurements_.flows[flow].acknowledged = at;
    if (!flows_[flow].first_message) trigger_counts_->fire(flows_[flow].fires_when_sent, at);
  }
  void note_received(std::size_t flow, Time at) {
    measurements_.flows[flow].finished = true;
    trigger_counts_->fire(flows_[flow].fires_when_received, at);
  }
  void end_skipped(std::size_t flow, const StreamSource::Completion& completion) {
    Time& last_arrival = measurements_.flows[flow].last_arrival;
    last_arrival = std::max(last_arrival, completion.last_bit);
    note_received(flow, completion.received);
    note_sent(flow, completion.sent);
  }

  const NicSpec& nic_of(std::size_t flow) const {
    return plan_.nic_spec_between(flows_[flow].from, flows_[flow].to);
  }
  Rate rate_of(std::size_t flow) const {
    const int from = flows_[flow].from;
    return plan_.topology.rate_of(from, plan_.network_between(from, flows_[flow].to));
  }
  /// The bytes that leave while a post gets going.
  std::int64_t lead_of(std::size_t flow) const {
    return rate_of(flow).bytes_in(plan_.hosts.time_to_send() + nic_of(flow).latency);
  }

  std::optional<Due> head_of(std::uint16_t line) const {
    const auto first = ready_.lower_bound({line, Time{}, 0});
    if (first == ready_.end() || std::get<0>(*first) != line || outgoing_[line].free_at == kNever)
      return std::nullopt;
    return Due{std::max(std::get<1>(*first), outgoing_[line].free_at), std::get<2>(*first)};
  }

  void count_undeparted(std::uint16_t number, std::int64_t bytes, Time now) {
    Outgoing& line = outgoing_[number];
    line.undeparted += bytes;
    if (line.free_at != kNever || line.undeparted > lead_of(line.flow)) return;
    line.free_at = now;
    if (const auto next = head_of(number)) due_.insert(*next);
  }

  void line_up(std::uint16_t connection, Time start) {
    const Outgoing& message = outgoing_[connection];
    FlowProgress& progress = measurements_.flows[message.flow];
    if (progress.has_begun) return;
    if (const auto head = head_of(message.line)) due_.erase(*head);
    ready_.erase({message.line, std::exchange(progress.start, start), connection});
    ready_.emplace(message.line, start, connection);
    if (const auto head = head_of(message.line)) due_.insert(*head);
  }

  /// One of its ends fails before it starts, or an earlier attempt was done by the time it was
  /// given up.
  bool is_needless(std::size_t index) const {
    if (flows_[index].start >= flows_[index].given_up_at) return true;
    for (auto earlier = flows_[index].restarts; earlier; earlier = flows_[*earlier].restarts) {
      if (measurements_.flows[*earlier].acknowledged.value_or(kNever) <=
          flows_[*earlier].given_up_at)
        return true;
    }
    return false;
  }

  const Plan& plan_;
  const std::vector<Flow>& flows_;
  Measurements& measurements_;
  std::shared_ptr<TriggerCounts> trigger_counts_;
  std::function<void()> wake_;
  std::vector<Incoming> incoming_;  // these two by connection
  std::vector<Outgoing> outgoing_;
  std::set<std::tuple<std::uint16_t, Time, std::uint16_t>> ready_;  // line, start and connection
  mutable std::set<Due> due_;                                       // the head of each free line
  std::set<Due> aborts_;
  // Null without fast-forward.
  FastForward* fast_forward_ = nullptr;
  std::shared_ptr<std::vector<FlowHost*>> hosts_;
  std::unique_ptr<SkippedFlows> skipped_;
};

Post post_of(const Plan& plan, std::size_t index) {
  const Flow& flow = plan.traffic.flows[index];
  // The messages of a line keep to one lane and one path.
  const std::size_t first = flow.first_message.value_or(index);
  const int turn = flow.from + plan.traffic.flows[first].connections.at_sender;
  return {.valid = true,
          .destination = plan.topology.address(flow.to),
          .connection = flow.connections.at_sender,
          .peer_connection = flow.connections.at_receiver,
          .lane = plan.lane_of(flow.lane.value_or(turn % plan.class_lanes), flow.hideable),
          .entropy = static_cast<std::uint16_t>((plan.seed / "entropy" / first).word()),
          // The NIC sends no empty message.
          .bytes = static_cast<std::uint64_t>(std::max<std::int64_t>(flow.bytes, 1))};
}

}  // namespace

TrafficHosts make_flow_hosts(const Plan& plan, const std::vector<int>& hosts,
                             Measurements& measurements, FastForward* fast_forward) {
  const std::vector<Flow>& flows = plan.traffic.flows;
  const auto by_number = std::make_shared<std::vector<FlowHost*>>(plan.topology.hosts());
  const auto firings =
      std::make_shared<TriggerCounts>(plan, [&flows, by_number](std::size_t flow, Time start) {
        (*by_number)[flows[flow].from]->release(flows[flow].connections.at_sender, start);
      });
  TrafficHosts made(by_number->size());
  for (const int host : hosts) {
    auto own = std::make_unique<FlowHost>(plan, measurements, firings);
    if (fast_forward != nullptr) own->use_fast_forward(*fast_forward, host, by_number);
    (*by_number)[host] = own.get();
    made[host] = std::move(own);
  }
  for (std::size_t index = 0; index < flows.size(); ++index) {
    if (FlowHost* receiver = (*by_number)[flows[index].to]) receiver->accept(index);
    if (FlowHost* sender = (*by_number)[flows[index].from])
      sender->add(index, post_of(plan, index));
  }
  return made;
}

}  // namespace weft
