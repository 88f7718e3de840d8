#include <deque>
#include <list>

#include "hosts/dma_traffic.hpp"
#include "platform/accelerator.hpp"
#include "platform/operation_ends.hpp"

namespace weft {
namespace {

/// A platform, and all of the scenario's work that runs on it. It watches its NIC, whose host is
/// the platform's DMA engine.
class RealHost final : public TrafficHost {
 public:
  RealHost(const Plan& plan, int host, std::unique_ptr<TrafficHost> ideal,
           Measurements& measurements)
      : measurements_(measurements),
        usage_(measurements.hosts.usage[host]),
        ideal_(std::move(ideal)),
        platform_(("host" + std::to_string(host)).c_str(), plan, host),
        traffic_(platform_, *ideal_) {
    platform_.interface().engine().show_to(*this);
    platform_.interface().engine().choose_nics(std::bind_front(&RealHost::nic_for, this));
  }

  void add_source(int stream) { sources_.emplace_back(platform_, stream, measurements_); }
  void add_target(int stream, std::size_t target) {
    targets_.emplace_back(platform_, stream, target);
    const OperationStream& given = platform_.plan().traffic.memory.operations[stream];
    if (given.verb == Verb::atomic) additions_ += given.count_to(target);
  }
  void add_accelerator(int run) {
    accelerators_.emplace_back(("accelerator" + std::to_string(run)).c_str(), platform_, run,
                               measurements_.hosts);
  }
  void add_home(int run) { homes_.emplace_back(platform_, run); }

  Host& behind_nic() override { return platform_.interface().engine(); }
  void on_operation(const OperationObserver& observer) override { ideal_->on_operation(observer); }
  void finish() override;

 private:
  const NicSpec& nic_for(int address) const {
    const Plan& plan = platform_.plan();
    return plan.nic_spec_between(platform_.host(), plan.topology.host_at(address));
  }

  void join_connections(ContextTables& contexts) const override {
    ideal_->join_connections(contexts);
  }
  Time next_post() const override { return kNever; }
  Post take_post() override { return {}; }
  Time next_abort() const override { return ideal_->next_abort(); }
  Post take_abort() override { return ideal_->take_abort(); }

  void departing(const Header& packet, PacketMetadata& metadata) override {
    if (traffic_.owns(packet.reply_connection)) return traffic_.departing(packet, metadata);
    measurements_.depart(platform_.host(), packet, Time{}, nic_for(packet.destination).idle_time(),
                         metadata);
  }
  void arrived(const Transmission& transmission) override { measurements_.deliver(transmission); }
  void kept(const Transmission& transmission, bool fresh) override {
    if (fresh && !traffic_.owns(transmission.packet.header.connection))
      measurements_.keep(transmission);
  }
  void sent(const Sent& message, Time /*at*/) override {
    usage_.has_given_up |= message.abandoned && !traffic_.owns(message.connection);
  }

  Measurements& measurements_;
  HostProgress::Usage& usage_;
  std::unique_ptr<TrafficHost> ideal_;
  Platform platform_;
  DmaTraffic traffic_;
  std::list<OperationSource> sources_;
  std::list<OperationTarget> targets_;
  std::list<Accelerator> accelerators_;
  std::list<PageHome> homes_;
  std::uint64_t additions_ = 0;  // to its counter
};

void RealHost::finish() {
  ideal_->finish();
  const Time end = measurements_.stop;
  const DmaEngine& engine = platform_.interface().engine();
  usage_.to_host = platform_.link().busy_to_host(end);
  usage_.to_device = platform_.link().busy_to_device(end);
  usage_.memory = platform_.memory().busy(end);
  usage_.most_to_send = engine.most_to_send();
  usage_.most_received = engine.most_received();
  usage_.last_event = platform_.last_event();

  Bytes counter(8);
  platform_.memory().peek(kCounterAddress, counter);
  usage_.is_wrong = counter != bytes_of(additions_) ||
                    !std::ranges::all_of(targets_, &OperationTarget::has_all) ||
                    !std::ranges::all_of(homes_, &PageHome::has_all);
}

}  // namespace

TrafficHosts make_real_hosts(const Plan& plan, TrafficHosts ideal, Measurements& measurements) {
  std::vector<std::unique_ptr<RealHost>> made(ideal.size());
  for (int host = 0; host < std::ssize(made); ++host) {
    if (ideal[host])
      made[host] = std::make_unique<RealHost>(plan, host, std::move(ideal[host]), measurements);
  }
  for (int number = 0; const OperationStream& stream : plan.traffic.memory.operations) {
    if (const auto& host = made[stream.from.host]) host->add_source(number);
    for (std::size_t target = 0; target < stream.to.size(); ++target) {
      if (const auto& host = made[stream.to[target].host]) host->add_target(number, target);
    }
    ++number;
  }
  for (int number = 0; const UnifiedRun& run : plan.traffic.memory.unified) {
    if (made[run.host]) made[run.host]->add_accelerator(number);
    for (const UnifiedRun::Place& home : run.homes) {
      if (made[home.host]) made[home.host]->add_home(number);
    }
    ++number;
  }
  return {std::make_move_iterator(made.begin()), std::make_move_iterator(made.end())};
}

}  // namespace weft
