#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "weft/base/random.hpp"
#include "weft/base/ring.hpp"
#include "weft/checkers/credit_checker.hpp"
#include "weft/checkers/pause_checker.hpp"
#include "weft/checkers/retry_checker.hpp"
#include "weft/link/impairments.hpp"
#include "weft/link/packet_pool.hpp"
#include "weft/link/stall_meter.hpp"
#include "weft/link/wire.hpp"

namespace weft {

class Device;
class Sockets;

/// What has crossed one port, seen from the link.
struct PortStatistics {
  PortCounters counters;
  Time busy{};  ///< sending
  Incidents incidents;
  std::vector<Time> last_losses;  ///< by outage of the link: when its last victim was sent, or 0
};

/// A packet's times at the sending end.
struct Departure {
  Time start;
  Time end;
  Rate rate;
  bool bad = false;  ///< its tail must be marked
};

/// One end of a link: the wire that leaves it, the credits that come back, and their checkers.
class Port {
 public:
  /// Keeps a reference to `buffer`.
  Port(Device& owner, int index, const BufferSpec& buffer);
  Port(Port&&) = delete;
  ~Port();

  /// Describes the link and its far end. `connect` does this; call it yourself before you bind
  /// `sockets()` to a module of your own.
  void attach(const LinkSpec& link, const BufferSpec& peer);
  /// They are made at the first call, which comes before the simulation starts.
  Sockets& sockets();

  bool attached() const { return attached_; }
  /// What this port's input offers.
  const BufferSpec& buffer() const { return buffer_; }
  const BufferSpec& peer_buffer() const { return checker_.peer(); }
  const Wire& wire() const { return wire_; }
  const LinkSpec& link() const { return wire_.spec(); }
  const PortStatistics& statistics() const { return statistics_; }
  const CreditChecker& credit_checker() const { return checker_; }

  /// The lanes that the far end has paused.
  LaneSet paused_lanes() const { return pauses_.paused(); }
  /// Those that this port has paused there.
  LaneSet pausing_lanes() const { return pausing_; }
  void count(const Incident& incident) { ++statistics_.incidents[incident]; }

  /// Null until the far end has held a lane up.
  StallMeter* stalls() { return stalls_.get(); }

  /// Puts a packet on the wire, as soon after `earliest` as the wire is free. It has its
  /// header, metadata, rate and frame, and is given the rest.
  Departure send(PooledPacket packet, Time earliest);
  void return_credit(const Credit& credit, Time at);

  // Where the link retries.
  Departure replay(const Header& header, const Frame& frame, Time earliest);
  void return_receipt(const Receipt& receipt, Time at);
  Time next_receipt() const { return faults_ ? first_of(faults_->receipts) : kNever; }
  Receipt take_receipt();
  /// Null on other links.
  const RetryChecker* retry_checker() const { return retries_.get(); }

  Time next_credit() const { return next_credit_; }
  Credit take_credit();
  /// Gives `counter` the credits that have come by `time`, and returns its open lanes.
  LaneSet open_lanes(auto& counter, Time time) {
    while (next_credit() <= time) counter.update(take_credit());
    return counter.open_lanes();
  }

 private:
  friend class Device;
  friend class Sockets;
  friend void connect(Port& one, Port& other, const LinkSpec& link);

  /// What only a link that can lose or damage packets needs.
  struct Faults {
    Impairments impairments;
    Ring<CreditReturn> refunds;  // of lost packets; a total here is one packet's cells
    PerLane<> refunded;
    Ring<ReceiptReturn> receipts;
  };

  template <class Return>
  static Time first_of(const Ring<Return>& returns) {
    return returns.empty() ? kNever : returns.front().arrival;
  }
  void join(Port& far_end);
  Time next_refund() const { return faults_ ? first_of(faults_->refunds) : kNever; }
  Departure transmit(PooledPacket packet, Time earliest);
  /// False if the far end does not get it.
  bool survives(Transmission& outgoing, Time start);
  /// To the far end, through the sockets only if that is no Port.
  template <class Message>
  void pass(const Message& message);
  template <class Message>
  void send_on_socket(const Message& message);
  void pass_at_once(PooledPacket packet);
  bool is_possible(const Header& header) const {
    return header.lane < lanes_ && header.length >= kHeaderBytes;
  }
  LaneSet closed_lanes() const {
    return peer_buffer().uses_credit() ? checker_.closed_lanes() : pauses_.paused();
  }
  /// Null if there is nothing to note.
  StallMeter* meter_for(LaneSet closed) {
    if (closed != 0 && !stalls_) start_metering();
    return stalls_.get();
  }
  void start_metering();
  void expect(Ring<CreditReturn>& source, const CreditReturn& credit);
  void note_credit(Time arrival);
  void settle_fate(Transmission& transmission, Time start);
  void lose(const Transmission& transmission, Reason reason, Time start);
  void receive(const Transmission& transmission);
  void receive(PooledPacket packet);
  /// To its own device, once it has been checked.
  void hand_over(PooledPacket packet);
  void receive(const CreditReturn& credit);
  void receive(const ReceiptReturn& receipt);
  // Plain arguments keep the making of messages out of the callers' way.
  [[noreturn, gnu::cold]] void fail(Time at, const char* what,
                                    const Header* packet = nullptr) const;

  // What every packet needs comes first, so that it takes few lines of the cache.
  Device& owner_;
  Port* far_end_ = nullptr;  // null if it is no Port
  Device* far_device_ = nullptr;
  std::int16_t far_index_ = 0;
  int index_;
  int lanes_;
  bool attached_ = false;
  LaneSet pausing_ = 0;
  Time next_credit_ = kNever;
  std::unique_ptr<Faults> faults_;  // null if its link is sound, and does not retry
  std::unique_ptr<RetryChecker> retries_;
  std::unique_ptr<StallMeter> stalls_;
  Wire wire_;
  PauseChecker pauses_;
  CreditChecker checker_;
  PortStatistics statistics_;
  const BufferSpec& buffer_;
  Ring<CreditReturn> credits_;
  std::unique_ptr<Sockets> sockets_;
};

/// Joins two ports with a link. They call each other, and need no sockets.
void connect(Port& one, Port& other, const LinkSpec& link);

}  // namespace weft
