#pragma once

#include <memory>
#include <vector>

#include "weft/base/port_set.hpp"
#include "weft/base/time_grid.hpp"
#include "weft/base/timetable.hpp"
#include "weft/nic/nic.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_gate.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/transport/context_access.hpp"
#include "weft/transport/receiver.hpp"
#include "weft/transport/sender.hpp"

namespace weft {

/// The NIC at `tlm`: the same sender and receiver as the core, called once a packet.
///
/// A job happens at the time of its step, so its causes count from the pipeline's length later.
class TlmNic final : public Nic {
 public:
  TlmNic(const sc_core::sc_module_name& name, const NicSpec& spec, Host& host);

  // For fast-forward.
  /// Takes whole packets off a message, from within `Host::departing`. It must have more left.
  void shorten(std::uint16_t connection, std::uint64_t bytes) {
    sender_->shorten(connection, bytes);
    report_shortened(connection, bytes);
  }
  void note_skip(std::uint16_t connection, Time length) {
    firmware().note_skip(connection, length);
  }

 private:
  /// A step that waits for the engine, or for its context.
  struct Job {
    enum class Kind : std::uint8_t { obey, hear, check_timer, release, emit };

    Kind kind = Kind::emit;
    SendQueue::Turn turn{};  // for all kinds: the connection
    Header header;
    Command command;
  };
  template <class Item>
  struct Timed {
    Time at;
    Item item;
  };
  template <class Item>
  using TimedQueue = Ring<Timed<Item>>;

  struct End {
    explicit End(const BufferSpec& peer) : credits(peer) {}

    Ring<PooledPacket> arriving;
    std::uint32_t delivered = 0;  // of those; they wait out the NIC's latency
    bool awaits_turn = false;     // the first of those has one of the receive engine, at its timer
    TimedQueue<Header> replies;
    Time beats_end{};  // a port moves no more than a beat a cycle
    CreditReturner returner;
    CreditCounter credits;
  };

  void start() override;
  Time advance(Time until) override;
  void accept(PooledPacket packet) override;
  void on_credit(int port, Time arrival) override;
  void prefetch_for(std::size_t packets) const override;
  void prefetch_for_turn() const override;

  template <class Item>
  static Time first_of(const TimedQueue<Item>& queue) {
    return queue.empty() ? kNever : queue.front().at;
  }

  void step(Time now, bool has_chore);
  void begin_chores(Time now);
  void deliver_before(Time until);
  Time due_at(const Transmission& arrival) const;
  bool has_receive_turn(int port, Time now);
  void take_arrival(int port, Time now);
  void free_slot(int port, const Header& header, Time now);
  void drain(Time now);
  void open_gate(int port, Time now);
  void requeue_until(Time now);
  void open_post(Time now);
  void serve_timers(Time now);
  void obey(const Command& command, Time now);
  void reply(int port, const Header& header, Time at);
  void submit(const Job& job, Time now);
  void carry_out(const Job& job, Time now);
  Sender::Step step_of(const Job& job, Cycle now);
  std::uint64_t down_ports(Time now) const;
  /// Of any work but that of `timers_`. Most steps have none.
  Time next_chore() const;
  void run_engine(Time now);
  void issue(Time now);
  void put(int port, const Header& header, Time now);
  LaneSet open_lanes(int port, Time now);
  Time post_due() const;
  Cycle cycle(Time now) const { return edges_.steps_in(now); }

  int engine_timer() const { return port_count(); }

  Time period_;
  TimeGrid edges_{period_};
  Lanes lanes_ = spec().lanes();
  Time added_;
  Time to_step_ = kChoiceToStep * period_;
  Time credit_to_step_ = (kCreditToOpen + kChoiceToStep) * period_;
  Time posts_free_at_{};
  Time engine_free_at_{};
  Time memory_free_at_{};  // the connections', which each step and each post writes
  Time receive_free_at_{};
  Time flips_at_ = kNever;
  int replies_ = 0;
  bool starved_ = false;  // a credit may let it send
  bool has_outages_ = false;
  SmallPortSet undelivered_;   // the ports with packets whose last bits are still to come
  std::vector<Time> open_at_;  // by port; apart from `ends_`, since each step reads them all
  Timetable timers_;           // one for each port's arrivals, then the engine's
  std::vector<End> ends_;
  std::vector<CreditGate> gates_;  // by port, with dma
  TimedQueue<std::uint16_t> requeued_;
  TimedQueue<Job> jobs_;
  ContextAccess send_access_;  // these two count in picoseconds
  ContextAccess receive_access_;
  std::unique_ptr<Sender> sender_;
  Receiver receiver_;
};

}  // namespace weft
