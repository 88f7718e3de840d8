#pragma once

#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <vector>

#include "fast_forward/efficiency_meter.hpp"
#include "fast_forward/error_budget.hpp"
#include "fast_forward/fair_shares.hpp"
#include "fast_forward/known_situations.hpp"
#include "fast_forward/rate_meter.hpp"
#include "fast_forward/slack.hpp"
#include "fast_forward/stream_source.hpp"
#include "fast_forward/streams.hpp"
#include "measure/measurements.hpp"
#include "weft/kernel/event_scheduler.hpp"
#include "weft/nic/tlm_nic.hpp"

namespace weft {

/// Carries a stream's messages without packets, while its packets have shown what would happen.
///
/// A stream is *predictable* in either of two ways: its fair share has explained its rate in the
/// situation that it is in now, or its rate has been steady among exactly these neighbours. One
/// that is not goes as packets, and so does every stream that could affect it. Time itself is never
/// skipped, so hosts, jobs and faults go on as ever.
class FastForward final : EventScheduler::Client {
 public:
  /// How it reaches the fabric.
  struct Hosts {
    std::function<TlmNic&(int host, int network)> nic;
    std::function<void(int host, Time at)> wake;
  };

  /// Keeps references to the first two.
  FastForward(const Plan& plan, Measurements& measurements, Hosts hosts);

  // For the hosts.
  void add_source(int stream, StreamSource& source, int queue);
  /// Whether the stream's messages are to be kept from the NIC.
  bool skips(int stream) const { return streams_[stream].is_skipped; }
  void posted(int stream, std::int64_t bytes, Time at);
  /// A packet's payload has come, for the first time.
  void delivered(int stream, const Transmission& transmission);
  /// For a stream to a group, whose packets are not followed.
  void departed(int stream, int bytes, Time at);
  /// A benchmark goes on to another size, for which nothing that it has learned need hold.
  void begin_size(int job);
  TlmNic& nic_of(int stream) const {
    return hosts_.nic(plans_[stream].from, plans_[stream].network);
  }
  /// The earliest that a host can still be told of something that is due at that time. It is woken
  /// then.
  Time wake(int host, Time due) const;

  /// Counts what has been skipped of the messages that a stop has cut short.
  void finish();

 private:
  struct Stream {
    StreamSource* source = nullptr;
    int queue = 0;
    int meter = 0;
    Time latency{};  // of the idle fabric

    // Running totals of bytes.
    std::int64_t posted = 0;
    std::int64_t offered = 0;  // that could have begun to arrive
    std::int64_t carried = 0;
    Time offered_at{};  // for the latest post
    std::int64_t latest_post = 0;
    std::int64_t backlog = 0;      // just after its latest post
    std::int64_t short_until = 0;  // the total at the end of its latest short message

    bool is_active = false;
    double share = 0;  // in bytes a picosecond, as its meter or its message has it
    Situation situation;
    std::uint64_t neighbours = 0;
    bool has_rivals = false;

    KnownSituations known;
    bool was_slowed = false;  // by congestion control, among these neighbours
    bool is_in_window = false;
    RateMeter rate_meter;
    double last_steady_rate = 0;
    int confirmations = 0;
    Time needs_packets_until{};    // and so do all that share a link with it
    Time measured_from{};          // in this situation, without a break
    Time queued_for{};             // its latest packet, if that was long
    Time longest_wait{};           // of its packets
    Time missed_queues{};          // the time of queues that skips have hidden from it
    bool fits_in_a_queue = false;  // its backlog did, in its meter's open window
    bool is_unexplained = false;   // by its meter's latest window
    bool is_listed = false;        // in `unskipped_`
    std::uint64_t reached_in = 0;
    bool was_cut_short = false;  // its latest skip
    Time waits_until{};          // for its next, which keeps no other stream from being skipped

    bool is_skipped = false;
    bool has_steady_rate = false;  // which it is skipped at
    Time skipped_from{};
    Time recheck_at = kNever;
    double last_known_efficiency = 0;
    Time unknown_for{};  // of its message, in situations that it does not know
    Time unknown_from = kNever;
    std::int64_t message = 0;  // bytes; 0 while the last of them, or its last real packets, drain
    double left = 0;
    Time begun_at{};
    Time left_at{};
    Time ends_at{};
    Time due = kNever;  // of its next event; kNever has `set_rate` work that out anew

