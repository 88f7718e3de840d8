// The twin of rtl/nic. A tick runs the stages in an order in which each sees what its registers
// held at the clock edge.

#include <algorithm>

#include "weft/base/ring.hpp"
#include "weft/cycle/cores.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_returner.hpp"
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
  explicit NicPort(const BufferSpec& peer) : credits(peer) {}

  LaneSet open_lanes() const { return staged <= kNicStagedBytes ? credits.open_lanes() : 0; }

  Ring<Header> staging;
  std::uint32_t staged = 0;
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
};

class CycleNic final : public NicCore {
 public:
  void reset(const NicSetup& setup) override;
  const CoreOutputs& outputs() const override { return pins_; }
  void tick(Cycle now, const CoreInputs& inputs) override;
  PortCounters counters(int port) const override {
    return counted_from(counters_from_, ports_[port].counters);
  }

 private:
  void run_send_engine(Cycle now, std::uint64_t down);
  Sender::Step finish_job(Cycle now);
  bool choose_feedback(Cycle now);
  bool choose_reply(std::uint64_t down);
  void choose_data(std::uint64_t down);
  void advance_posts(Cycle now);
  std::uint64_t receivable_ports(Cycle now) const;
  void run_receive_engine(std::uint64_t candidates);
  void stage(int port, const Header& header);
  Header take(int port, Ring<Delayed<Header>>& queue);
  void take_pins(int port, const PortInputs& pins, Cycle now);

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
  ports_ = std::vector<NicPort>(setup.peers.begin(), setup.peers.end());
  posts_ = {};
  post_ = {};
  command_ = {};
  job_ = {};
  counted_port_ = -1;
  next_receive_port_ = 0;
  pins_ = {};
  pins_.ports.resize(ports_.size());
}

void CycleNic::tick(Cycle now, const CoreInputs& inputs) {
  busy_ = post_.valid || job_.kind != Job::Kind::none || counted_port_ >= 0;
  pins_.sent = {};
  pins_.taken = {};
  pins_.received = {};
  if (pins_.send_event.valid) pins_.send_event = {};
  if (pins_.receive_event.valid) pins_.receive_event = {};
  pins_.wake = kNoCycle;
  std::uint64_t down = 0;
  for (int port = 0; port < spec_->ports; ++port) {
    pins_.ports[port].credit = {};
    down |= std::uint64_t{inputs.ports[port].link_down} << port;
  }

  const std::uint64_t receivable = receivable_ports(now);
  run_send_engine(now, down);
  run_receive_engine(receivable);

  if (inputs.post.valid) posts_.push({now + 1 + added_cycles_, inputs.post});
  if (inputs.command.valid) {
    command_ = inputs.command;
    busy_ = true;
  }
  pins_.command_ready = !command_.valid;
  wake_for(posts_, now);
  wake_for(sender_->next_timer(), now);
  wake_for(sender_->next_release(), now);
  for (int port = 0; port < spec_->ports; ++port) take_pins(port, inputs.ports[port], now);
  if (busy_) pins_.wake = now + 1;
}

void CycleNic::run_send_engine(Cycle now, std::uint64_t down) {
  const std::uint16_t connection = job_.connection;
  const Sender::Step step = finish_job(now);
  pins_.sent = step.sent;
  if (step.event.valid) pins_.send_event = step.event;

  // A post and a job share the one write port of the connections' memory.
  const bool stepping = job_.kind != Job::Kind::none && job_.kind != Job::Kind::reply;
  const bool post_stalls = post_.valid && stepping && (lanes_.has_control || !step.sent.valid);
  job_.kind = Job::Kind::none;
  if (!post_stalls && !choose_feedback(now) && !(lanes_.has_control && choose_reply(down))) {
    choose_data(down);
  }
  busy_ |= job_.kind != Job::Kind::none;
  if (step.ready) sender_->requeue(connection);
  if (!post_stalls) advance_posts(now);
}

