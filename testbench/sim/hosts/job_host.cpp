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
  using ByNumber = std::shared_ptr<std::vector<JobHost*>>;

  JobHost(const Plan& plan, int host, Measurements& measurements, FastForward* fast_forward,
          ByNumber hosts)
      : topology_(plan.topology),
        host_(host),
        measurements_(measurements),
        fast_forward_(fast_forward),
        hosts_(std::move(hosts)),
        queue_pairs_(plan, host, *this, fast_forward) {}

  QueuePairs& queue_pairs() { return queue_pairs_; }
  void add_rank(const Job& job, int number, int rank) {
    Machine& machine = *this;
    Rank& added =
        ranks_
            .try_emplace(number, job, topology_, number, rank, measurements_.jobs[number], machine)
            .first->second;
    set_alarm({.at = job.start, .task = Task::start, .rank = &added});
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
      carry_out(alarm);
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
    queue_pairs_.kept(transmission);
  }
  void received(const Received& message, Time at) override {
    queue_pairs_.received(message, now_ = at);
  }

  void on_operation(const OperationObserver& observer) override { observer_ = observer; }
  void finish() override {
    for (auto& [job, rank] : ranks_) rank.leave_word();
  }

 private:
  enum class Task : std::uint8_t { start, wake, send, feed, tell_sent, take, relay };
  struct Alarm {
    Time at;
    std::uint64_t turn = 0;
    Task task;
    int queue = 0;
    Rank* rank = nullptr;
    Message message{};

    bool operator<(const Alarm& other) const {
      return std::tie(other.at, other.turn) < std::tie(at, turn);
    }
  };

  void carry_out(const Alarm& alarm) {
    const Message& message = alarm.message;
    switch (alarm.task) {
      case Task::start:
        return alarm.rank->start(now_);
      case Task::wake:
        return alarm.rank->wake(message.token, now_);
      case Task::send:
        return queue_pairs_.send(message, now_);
      case Task::feed:
        return queue_pairs_.feed(alarm.queue, now_);
      case Task::tell_sent:
        return on_sent(message.queue, message.token, now_);
      case Task::take:
      case Task::relay:
        return queue_pairs_.take(message.queue, alarm.task == Task::relay, message.bytes,
                                 message.tag, now_);
    }
  }

  void set_alarm(Alarm alarm) {
    alarm.turn = turns_++;
    alarms_.push(alarm);
  }

  void send(const Message& message, Time at) override {
    at <= now_ ? queue_pairs_.send(message, now_)
               : set_alarm({.at = at, .task = Task::send, .message = message});
  }
  void wake_at(Rank& rank, const Token& token, Time at) override {
    set_alarm({.at = at, .task = Task::wake, .rank = &rank, .message = {.token = token}});
  }
  void begin_size(int job) override {
    if (fast_forward_ != nullptr) fast_forward_->begin_size(job);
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
  void feed_later(int queue, Time at) override {
    set_alarm({.at = at, .task = Task::feed, .queue = queue});
  }
  void on_skipped(const QueuePair& pair, const Message& message,
                  const QueuePairs::Completion& completion) override {
    if (message.token.id != kNoOperation)
      set_alarm({.at = completion.sent, .task = Task::tell_sent, .message = message});
    (*hosts_)[pair.to]->set_alarm({.at = completion.received,
                                   .task = pair.is_relayed ? Task::relay : Task::take,
                                   .message = message});
  }

  const Topology& topology_;
  int host_;
  Measurements& measurements_;
  FastForward* fast_forward_;  // may be null
  ByNumber hosts_;
  QueuePairs queue_pairs_;
  std::map<int, Rank> ranks_;  // by job
  std::priority_queue<Alarm> alarms_;
  std::uint64_t turns_ = 0;
  Time now_{};
  OperationObserver observer_;
};

}  // namespace

TrafficHosts make_job_hosts(const Plan& plan, const std::vector<int>& hosts,
                            Measurements& measurements, FastForward* fast_forward) {
  std::vector<std::unique_ptr<JobHost>> made(plan.topology.hosts());
  const auto by_number = std::make_shared<std::vector<JobHost*>>(made.size());
  for (const int host : hosts) {
    made[host] = std::make_unique<JobHost>(plan, host, measurements, fast_forward, by_number);
    (*by_number)[host] = made[host].get();
  }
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