    bool is_queued() const { return queued_for != Time{}; }
  };
  struct Meter {
    EfficiencyMeter efficiency;
    RateMeter::Limits for_rates;
    bool can_explain;
    std::vector<int> streams;  // that have delivered in its window
  };
  struct Event {
    enum class Kind : std::uint8_t { offer, delivery, due };

    Time at;
    int stream;
    Kind kind;
    bool met_congestion = false;
    std::int64_t bytes = 0;  // an offer's running total
    Time latency{};

    bool operator<(const Event& other) const {
      return std::tie(other.at, other.stream, other.kind) < std::tie(at, stream, kind);
    }
  };

  Time advance(Time until) override;
  Time next_fault() const;
  Time next_start() const;
  Time next_wake();
  bool is_short(int number, std::int64_t bytes) const;
  void handle(const Event& event);
  void set_active(int number, bool is_active);
  void apply_share(int number);
  void apply_shares();
  void expect_start();
  void pass_fault();

  // Measuring, in measuring.cpp.
  void make_meters();
  void find_latencies(Time from);
  bool fits_in_a_queue(int number, Time latency) const;
  void measure(int number, const Event& delivery);
  void close_window(Meter& meter, EfficiencyMeter::Verdict verdict);
  Situation situation_of(int number) const;
  void meet_situation(Stream& stream);
  static double efficiency_of(const Stream& stream) {
    return stream.known.efficiency_in(stream.situation);
  }
  static bool is_explained(const Stream& stream) { return efficiency_of(stream) != 0; }
  static bool has_short_message(const Stream& stream) {
    return stream.carried < stream.short_until;
  }
  static bool is_predictable(const Stream& stream) {
    return !has_short_message(stream) && (is_explained(stream) || stream.rate_meter.is_steady());
  }

  // Choosing what is skipped, in review.cpp.
  void ask_for_review();
  void list(int number);
  void review();
  const std::vector<int>& streams_that_need_packets();
  void reach(int number);
  void reach_from(int number, bool is_unpredictable);

  // Skipping, in skipping.cpp.
  void begin_skip(int number);
  void end_skip(int number);
  void begin_message(int number);
  void end_message(int number);
  Time notice_of(int number) const;
  void fall_due(int number, Time at);
  void set_rate(int number, double rate);
  void count_skipped(int number, std::int64_t bytes, Time until);
  static std::int64_t bytes_left(const Stream& stream, Time at);
  /// From a post to its first packet, which may have to be granted.
  Time time_to_start(int number) const;

  // How long what was learned is trusted, in rechecking.cpp.
  void make_budgets();
  void skip_at_share(int number);
  void recheck(int number);
  ErrorBudget* budget_of(int number);
  Slack* slack_of(int number);
  bool try_to_use_slack(int number, double error);
  bool try_to_pay_for_a_step(int number);
  bool try_to_put_off_recheck(int number);
  bool expire(int number);
  bool is_shortfall_negligible(int number);
  void enter_overload(int number);
  void keep_queues(int number);

  const Plan& plan_;
  Measurements& measurements_;
  Hosts hosts_;
  std::vector<StreamPlan> plans_;
  std::vector<Stream> streams_;
  std::map<std::uint64_t, PooledWindows> pools_;  // by activity
  std::vector<Meter> meters_;
  std::map<int, ErrorBudget> budgets_;           // by job
  std::map<std::pair<int, int>, Slack> slacks_;  // by job and group
  std::vector<Time> lookaheads_;                 // by host
  FairShares shares_;

  Time now_{};
  std::priority_queue<Event> seen_;  // of packets; nothing waits for these
  std::priority_queue<Event> due_;   // all others
  int skipping_ = 0;                 // active streams

  Time review_period_;
  Time review_at_ = kNever;
  std::uint64_t reviews_ = 0;
  std::vector<int> unskipped_;
  std::vector<int> reached_;  // by this review
  std::vector<std::uint64_t> link_reached_in_;

  Time settling_;     // in which packets are under way again
  Time refilling_{};  // the longest that a queue has taken to fill
  std::vector<std::pair<Time, int>>
      starts_;  // of the streams that are yet to be expected, last first
  std::vector<Time> faults_;
  std::size_t faults_passed_ = 0;
  bool is_near_fault_ = false;
  Time measures_from_{};
};

}  // namespace weft
