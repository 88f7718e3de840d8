// The twin of rtl/nic. A tick runs the stages in an order in which each sees what its registers
// held at the clock edge.

#include <algorithm>

#include "weft/base/ring.hpp"
#include "weft/cycle/cores.hpp"
#include "weft/cycle/staged_bytes.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/protocol/counters.hpp"
#include "weft/transport/control_packets.hpp"
#include "weft/transport/receiver.hpp"
#include "weft/transport/sender.hpp"

namespace weft {
namespace {

template <class Item>
struct Delayed {
  Cycle due;
  Item item;
};

template <class Item>
bool is_due(const Ring<Delayed<Item>>& queue, Cycle now) {
  return !queue.empty() && queue.front().due <= now;
}

struct NicPort {
  NicPort(int index, int beat_bytes, const BufferSpec& peer)
      : staged(index, beat_bytes, kNicStagedBeats * beat_bytes), credits(peer) {}

  LaneSet open_lanes(Cycle now) const {
    return staged.room_from() <= now ? credits.open_lanes() : 0;
  }

  Ring<Header> staging;
  StagedBytes staged;
  std::uint16_t beats_sent = 0;
  Header arriving;
  Ring<Delayed<Header>> data;
  Ring<Delayed<Header>> acks;
  Ring<Header> replies;
  PortCounters counters;
  CreditReturner returner;
  CreditCounter credits;
};

/// What the send engine has chosen to do in its second stage.
struct Job {
  enum class Kind : std::uint8_t { none, obey, hear, check_timer, release, reply, emit };

  Kind kind = Kind::none;
  std::uint16_t connection = 0;
  int port = 0;
  Header header;
  Command command;
  bool passes = false;
};

/// The `cycle` model of weft_nic.
class CycleNic final : public NicCore {
 public:
  void reset(const NicSetup& setup) override;
  const CoreOutputs& outputs() const override { return pins_; }
  void tick(Cycle now, const CoreInputs& inputs) override;
  PortCounters counters(int port) const override {
    return counted_from(counters_from_, ports_[port].counters);
  }

  std::optional<BodySkipping> skip_bodies(const MiddleBeats& bench) override;

 private:
  void clear_pulses();
  void run_send_engine(Cycle now, const CoreInputs& inputs);
  bool finish_job(Cycle now);
  Sender::Step step_of_job(Cycle now);
  bool choose_feedback(Cycle now);
  void choose_packet(Cycle now, const CoreInputs& inputs);
  bool choose_reply(Cycle now, std::uint64_t down);
  void advance_posts(Cycle now);
  std::uint64_t receivable_ports(Cycle now) const;
  void count_packet();
  void choose_arrival(std::uint64_t candidates);
  void stage(int port, const Header& header);
  Header take(int port, Ring<Delayed<Header>>& queue, std::uint64_t& holders);
  void take_pins(int port, const PortInputs& pins, Cycle now);
  void send_beat(int port);
  void offer_beat(int port);
  void find_wake(Cycle now);

  bool has_packets() const { return !sender_->idle() || with_replies_ != 0 || command_.valid; }
  /// The RTL then asks for the next cycle, whether or not it has a packet.
  void allow_sending() { busy_ |= !skips_bodies_ || has_packets(); }

  template <class Item>
  void wake_for(const Ring<Delayed<Item>>& queue, Cycle now) {
    if (!queue.empty()) wake_for(queue.front().due, now);
  }
  void wake_for(Cycle due, Cycle now) {
    if (due > now) pins_.wake = std::min(pins_.wake, due);
  }

