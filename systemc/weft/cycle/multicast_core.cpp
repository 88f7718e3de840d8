// The twin of rtl/multicast: the crossbar, with replicators and a queue of copies for each link.

#include <algorithm>
#include <optional>
#include <vector>

#include "weft/base/delay_line.hpp"
#include "weft/base/ring.hpp"
#include "weft/cycle/cores.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/protocol/counters.hpp"

namespace weft {
namespace {

/// From a packet's start until its credit is counted exactly.
constexpr Cycle kStartToSettled = 1 + kChargeToOpen;
/// A cycle longer than at other ports, so that no credit is counted before its packet.
constexpr Cycle kLinkCreditToOpen = 1 + kCreditToOpen;

/// A beat that has a header of its own.
struct CopiedBeat {
  Header header;
  Beat beat;

  Beat shown() const { return {&header, beat.handle, beat.index, beat.last, beat.tail}; }
};

/// One link, on which the crossbar's packets and copies take turns.
class CopyPort {
 public:
  explicit CopyPort(const BufferSpec& peer)
      : credits_(peer), open_(credits_.open_lanes()), told_(peer.lanes.all()) {}

  int queued() const { return static_cast<int>(copies_.size()); }
  const PortCounters& counters() const { return counters_; }
  bool starts() const { return starts_; }
  bool is_settling() const { return !charges_.empty() || !credits_come_.empty() || has_news(); }

  /// Takes the link's pins, and leaves them as the crossbar is to see them.
  void take(Cycle now, PortInputs& pins, const Beat& offered) {
    if (pins.rx.valid() && pins.rx.index == 0) count_rx(counters_, *pins.rx.header);
    if (pins.credit.valid) credits_come_.push(now + kLinkCreditToOpen, pins.credit);
    pins.credit = has_news() ? Credit{.valid = true, .total = ~open_} : Credit{};
    if (has_sent_) told_ = open_;
    if (starts_) {
      has_sent_ = true;
      credits_.promise(offered.header->lane);
      charges_.push(now + kStartToSettled, *offered.header);
      was_copy_ = is_copy_;
    }
    const bool sends = offered.valid() && pins.tx_ready;
    if (sends && offered.index == 0) count_tx(counters_, *offered.header);
    is_sending_ = (starts_ || is_sending_) && !(sends && offered.last);
    if (sends && is_copy_) copies_.pop();
    pins.tx_ready = sends && !is_copy_;
  }

  void add_copy(const CopiedBeat& beat) { copies_.push(beat); }

  /// What the link is offered in the cycle `next`.
  Beat offer(Cycle next, const Beat& unicast) {
    charges_.drain(next, [&](const Header& sent) { credits_.settle(sent.lane, sent.length); });
    credits_come_.drain(next, [&](const Credit& credit) { credits_.update(credit); });
    open_ = credits_.open_lanes();
    const Beat copy = copies_.empty() ? Beat{} : copies_.front().shown();
    const auto can_send = [&](const Beat& beat) {
      return beat.valid() && (open_ >> beat.header->lane & 1U) != 0;
    };
    starts_ = !is_sending_ && (can_send(unicast) || can_send(copy));
    is_copy_ = is_sending_ ? was_copy_ : can_send(copy) && !(can_send(unicast) && was_copy_);
    return !(starts_ || is_sending_) ? Beat{} : is_copy_ ? copy : unicast;
  }

 private:
  bool has_news() const { return has_sent_ && open_ != told_; }

  CreditCounter credits_;
  LaneSet open_;
  LaneSet told_;
  DelayLine<Header> charges_;
  DelayLine<Credit> credits_come_;
  Ring<CopiedBeat> copies_;
  PortCounters counters_;
  bool has_sent_ = false;
  bool starts_ = false;
  bool is_copy_ = false;
  bool was_copy_ = false;
  bool is_sending_ = false;
};

/// The `cycle` model of weft_multicast_switch.
class CycleMulticast final : public SwitchCore {
 public:
  void reset(const SwitchSetup& setup) override {
    setup_ = &setup;
    inner_setup_ = setup.behind_replicators();
    crossbar_->reset(inner_setup_);
    inner_.ports.assign(inner_setup_.spec.ports, {.tx_speed = setup.fastest_port.mbps()});
    ports_.clear();
    for (const BufferSpec& peer : setup.peers) ports_.emplace_back(peer);
    replicators_.assign(setup.groups.replicators, {});
    owned_ = {};
    next_ = 0;
    pins_ = {.ports = std::vector<PortOutputs>(ports_.size())};
  }