Sender::Step CycleNic::finish_job(Cycle now) {
  switch (job_.kind) {
    case Job::Kind::obey:
      return sender_->obey(job_.command, now);
    case Job::Kind::hear:
      return sender_->hear(job_.header, now);
    case Job::Kind::check_timer:
      return sender_->check_timer(job_.connection, now);
    case Job::Kind::release:
      return sender_->release(job_.connection, now);
    case Job::Kind::emit: {
      const Sender::Step step = sender_->emit(job_.connection, now);
      if (step.packet) stage(job_.port, *step.packet);
      return step;
    }
    case Job::Kind::reply:
      stage(job_.port, job_.header);
      break;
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
  for (int port = 0; port < spec_->ports; ++port) {
    if (!is_due(ports_[port].acks, now)) continue;
    const Header ack = take(port, ports_[port].acks);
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

bool CycleNic::choose_reply(std::uint64_t down) {
  std::uint64_t open = 0;
  for (int port = 0; port < spec_->ports; ++port) {
    if ((ports_[port].open_lanes() & lanes_.control()) == 0) continue;
    open |= std::uint64_t{1} << port;
    Ring<Header>& replies = ports_[port].replies;
    if (replies.empty()) continue;
    job_ = {Job::Kind::reply, 0, port, replies.front()};
    replies.pop();
    return true;
  }
  open &= alive(command_.ports, down);
  if (!command_.valid || open == 0) return false;
  job_ = {Job::Kind::reply, 0, std::countr_zero(open), notice(command_, *spec_)};
  command_.valid = false;
  return true;
}

void CycleNic::choose_data(std::uint64_t down) {
  if (const auto turn = sender_->next([&](int port) { return ports_[port].open_lanes(); }, down)) {
    job_.kind = Job::Kind::emit;
    job_.connection = turn->connection;
    job_.port = turn->port;
  }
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
  for (int port = 0; port < spec_->ports; ++port) {
    // One reply slot is kept for the packet that may be in the second stage.
    if (is_due(ports_[port].data, now) && ports_[port].replies.size() < kNicAckSlots - 1) {
      ports |= std::uint64_t{1} << port;
    }
  }
  return ports;
}

void CycleNic::run_receive_engine(std::uint64_t candidates) {
  if (counted_port_ >= 0) {
    const Receiver::Outcome outcome = receiver_->accept(counted_);
    pins_.received = outcome.received;
    pins_.receive_event = outcome.event;
    if (outcome.kept) pins_.taken = {true, *outcome.kept, static_cast<std::uint8_t>(counted_port_)};
    if (outcome.reply) ports_[counted_port_].replies.push(*outcome.reply);
    counted_port_ = -1;
  }
  // A port returns one credit a cycle.
  if (job_.kind == Job::Kind::hear) candidates &= ~(std::uint64_t{1} << job_.port);
  if (candidates == 0) return;
  counted_port_ = first_from(candidates, next_receive_port_);
  next_receive_port_ = counted_port_ + 1;
  counted_ = take(counted_port_, ports_[counted_port_].data);
  busy_ = true;
}

void CycleNic::stage(int port, const Header& header) {
  ports_[port].credits.charge(header.lane, header.length);
  ports_[port].staged += header.length;
  ports_[port].staging.push(header);
}

Header CycleNic::take(int port, Ring<Delayed<Header>>& queue) {
  const Header header = queue.front().item;
  queue.pop();
  pins_.ports[port].credit = ports_[port].returner.free(header.lane, 1);
  return header;
}

void CycleNic::take_pins(int index, const PortInputs& pins, Cycle now) {
  NicPort& port = ports_[index];
  Beat& tx = pins_.ports[index].tx;
  if (tx.valid() && pins.tx_ready) {
    const Header& header = port.staging.front();
    const bool was_full = port.staged > kNicStagedBytes;
    if (tx.index == 0) count_tx(port.counters, header);
    port.staged -= tx.last ? header.length - tx.index * kNicBeatBytes : kNicBeatBytes;
    port.beats_sent = tx.last ? 0 : tx.index + 1;
    if (tx.last) port.staging.pop();
    busy_ |= was_full && port.staged <= kNicStagedBytes;
  }
  tx = {};
  if (!port.staging.empty()) {
    const Header& header = port.staging.front();
    tx = {&header, 0, port.beats_sent, header.length <= (port.beats_sent + 1) * kNicBeatBytes};
  }

  if (pins.credit.valid) {
    port.credits.update(pins.credit);
    busy_ = true;
  }
  if (pins.rx.valid() && pins.rx.index == 0) {
    port.arriving = *pins.rx.header;
    count_rx(port.counters, port.arriving);
  }
  if (pins.rx.valid() && pins.rx.last) {
    if (pins.rx.tail != Tail::good) port.arriving.kind = Kind::bad;
    (is_for_receiver(port.arriving.kind) ? port.data : port.acks)
        .push({now + 1 + added_cycles_, port.arriving});
  }
  wake_for(port.data, now);
  wake_for(port.acks, now);
}

}  // namespace

std::unique_ptr<NicCore> make_nic_core() { return std::make_unique<CycleNic>(); }

}  // namespace weft