  const NicSpec* spec_ = nullptr;
  Lanes lanes_;
  Cycle added_cycles_ = 0;
  std::uint64_t counters_from_ = 0;
  std::unique_ptr<Sender> sender_;
  std::unique_ptr<Receiver> receiver_;
  std::vector<NicPort> ports_;
  Ring<Delayed<Post>> posts_;
  Post post_;
  Command command_;
  Job job_;
  int counted_port_ = -1;  // of the packet in the receive engine's second stage
  Header counted_;
  int next_receive_port_ = 0;
  // Sets of ports.
  std::uint64_t with_data_ = 0;
  std::uint64_t with_acks_ = 0;
  std::uint64_t with_replies_ = 0;
  std::uint64_t sending_ = 0;
  std::uint64_t crediting_ = 0;
  bool skips_bodies_ = false;
  bool busy_ = false;
  CoreOutputs pins_;
};

void CycleNic::reset(const NicSetup& setup) {
  spec_ = &setup.spec;
  lanes_ = spec_->lanes();
  added_cycles_ = spec_->added_cycles();
  counters_from_ = setup.counters_from;
  sender_ = std::make_unique<Sender>(setup);
  receiver_ = std::make_unique<Receiver>(setup.spec);
  ports_.clear();
  for (const BufferSpec& peer : setup.peers)
    ports_.emplace_back(std::ssize(ports_), spec_->beat_bytes, peer);
  with_data_ = with_acks_ = with_replies_ = sending_ = crediting_ = 0;
  skips_bodies_ = false;
  posts_ = {};
  post_ = {};
  command_ = {};
  job_ = {};
  counted_port_ = -1;
  next_receive_port_ = 0;
  pins_ = {};
  pins_.ports.resize(ports_.size());
}

std::optional<BodySkipping> CycleNic::skip_bodies(const MiddleBeats& bench) {
  skips_bodies_ = true;
  for (NicPort& port : ports_) port.staged.skip_bodies(bench);
  return BodySkipping{};
}

void CycleNic::tick(Cycle now, const CoreInputs& inputs) {
  busy_ = post_.valid || job_.kind != Job::Kind::none || counted_port_ >= 0;
  clear_pulses();
  const std::uint64_t receivable = receivable_ports(now);
  run_send_engine(now, inputs);
  if (counted_port_ >= 0) count_packet();
  if (receivable != 0) choose_arrival(receivable);

  if (inputs.post.valid) posts_.push({now + 1 + added_cycles_, inputs.post});
  if (inputs.command.valid) {
    if (pins_.command_ready) command_ = inputs.command;
    busy_ = true;
  }
  pins_.command_ready = !command_.valid;
  const auto take_port = [&](int port) { take_pins(port, inputs.ports[port], now); };
  if (skips_bodies_) inputs.eventful.for_each(take_port);
  for (int port = 0; !skips_bodies_ && port < spec_->ports; ++port) take_port(port);
  pins_.eventful.for_each([&](int port) { offer_beat(port); });
  pins_.wake = now + 1;
  if (!busy_) find_wake(now);
}

void CycleNic::clear_pulses() {
  if (pins_.sent.valid) pins_.sent = {};
  if (pins_.taken.valid) pins_.taken = {};
  if (pins_.received.valid) pins_.received = {};
  if (pins_.send_event.valid) pins_.send_event = {};
  if (pins_.receive_event.valid) pins_.receive_event = {};
  for_each_bit(std::exchange(crediting_, 0), [&](int port) { pins_.ports[port].credit = {}; });
  pins_.eventful.clear();
}

void CycleNic::find_wake(Cycle now) {
  pins_.wake = kNoCycle;
  wake_for(posts_, now);
  wake_for(sender_->next_timer(), now);
  wake_for(sender_->next_release(), now);
  for_each_bit(with_data_, [&](int port) { wake_for(ports_[port].data, now); });
  for_each_bit(with_acks_, [&](int port) { wake_for(ports_[port].acks, now); });
  if (has_packets())
    for_each_bit(sending_, [&](int port) { wake_for(ports_[port].staged.room_from(), now); });
}

void CycleNic::run_send_engine(Cycle now, const CoreInputs& inputs) {
  const std::uint16_t connection = job_.connection;
  const bool stepping = job_.kind != Job::Kind::none && job_.kind != Job::Kind::reply;
  const bool is_ready = job_.kind != Job::Kind::none && finish_job(now);

  // A post and a job share the one write port of the connections' memory.
  const bool post_stalls = post_.valid && stepping && (lanes_.has_control || !pins_.sent.valid);
  job_.kind = Job::Kind::none;
  if (!post_stalls && !choose_feedback(now) && has_packets()) choose_packet(now, inputs);
  busy_ |= job_.kind != Job::Kind::none;
  if (is_ready) sender_->requeue(connection);
  if (!post_stalls) advance_posts(now);
}

/// True if its connection is to be queued again.
bool CycleNic::finish_job(Cycle now) {
  const Sender::Step step = step_of_job(now);
  if (step.packet) stage(job_.port, *step.packet);
  pins_.sent = step.sent;
  if (step.event.valid) pins_.send_event = step.event;
  return step.ready;
}

Sender::Step CycleNic::step_of_job(Cycle now) {
  switch (job_.kind) {
    case Job::Kind::obey:
      return sender_->obey(job_.command, now);
    case Job::Kind::hear:
      return sender_->hear(job_.header, now);
    case Job::Kind::check_timer:
      return sender_->check_timer(job_.connection, now);
    case Job::Kind::release:
      return sender_->release(job_.connection, now);
    case Job::Kind::emit:
      return sender_->emit({job_.connection, job_.port, job_.passes}, now);
    case Job::Kind::reply:
      return {.packet = job_.header};
    case Job::Kind::none:
      break;
  }
  return {};
}

bool CycleNic::choose_feedback(Cycle now) {
  if (command_.valid && command_.op != CommandOp::send) {
    job_ = {.kind = Job::Kind::obey, .connection = command_.connection, .command = command_};
    command_.valid = false;
    return true;
  }
  for (std::uint64_t left = with_acks_; left != 0; left &= left - 1) {
    const int port = std::countr_zero(left);
    if (!is_due(ports_[port].acks, now)) continue;
    const Header ack = take(port, ports_[port].acks, with_acks_);
    job_ = {Job::Kind::hear, ack.connection, port, ack};
    return true;
  }
  if (sender_->next_timer() <= now) {
    job_ = {Job::Kind::check_timer, sender_->take_timer()};
  } else if (sender_->next_release() <= now) {
    job_ = {Job::Kind::release, sender_->take_release()};
  }
  return job_.kind != Job::Kind::none;
}

void CycleNic::choose_packet(Cycle now, const CoreInputs& inputs) {
  std::uint64_t down = 0;
  for (int port = 0; port < spec_->ports; ++port)
    down |= std::uint64_t{inputs.ports[port].link_down} << port;
  if (lanes_.has_control && (with_replies_ != 0 || command_.valid) && choose_reply(now, down))
    return;
  const auto turn = sender_->next([&](int port) { return ports_[port].open_lanes(now); }, down);
  if (!turn) return;
  job_.kind = Job::Kind::emit;
  job_.connection = turn->connection;
  job_.port = turn->port;
  job_.passes = turn->passes;
}

bool CycleNic::choose_reply(Cycle now, std::uint64_t down) {
  std::uint64_t open = 0;
  for (int port = 0; port < spec_->ports; ++port) {
    if ((ports_[port].open_lanes(now) & lanes_.control()) == 0) continue;
    open |= std::uint64_t{1} << port;
    Ring<Header>& replies = ports_[port].replies;
    if (replies.empty()) continue;
    job_ = {Job::Kind::reply, 0, port, replies.front()};
    replies.pop();
    if (replies.empty()) with_replies_ &= ~(std::uint64_t{1} << port);
    return true;
  }
  open &= alive(command_.ports, down);
  if (!command_.valid || open == 0) return false;
  job_ = {Job::Kind::reply, 0, std::countr_zero(open), notice(command_, *spec_)};
  command_.valid = false;
  return true;
}

void CycleNic::advance_posts(Cycle now) {
  if (post_.valid) {
    if (const Event opened = sender_->open(post_); opened.valid) pins_.send_event = opened;
  }
  post_.valid = false;
  if (!is_due(posts_, now)) return;
  post_ = posts_.front().item;
  posts_.pop();
  busy_ = true;
}

std::uint64_t CycleNic::receivable_ports(Cycle now) const {
  std::uint64_t ports = 0;
  for_each_bit(with_data_, [&](int port) {
    // One reply slot is kept for the packet that may be in the second stage.
    if (is_due(ports_[port].data, now) && ports_[port].replies.size() < kNicAckSlots - 1) {
      ports |= std::uint64_t{1} << port;
    }
  });
  return ports;
}

void CycleNic::count_packet() {
  const int port = std::exchange(counted_port_, -1);
  const Receiver::Outcome outcome = receiver_->accept(counted_);
  pins_.received = outcome.received;
  if (outcome.event.valid) pins_.receive_event = outcome.event;
  if (outcome.kept) pins_.taken = {true, *outcome.kept, static_cast<std::uint8_t>(port)};
  if (!outcome.reply) return;
  ports_[port].replies.push(*outcome.reply);
  with_replies_ |= std::uint64_t{1} << port;
}

void CycleNic::choose_arrival(std::uint64_t candidates) {
  // A port returns one credit a cycle.
  if (job_.kind == Job::Kind::hear) candidates &= ~(std::uint64_t{1} << job_.port);
  if (candidates == 0) return;
  counted_port_ = first_from(candidates, next_receive_port_);
  next_receive_port_ = counted_port_ + 1;
  counted_ = take(counted_port_, ports_[counted_port_].data, with_data_);
  busy_ = true;
}

void CycleNic::stage(int port, const Header& header) {
  ports_[port].credits.charge(header.lane, header.length);
  ports_[port].staged.add(header.length);
  ports_[port].staging.push(header);
  sending_ |= std::uint64_t{1} << port;
  pins_.eventful.add(port);
}

Header CycleNic::take(int port, Ring<Delayed<Header>>& queue, std::uint64_t& holders) {
  const Header header = queue.front().item;
  queue.pop();
  if (queue.empty()) holders &= ~(std::uint64_t{1} << port);
  pins_.ports[port].credit = ports_[port].returner.free(header.lane, 1);
  crediting_ |= std::uint64_t{1} << port;
  pins_.eventful.add(port);
  return header;
}

void CycleNic::take_pins(int index, const PortInputs& pins, Cycle now) {
  NicPort& port = ports_[index];
  if (pins.tx_ready && pins_.ports[index].tx.valid()) send_beat(index);
  if (pins.credit.valid) {
    port.credits.update(pins.credit);
    allow_sending();
  }
  if (!pins.rx.valid()) return;
  if (pins.rx.index == 0 || skips_bodies_) {
    port.arriving = *pins.rx.header;
    count_rx(port.counters, port.arriving);
  }
  if (!pins.rx.last) return;
  if (pins.rx.tail != Tail::good) port.arriving.kind = Kind::bad;
  const bool is_data = is_for_receiver(port.arriving.kind);
  (is_data ? port.data : port.acks).push({now + 1 + added_cycles_, port.arriving});
  (is_data ? with_data_ : with_acks_) |= std::uint64_t{1} << index;
}

void CycleNic::send_beat(int index) {
  NicPort& port = ports_[index];
  const Beat& beat = pins_.ports[index].tx;
  const Header& header = port.staging.front();
  const bool was_full = port.staged.room_from() != 0;
  if (beat.index == 0) count_tx(port.counters, header);
  port.beats_sent = static_cast<std::uint16_t>(port.staged.take(beat, header.length));
  if (beat.last) {
    port.beats_sent = 0;
    port.staging.pop();
    if (port.staging.empty()) sending_ &= ~(std::uint64_t{1} << index);
  }
  if (was_full && port.staged.room_from() == 0) allow_sending();
  pins_.eventful.add(index);
}

void CycleNic::offer_beat(int index) {
  const NicPort& port = ports_[index];
  Beat& tx = pins_.ports[index].tx;
  tx = {};
  if (port.staging.empty()) return;
  const Header& header = port.staging.front();
  tx = {&header, 0, port.beats_sent,
        is_last_beat(port.beats_sent, spec_->beat_bytes, header.length)};
}

}  // namespace

std::unique_ptr<NicCore> make_nic_core() { return std::make_unique<CycleNic>(); }

}  // namespace weft