  const CoreOutputs& outputs() const override { return pins_; }
  PortCounters counters(int port) const override {
    return counted_from(setup_->counters_from, ports_[port].counters());
  }

  void tick(Cycle now, const CoreInputs& inputs) override {
    const bool has_moved = arbitrate();
    std::ranges::copy(inputs.ports, inner_.ports.begin());
    inner_.route_change = inputs.route_change;
    bool has_sent = false;
    for (std::size_t port = 0; port < ports_.size(); ++port) {
      has_sent |= pins_.ports[port].tx.valid() && inputs.ports[port].tx_ready;
      ports_[port].take(now, inner_.ports[port], pins_.ports[port].tx);
    }
    bool is_busy = has_moved || has_sent;
    for (std::size_t index = 0; index < replicators_.size(); ++index) is_busy |= replicate(index);
    crossbar_->tick(now, inner_);

    const CoreOutputs& crossed = crossbar_->outputs();
    for (std::size_t port = 0; port < ports_.size(); ++port) {
      pins_.ports[port] = crossed.ports[port];
      pins_.ports[port].tx = ports_[port].offer(now + 1, crossed.ports[port].tx);
      is_busy |= ports_[port].starts() || ports_[port].is_settling();
    }
    for (std::size_t index = 0; index < replicators_.size(); ++index)
      is_busy |= replicators_[index].phase != Phase::asking && offered_to(index).valid();
    pins_.wake = is_busy ? now + 1 : crossed.wake;
  }

 private:
  enum class Phase : std::uint8_t { idle, looking_up, asking, copying };

  struct Replicator {
    Phase phase = Phase::idle;
    const std::vector<int>* members = nullptr;
    bool is_eligible = false;
    bool is_granted = false;
    std::optional<CopiedBeat> taken;  // in the last cycle
  };

  const Beat& offered_to(std::size_t replicator) const {
    return crossbar_->outputs().ports[ports_.size() + replicator].tx;
  }

  /// Grants one that was eligible in the last cycle, or finds those that are now. False if neither.
  bool arbitrate() {
    const std::size_t count = replicators_.size();
    for (std::size_t turn = 0; turn < count; ++turn) {
      const std::size_t index = (next_ + turn) % count;
      if (!replicators_[index].is_eligible) continue;
      for (Replicator& each : replicators_) each.is_eligible = false;
      replicators_[index].is_granted = true;
      next_ = index + 1;
      return true;
    }
    const auto is_available = [&](int port) {
      return !owned_.has(port) && ports_[port].queued() <= setup_->copy_limit();
    };
    for (Replicator& each : replicators_)
      each.is_eligible =
          each.phase == Phase::asking && std::ranges::all_of(*each.members, is_available);
    return std::ranges::any_of(replicators_, &Replicator::is_eligible);
  }

  /// False if it stays as it is.
  bool replicate(std::size_t index) {
    Replicator& own = replicators_[index];
    const std::optional<CopiedBeat> taken = std::exchange(own.taken, std::nullopt);
    for (std::size_t place = 0; taken && place < own.members->size(); ++place) {
      const int port = (*own.members)[place];
      ports_[port].add_copy(*taken);
      if (taken->beat.last) owned_.remove(port);
    }
    const Beat& offered = offered_to(index);
    const Phase before = own.phase;
    inner_.ports[ports_.size() + index].tx_ready = before == Phase::copying;
    if (before == Phase::idle && offered.valid()) {
      own.phase = Phase::looking_up;
    } else if (before == Phase::looking_up) {
      own.members = &setup_->groups.copies.at(offered.header->destination);
      own.phase = Phase::asking;
    } else if (std::exchange(own.is_granted, false)) {
      for (const int port : *own.members) owned_.add(port);
      own.phase = Phase::copying;
    } else if (before == Phase::copying && offered.valid()) {
      own.taken = {*offered.header, offered};
      if (offered.last) own.phase = Phase::idle;
    }
    return taken || own.taken || own.phase != before;
  }

  const SwitchSetup* setup_ = nullptr;
  SwitchSetup inner_setup_;
  std::unique_ptr<SwitchCore> crossbar_ = make_crossbar_core();
  CoreInputs inner_;
  std::vector<CopyPort> ports_;
  std::vector<Replicator> replicators_;
  PortSet owned_;
  std::size_t next_ = 0;  // replicator, in the arbiter's turn
  CoreOutputs pins_;
};

}  // namespace

std::unique_ptr<SwitchCore> make_multicast_core() { return std::make_unique<CycleMulticast>(); }

}  // namespace weft
