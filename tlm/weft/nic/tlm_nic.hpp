#pragma once

#include <memory>
#include <vector>

#include "weft/base/time_grid.hpp"
#include "weft/base/timetable.hpp"
#include "weft/nic/nic.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_gate.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/transport/receiver.hpp"
#include "weft/transport/sender.hpp"

namespace weft {

/// The NIC at `tlm`: the same sender and receiver as the core, called once a packet.
class TlmNic final : public Nic {
 public:
  TlmNic(const sc_core::sc_module_name& name, const NicSpec& spec, Host& host);

 private:
  struct End {
    explicit End(const BufferSpec& peer) : credits(peer) {}

    Ring<Transmission> arriving;
    std::uint32_t delivered = 0;  // of those; they wait out the NIC's latency
    bool awaits_turn = false;     // the first of those has one of the receive engine, at its timer
    Ring<Header> replies;
    Time open_at{};
    Time beats_end{};  // a port moves no more than a beat a cycle
    CreditReturner returner;
    CreditCounter credits;
  };

  void start() override;
  Time advance(Time until) override;
  void accept(int port, const Transmission& arrival, PacketHandle handle) override;
  void on_credit(int port, Time arrival) override;

  void step(Time now);
  void deliver_before(Time until);
  bool has_receive_turn(int port, Time now);
  void occupy_engine(Time now);
  void take_arrival(int port, Time now);
  void free_slot(int port, const Header& header, Time now);
  void drain(Time now);
  void open_gate(int port, Time now);
  void open_post(Time now);
  void share_memory_with_posts(Time now);
  void serve_timers(Time now);
  void obey(const Command& command, Time now);
  void reply(int port, const Header& header);
  void follow(std::uint16_t connection, const Sender::Step& step, Time now);
  std::uint64_t down_ports(Time now) const;
  Time next_work() const;
  void run_engine(Time now);
  bool issue(Time now);
  void put(int port, const Header& header, Time now);
  LaneSet open_lanes(int port, Time now);
  Time post_due() const;
  Cycle cycle(Time now) const { return edges_.steps_in(now); }

  int engine_timer() const { return port_count(); }

  Time period_;
  TimeGrid edges_{period_};
  Lanes lanes_ = spec().lanes();
  Time intake_;  // from the pins to the engine
  Time posts_free_at_{};
  Time engine_free_at_{};
  Time receive_free_at_{};
  Time data_free_at_{};  // a lone connection takes two cycles to come round again
  Time flips_at_ = kNever;
  int replies_ = 0;
  bool starved_ = false;  // a credit may let it send
  Timetable timers_;      // one for each port's arrivals, then the engine's
  std::vector<End> ends_;
  std::vector<CreditGate> gates_;  // by port, with dma
  std::unique_ptr<Sender> sender_;
  Receiver receiver_;
};

}  // namespace weft
