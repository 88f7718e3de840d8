#pragma once

#include <systemc>
#include <vector>

#include "weft/base/time.hpp"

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
class Agenda {
 public:
  class Client {
   public:
    Client() = default;
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    virtual ~Client() = default;

    /// Asks for a call of `advance` that covers `time`.
    void wake_by(Time time) {
      if (time < booked_) Agenda::instance().book(*this, time);
    }
    /// Everything before this is done, and can no longer be changed.
    Time horizon() const { return horizon_; }

   protected:
    /// Does all work before `until`, and returns the time of the next.
    virtual Time advance(Time until) = 0;
    void set_lookahead(Time lookahead) { lookahead_ = lookahead; }

   private:
    friend class Agenda;
    Time lookahead_{1};
    Time booked_ = kNever;
    Time horizon_{};
    bool has_work_after_end_ = false;
  };

  /// A process elaborates once, so it has one agenda.
  static Agenda& instance();

  /// No device does anything after `last`.
  void stop_after(Time last) { end_ = last + Time{1}; }
  /// No device has work left, whether before or after the stop.
  bool idle() const;

  /// For a fabric that is shared among processes: no device does anything from `fence` on, until
  /// this is called with a later time.
  void hold_at(Time fence);
  /// No device has work before this.
  Time next_round() const { return rounds_.empty() ? kNever : rounds_.back().time; }

 private:
  struct Round {
    Time time;
    std::vector<Client*> clients;
  };

  Agenda();
  void book(Client& client, Time time);
  void run_round();
  void notify();

  std::vector<Round> rounds_;  // latest first
  std::vector<std::vector<Client*>> spare_lists_;
  Time now_{};
  Time end_ = kNever;
  Time fence_ = kNever;
  bool running_ = false;
  int stopped_with_work_ = 0;  // clients
  sc_core::sc_event due_;
};

}  // namespace weft
