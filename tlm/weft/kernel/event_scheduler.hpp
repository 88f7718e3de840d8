#pragma once

#include <array>
#include <functional>
#include <optional>
#include <systemc>
#include <vector>

#include "weft/base/pool.hpp"
#include "weft/base/time_grid.hpp"

namespace weft {

/// The message type of the SystemC error that reports a `Failure`.
inline constexpr const char* kFailureReport = "weft/failure";

Time to_time(const sc_core::sc_time& time);
sc_core::sc_time to_sc_time(Time time);
inline Time kernel_time() { return to_time(sc_core::sc_time_stamp()); }

/// Wakes every Weft device from one SystemC process.
///
/// At kernel time T every device has done all its work before T, so nothing still unsent can reach
/// a device before T plus the least delay of its links. It may run that far ahead. Wake-ups are
/// rounded down to multiples of that lookahead, so one kernel event serves many devices.
class EventScheduler {
 public:
  class Group;

  class Client {
   public:
    Client() = default;
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    virtual ~Client() = default;

    /// Asks for a call of `advance` that covers `time`.
    void wake_by(Time time) {
      if (time < booked_) EventScheduler::instance().book(*this, time);
    }
    /// Whether such a call is already to come.
    bool wakes_by(Time time) const { return booked_ <= time; }
    /// Everything before this is done, and can no longer be changed.
    Time horizon() const { return horizon_; }

   protected:
    /// Does all work before `until`, and returns the time of the next.
    virtual Time advance(Time until) = 0;
    /// It is next in its round, and may prefetch what every turn needs.
    virtual void prefetch_for_turn() const {}
    void set_lookahead(Time lookahead);

   private:
    friend class EventScheduler;
    friend class Group;
    Client* group_ = nullptr;
    TimeGrid lookahead_;
    Time booked_ = kNever;
    Time horizon_{};
    bool has_work_after_end_ = false;
  };

  /// Clients that affect each other with no delay. They are woken as one, and take turns in order
  /// of time.
  class Group : public Client {
   public:
    Group() { set_lookahead(std::chrono::seconds(1)); }
    /// Call before the simulation starts.
    void add(Client& member);

   protected:
    /// When a member next has work.
    Time next_turn() const;
    /// Has that member do the work of that instant.
    void take_turn();

   private:
    Client& first() const;

    std::vector<Client*> members_;
  };

  /// A process elaborates once, so it has one scheduler.
  static EventScheduler& instance();

  /// No device does anything after `last`.
  void stop_after(Time last) { end_ = last + Time{1}; }
  /// `call` gets the time of each round of wake-ups before it runs. It may call `stop_after` with a
  /// time that no device has passed.
  void before_each_round(std::function<void(Time)> call) { before_round_ = std::move(call); }
  /// No device has work left, whether before or after the stop.
  bool idle() const;

  /// The time of the `Failure` that has been reported, which a SystemC report cannot carry.
  std::optional<Time> failed_at() const { return failed_at_; }

  /// For a fabric that is shared among processes: no device does anything from `fence` on, until
  /// this is called with a later time.
  void hold_at(Time fence);
  /// No device has work before this.
  Time next_round() const { return rounds_.empty() ? kNever : rounds_.front().time; }

 private:
  struct Round {
    Time time = kNever;
    std::uint32_t list = 0;
  };
  static constexpr int kRecentBits = 7;

  EventScheduler();
  void book(Client& client, Time time);
  Round& recent_round(Time time);
  void open_round(Round& recent, Time time);
  void run_round();
  void run(const std::vector<Client*>& clients);
  void run(Client& client);
  void notify();

  std::vector<Round> rounds_;                   // a heap, earliest first; several may have one time
  std::array<Round, 1 << kRecentBits> recent_;  // some of them, by a hash of their times
  Pool<std::vector<Client*>> lists_;
  Time now_{};
  Time end_ = kNever;
  Time fence_ = kNever;
  std::optional<Time> failed_at_;
  bool running_ = false;
  int stopped_with_work_ = 0;  // clients
  std::function<void(Time)> before_round_;
  sc_core::sc_event due_;
};

}  // namespace weft
