#include <map>
#include <queue>

#include "execution/queue_pairs.hpp"
#include "execution/rank.hpp"
#include "hosts/traffic_hosts.hpp"

namespace weft {
namespace {

/// Runs a rank of each job that it is in.
class JobHost final : public TrafficHost, Rank::Machine, QueuePairs::Listener {
 public:
  JobHost(const Plan& plan, int host, Measurements& measurements)
      : topology_(plan.topology),
        host_(host),
        measurements_(measurements),
        queue_pairs_(plan, host, *this) {}

  QueuePairs& queue_pairs() { return queue_pairs_; }
  void add_rank(const Job& job, int number, int rank) {
    Machine& machine = *this;
    Rank& added =
        ranks_
            .try_emplace(number, job, topology_, number, rank, measurements_.jobs[number], machine)
            .first->second;
    set_alarm({.at = job.start, .rank = &added});
  }

  void join_connections(ContextTables& contexts) const override {
    queue_pairs_.join_connections(contexts);
  }

  int stream_of(int connection) const override { return queue_pairs_.first_slot_of(connection); }

  bool has_alarms() const override { return true; }
  Time next_alarm() const override { return alarms_.empty() ? kNever : alarms_.top().at; }
  void ring_alarms(Time now) override {
    while (next_alarm() <= now) {
      const Alarm alarm = alarms_.top();
      alarms_.pop();
      now_ = alarm.at;
      if (alarm.message.bytes >= 0) {
        queue_pairs_.send(alarm.message, now_);
      } else if (alarm.rank == nullptr) {
        queue_pairs_.feed(alarm.queue, now_);
      } else if (alarm.message.token.id == kNoOperation) {
        alarm.rank->start(now_);
      } else {
        alarm.rank->wake(alarm.message.token, now_);
      }
    }
  }

  Time next_post() const override {
    return queue_pairs_.posts().empty() ? kNever : queue_pairs_.posts().front().at;
  }
  Post take_post() override {
    const Post post = queue_pairs_.posts().front().post;
    queue_pairs_.posts().pop();
    return post;
  }

  void departing(const Header& packet, PacketMetadata& metadata) override {
    const auto [posted, nic_time] = queue_pairs_.departing(packet, metadata);
    measurements_.depart(host_, packet, posted, nic_time, metadata);
  }
  void sent(const Sent& message, Time at) override { queue_pairs_.sent(message, now_ = at); }
  void arrived(const Transmission& transmission) override { measurements_.deliver(transmission); }
  void kept(const Transmission& transmission, bool fresh) override {
    if (!fresh) return;
    measurements_.keep(transmission);
    queue_pairs_.kept(transmission.packet);
  }
  void received(const Received& message, Time at) override {
    queue_pairs_.received(message, now_ = at);
  }

  void on_operation(const OperationObserver& observer) override { observer_ = observer; }
  void finish() override {
    for (auto& [job, rank] : ranks_) rank.leave_word();
  }

 private:
  /// To post a message; to feed a queue pair; or for a rank, to start or to go on with a token.
  struct Alarm {
    Time at;
    std::uint64_t turn = 0;
    int queue = 0;
    Rank* rank = nullptr;
    Message message{.bytes = -1};

    bool operator<(const Alarm& other) const {
      return std::tie(other.at, other.turn) < std::tie(at, turn);
    }
  };

  void set_alarm(Alarm alarm) {
    alarm.turn = turns_++;
    alarms_.push(alarm);
  }

  void send(const Message& message, Time at) override {
    at <= now_ ? queue_pairs_.send(message, now_) : set_alarm({.at = at, .message = message});
  }
  void wake_at(Rank& rank, const Token& token, Time at) override {
    set_alarm({.at = at, .rank = &rank, .message = {.bytes = -1, .token = token}});
  }
  void note(const Job& job, const Operation& operation, Time began, Time ended) override {
    if (observer_) observer_({host_, job, operation, began, ended});
  }

  void on_sent(const QueuePair::Key& queue, const Token& token, Time at) override {
    ranks_.at(queue.job).sent(token, at);
  }
  void on_abandoned(const QueuePair::Key& queue) override {
    measurements_.jobs[queue.job].abandoned = true;
  }
  void on_arrival(const QueuePair::Key& queue, std::uint32_t tag, Time at) override {
    ranks_.at(queue.job).arrived(queue, tag, at);
  }
  void feed_later(int queue, Time at) override { set_alarm({.at = at, .queue = queue}); }

  const Topology& topology_;
  int host_;
  Measurements& measurements_;
  QueuePairs queue_pairs_;
  std::map<int, Rank> ranks_;  // by job
  std::priority_queue<Alarm> alarms_;
  std::uint64_t turns_ = 0;
  Time now_{};
  OperationObserver observer_;
};

}  // namespace

TrafficHosts make_job_hosts(const Plan& plan, const std::vector<int>& hosts,
                            Measurements& measurements) {
  std::vector<std::unique_ptr<JobHost>> made(plan.topology.hosts());
  for (const int host : hosts) made[host] = std::make_unique<JobHost>(plan, host, measurements);
  const Workload& workload = plan.traffic.workload;
  for (int number = 0; const Job& job : workload.jobs) {
    for (int rank = 0; rank < job.ranks(); ++rank) {
      if (const auto& host = made[job.hosts[rank]]) host->add_rank(job, number, rank);
    }
    ++number;
  }
  for (const QueuePair& pair : workload.queue_pairs) {
    if (made[pair.from] && pair.ends != QueuePair::Ends::receiving)
      made[pair.from]->queue_pairs().add_outgoing(pair);
    if (made[pair.to] && pair.ends != QueuePair::Ends::sending)
      made[pair.to]->queue_pairs().add_incoming(pair);
  }
  return {std::make_move_iterator(made.begin()), std::make_move_iterator(made.end())};
}

}  // namespace weft
