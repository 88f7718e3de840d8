#include "hosts/traffic_hosts.hpp"

namespace weft {
namespace {

/// A host that has flows on its first connections each way, and jobs on the others.
class SharedHost final : public TrafficHost {
 public:
  SharedHost(std::unique_ptr<TrafficHost> flows, std::unique_ptr<TrafficHost> jobs, int leaving,
             int arriving)
      : flows_(std::move(flows)), jobs_(std::move(jobs)), leaving_(leaving), arriving_(arriving) {
    flows_->on_earlier_post([this] { wake_nic(); });
  }

  void join_connections(ContextTables& contexts) const override {
    flows_->join_connections(contexts);
    jobs_->join_connections(contexts);
  }
  Time next_post() const override { return std::min(flows_->next_post(), jobs_->next_post()); }
  Post take_post() override {
    return (flows_->next_post() <= jobs_->next_post() ? flows_ : jobs_)->take_post();
  }
  Time next_abort() const override { return flows_->next_abort(); }
  Post take_abort() override { return flows_->take_abort(); }
  bool has_alarms() const override { return true; }
  Time next_alarm() const override { return jobs_->next_alarm(); }
  void ring_alarms(Time now) override { jobs_->ring_alarms(now); }

  void departing(const Header& packet, PacketMetadata& metadata) override {
    sender(packet.reply_connection).departing(packet, metadata);
  }
  void sent(const Sent& message, Time at) override { sender(message.connection).sent(message, at); }
  void arrived(const Transmission& transmission) override { flows_->arrived(transmission); }
  void kept(const Transmission& transmission, bool fresh) override {
    receiver(transmission.packet.header.connection).kept(transmission, fresh);
  }
  void received(const Received& message, Time at) override {
    receiver(message.connection).received(message, at);
  }

  void on_operation(const OperationObserver& observer) override { jobs_->on_operation(observer); }
  void on_earlier_post(const std::function<void()>& wake) override {
    flows_->on_earlier_post(wake);
  }
  void finish() override { jobs_->finish(); }

 private:
  Host& sender(int connection) const { return connection < leaving_ ? *flows_ : *jobs_; }
  Host& receiver(int connection) const { return connection < arriving_ ? *flows_ : *jobs_; }

  std::unique_ptr<TrafficHost> flows_;
  std::unique_ptr<TrafficHost> jobs_;
  int leaving_;
  int arriving_;
};

TrafficHosts make_ideal_hosts(const Plan& plan, const std::vector<int>& hosts,
                              Measurements& measurements, FastForward* fast_forward) {
  const Traffic& traffic = plan.traffic;
  if (traffic.open_loop) return make_open_loop_hosts(plan, hosts, measurements);
  if (traffic.workload.jobs.empty())
    return make_flow_hosts(plan, hosts, measurements, fast_forward);
  TrafficHosts made = make_job_hosts(plan, hosts, measurements, fast_forward);
  if (traffic.flows.empty()) return made;

  TrafficHosts flows = make_flow_hosts(plan, hosts, measurements, fast_forward);
  std::vector<int> leaving(made.size());
  std::vector<int> arriving(made.size());
  for (const Flow& flow : traffic.flows) {
    leaving[flow.from] = flow.connections.at_sender + 1;
    arriving[flow.to] = flow.connections.at_receiver + 1;
  }
  for (const int host : hosts) {
    made[host] = std::make_unique<SharedHost>(std::move(flows[host]), std::move(made[host]),
                                              leaving[host], arriving[host]);
  }
  return made;
}

}  // namespace

TrafficHosts make_hosts(const Plan& plan, const std::vector<int>& hosts, Measurements& measurements,
                        FastForward* fast_forward) {
  TrafficHosts ideal = make_ideal_hosts(plan, hosts, measurements, fast_forward);
  if (plan.hosts.is_ideal()) return ideal;
  return make_real_hosts(plan, std::move(ideal), measurements);
}

}  // namespace weft
