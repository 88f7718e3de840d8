// The twin of rtl/crossbar. A tick runs the stages in an order in which each sees what its
// registers held at the clock edge.

#include <algorithm>
#include <optional>

#include "weft/base/failure.hpp"
#include "weft/base/pool.hpp"
#include "weft/base/ring.hpp"
#include "weft/cycle/cores.hpp"
#include "weft/cycle/staged_bytes.hpp"
#include "weft/policy/admission.hpp"
#include "weft/policy/backlog.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/policy/crossbar_pace.hpp"
#include "weft/policy/route_stage.hpp"
#include "weft/policy/scheduler.hpp"
#include "weft/protocol/counters.hpp"

namespace weft {
namespace {

/// From its arrival: it is written a cycle later, and can be taken a cycle after it has crossed.
constexpr int kThroughCycles = kWrittenToCrossed + kGrantToWire;

/// A packet inside the switch, and how many of its beats have passed each point.
struct Stored {
  Header header;
  Cycle written_at = 0;  // its latest beat
  PacketHandle handle = 0;
  std::uint16_t output = 0;
  std::uint16_t beats = 0;  // 0 until the last has been written
  std::uint16_t written = 0;
  std::uint16_t crossed = 0;
  std::uint16_t sent = 0;
  std::uint8_t arrival_lane = 0;
  Tail tail = Tail::good;
};

struct Input {
  struct Arrival {
    Cycle due;
    CrossbarRequest request;
  };

  // The route stage.
  std::uint32_t packet = 0;
  std::uint32_t speed = 0;
  std::uint16_t beat = 0;
  bool last = false;
  Tail tail = Tail::good;
  bool whole = false;
  bool announced = false;
  int beats_to_keep = 0;  // of a packet that is dropped or trimmed, fewer than will come

  Ring<Arrival> arrivals;
  Ring<Credit> credits;  // more than one only when output-queued
  CrossbarPace pace;
  CreditReturner returner;
  LaneSet paused = 0;           // as the sender was last told
  bool holds_bad_copy = false;  // of a packet that this link damaged; it has no credit
};

struct Output {
  Output(const SwitchSetup& setup, int port)
      : staged(port, setup.spec.beat_bytes(), setup.staged_limit()),
        backlog(setup.mark_seed(port), setup.rate_of(port)),
        credits(setup.peers[port]) {}

  // The connection.
  CrossbarRequest request{};
  Cycle until = 0;
  Cycle earliest_end = 0;  // for its last beat to cross, at one a cycle

  bool beat_read = false;
  bool crossed = false;
  bool is_unpaid = false;  // it is the bad copy that its input holds

  StagedBytes staged;
  Ring<std::uint32_t> staging;
  PortCounters counters;
  Backlog backlog;
  CreditCounter credits;
};

/// The `cycle` model of weft_switch.
class CycleSwitch final : public SwitchCore {
 public:
  void reset(const SwitchSetup& setup) override;
  const CoreOutputs& outputs() const override { return pins_; }
  void tick(Cycle now, const CoreInputs& inputs) override;
  PortCounters counters(int port) const override {
    return counted_from(setup_->counters_from, outputs_[port].counters);
  }

  std::optional<BodySkipping> skip_bodies(const MiddleBeats& bench) override;

 private:
  void route(int port, const CoreInputs& inputs, Cycle now);
  void change_route(const RouteChange* change);
  void carry(int port, Cycle now);
  void cross_beat(Output& output, Cycle now);
  void cross_skipping_body(Output& output, Cycle now);
  void disconnect(int port, Cycle now);
  void cross_header(Output& output, Header& header, Cycle now);
  void connect(const CrossbarRequest& request);
  void admit(int port, Cycle now);
  void write(int port, Cycle now);
  void scrap(int port);
  void take_pins(int port, const PortInputs& pins, Cycle now);
  void send_beat(int port, Cycle now);
  void drive_pins(int port);
  void update_room(int port, Cycle now);
  void decide(int port) {
    decided_.add(port);
    pins_.eventful.add(port);
    busy_ = true;
  }
  void wake_at(Cycle cycle) { pins_.wake = std::min(pins_.wake, cycle); }
  /// The RTL then asks for the next cycle, whether or not a packet waits.
  void allow_grant() { busy_ |= !skips_bodies_ || queued_ > 0; }

  const SwitchSetup* setup_ = nullptr;
  BufferSpec buffer_;
  bool skips_bodies_ = false;
  std::uint32_t cycles_per_byte_ = 0;
  int header_beats_ = 0;
  Cycle added_cycles_ = 0;
  std::optional<RouteChange> route_change_;
  std::unique_ptr<RouteStage> route_stage_;
  std::unique_ptr<Admission> admission_;  // null under credit
  std::unique_ptr<Scheduler> scheduler_;
  Pool<Stored> packets_;
  std::vector<Input> inputs_;
  std::vector<Output> outputs_;
  Availability free_{1};
  int queued_ = 0;         // packets in the scheduler
  ActivePorts routing_;    // inputs with a beat in the route stage
  ActivePorts decided_;    // those of the last tick
  ActivePorts delaying_;   // inputs with arrivals
  ActivePorts connected_;  // outputs
  ActivePorts draining_;   // outputs that will have room at a known time
  ActivePorts pulsed_;     // ports that show a credit
  bool busy_ = false;
  CoreOutputs pins_;
};

void CycleSwitch::reset(const SwitchSetup& setup) {
  const SwitchSpec& spec = setup.spec;
  setup_ = &setup;
  buffer_ = spec.buffer();
  skips_bodies_ = false;
  queued_ = 0;
  cycles_per_byte_ = setup.cycles_per_byte();
  header_beats_ = spec.header_beats();
  added_cycles_ = spec.added_cycles();
  route_change_.reset();
  route_stage_ = std::make_unique<RouteStage>(setup);
  admission_ = spec.uses_credit() ? nullptr : std::make_unique<Admission>(setup);
  scheduler_ = make_scheduler(setup);
  packets_ = {};
  inputs_.assign(spec.ports, {});
  outputs_.clear();
  free_ = Availability(spec.ports);
  routing_ = decided_ = delaying_ = connected_ = draining_ = pulsed_ = {};
  pins_ = {};
  pins_.ports.resize(spec.ports);
  for (int port = 0; port < spec.ports; ++port) {
    free_.lanes[port] = outputs_.emplace_back(setup, port).credits.open_lanes();
    free_.inputs.add(port);
    free_.outputs.add(port);
  }
}

std::optional<BodySkipping> CycleSwitch::skip_bodies(const MiddleBeats& bench) {
  const SwitchSpec& spec = setup_->spec;
  skips_bodies_ = true;
  for (Output& output : outputs_) output.staged.skip_bodies(bench);
  const int trimmed_beats =
      spec.flow_control == FlowControl::trim ? divide_up(spec.ack_bytes, spec.beat_bytes()) : 1;
  return BodySkipping{std::max(header_beats_, trimmed_beats), kThroughCycles};
}

void CycleSwitch::tick(Cycle now, const CoreInputs& inputs) {
  busy_ = !skips_bodies_ && !routing_.empty();
  pins_.wake = kNoCycle;
  pins_.eventful = pulsed_;
  decided_.for_each([&](int port) { pins_.ports[port].routed = {}; });
  decided_.clear();
  routing_.for_each([&](int port) { route(port, inputs, now); });
  if (admission_) admission_->end_cycle();
  change_route(inputs.route_change);
  draining_.for_each([&](int port) { update_room(port, now); });
  connected_.for_each([&](int port) { carry(port, now); });
  if (queued_ > 0) {
    for (const CrossbarRequest& request : scheduler_->grant(free_).requests) connect(request);
  }
  routing_.for_each([&](int port) { write(port, now); });
  routing_.clear();
  delaying_.for_each([&](int port) { admit(port, now); });

  const std::uint32_t capacity = packets_.capacity();
  const auto take = [&](int port) { take_pins(port, inputs.ports[port], now); };
  if (skips_bodies_) inputs.eventful.for_each(take);
  for (int port = 0; !skips_bodies_ && port < setup_->spec.ports; ++port) take(port);
  // Storing a packet may move those that the pins point into.
  for (int port = 0; packets_.capacity() != capacity && port < setup_->spec.ports; ++port)
    pins_.eventful.add(port);
  pins_.eventful.for_each([&](int port) { drive_pins(port); });
  if (busy_) pins_.wake = now + 1;
}

void CycleSwitch::route(int port, const CoreInputs& inputs, Cycle now) {
  Input& input = inputs_[port];
  if (input.beat != 0) return;
  decide(port);
  Stored& packet = packets_[input.packet];
  Header& header = packet.header;
  count_rx(outputs_[port].counters, header);
  const auto is_down = [&](int candidate) { return inputs.ports[candidate].link_down; };
  const auto load = [&](int candidate) {
    return outputs_[candidate].backlog.waiting(header.lane) + outputs_[candidate].staged.at(now);
  };
  Routed& routed = pins_.ports[port].routed;
  routed = route_stage_->route(header, port, true, is_down, load);
  packet.output = routed.port;
  // Cut through to a faster link, the packet would run dry. And there is room for one bad copy.
  input.whole = !setup_->spec.cut_through || input.speed < inputs.ports[packet.output].tx_speed ||
                input.holds_bad_copy;
  input.announced = false;

  if (admission_)
    admission_->admit(port, header, outputs_[packet.output].backlog.waiting(routed.lane), routed);
  packet.arrival_lane = std::exchange(header.lane, routed.lane);
  header.route = routed.route;
  input.beats_to_keep = kMaxPacketBytes;
  if (routed.dropped != Refusal::none) {
    input.beats_to_keep = 0;
    packets_.give_back(input.packet);
  } else if (routed.trimmed != Refusal::none) {
    header = trimmed(header, setup_->spec.ack_bytes, buffer_.lanes);
    packet.arrival_lane = header.lane;
    input.beats_to_keep = divide_up<int>(header.length, setup_->spec.beat_bytes());
  }
}

// The RTL reads its table a cycle before it routes, so a write is seen a cycle later.
void CycleSwitch::change_route(const RouteChange* change) {
  if (route_change_) route_stage_->change(*route_change_);
  route_change_.reset();
  if (change != nullptr) route_change_ = *change;
}

void CycleSwitch::carry(int port, Cycle now) {
  Output& output = outputs_[port];
  if (!output.crossed) skips_bodies_ ? cross_skipping_body(output, now) : cross_beat(output, now);
  if (!output.crossed) return;
  now < output.until ? wake_at(output.until) : disconnect(port, now);
}

void CycleSwitch::cross_beat(Output& output, Cycle now) {
  Stored& packet = packets_[output.request.packet];
  if (output.beat_read) {
    if (packet.crossed == 0) cross_header(output, packet.header, now);
    output.crossed = ++packet.crossed == packet.beats;
    output.is_unpaid = packet.tail == Tail::damaged;
    pins_.eventful.add(output.request.output);
  }
  output.beat_read = packet.written > packet.crossed;
  busy_ |= output.beat_read && !skips_bodies_;
}

void CycleSwitch::cross_skipping_body(Output& output, Cycle now) {
  Stored& packet = packets_[output.request.packet];
  if (packet.crossed == 0) {
    cross_beat(output, now);
    output.earliest_end = now + divide_up<int>(packet.header.length, setup_->spec.beat_bytes()) - 1;
  }
  if (packet.beats == 0 || output.crossed) return;
  const Cycle end = std::max(output.earliest_end, packet.written_at + kWrittenToCrossed);
  if (now < end) return wake_at(end);
  packet.crossed = packet.beats;
  output.crossed = true;
  pins_.eventful.add(output.request.output);
}

void CycleSwitch::disconnect(int port, Cycle now) {
  const Output& output = outputs_[port];
  const CrossbarRequest& request = output.request;
  if (Input& input = inputs_[request.input]; admission_) {
    admission_->release(request.input, request.arrival_lane, request.length);
  } else if (output.is_unpaid) {
    input.holds_bad_copy = false;
  } else {
    input.credits.push(input.returner.free(request.arrival_lane, buffer_.cells_of(request.length)));
  }
  free_.inputs.add(request.input);
  pins_.eventful.add(request.input);
  connected_.remove(port);
  update_room(port, now);
  busy_ = true;
}

void CycleSwitch::update_room(int port, Cycle now) {
  const Cycle from = connected_.has(port) ? kNoCycle : outputs_[port].staged.room_from();
  free_.outputs.set(port, from <= now);
  draining_.set(port, from > now && from != kNoCycle);
  if (from > now) wake_at(from);
}

void CycleSwitch::cross_header(Output& output, Header& header, Cycle now) {
  const CrossbarRequest& request = output.request;
  header.marked |= output.backlog.leave(header, setup_->spec.queues[header.lane].marking);
  output.credits.charge(header.lane, header.length);
  free_.lanes[request.output] = output.credits.open_lanes();

  const Cycle granted = now - 1;
  output.until = granted + inputs_[request.input].pace.hold(header.length, cycles_per_byte_);
  output.staged.add(header.length);
  output.staging.push(request.packet);
}

void CycleSwitch::connect(const CrossbarRequest& request) {
  Output& output = outputs_[request.output];
  output.request = request;
  output.beat_read = true;
  output.crossed = false;
  --queued_;
  connected_.add(request.output);
  free_.outputs.remove(request.output);
  free_.inputs.remove(request.input);
  busy_ = true;
}

void CycleSwitch::write(int port, Cycle now) {
  Input& input = inputs_[port];
  if (input.beats_to_keep == 0) return;
  Stored& packet = packets_[input.packet];
  if (input.beat == 0)
    outputs_[packet.output].backlog.add(packet.header.lane, packet.header.length);
  packet.written = input.beat + 1;
  packet.written_at = now;
  if (packet.written == input.beats_to_keep) {
    input.last = true;
    input.beats_to_keep = 0;
  }
  if (input.last) packet.beats = packet.written;
  if (input.last && input.announced) wake_at(now + kWrittenToCrossed);
  packet.tail = input.tail;
  if (input.tail == Tail::damaged) {
    if (!input.announced) return scrap(port);
    input.holds_bad_copy = true;
  }
  const bool forwardable = input.last || (!input.whole && packet.written == header_beats_);
  if (input.announced || !forwardable) return;
  input.announced = true;
  input.arrivals.push({now + 1 + added_cycles_,
                       {input.packet, static_cast<std::uint16_t>(port), packet.output,
                        packet.header.length, packet.header.lane, packet.arrival_lane}});
  delaying_.add(port);
}

/// A damaged packet that nothing yet waits for is taken back, and its replay has its credit.
void CycleSwitch::scrap(int port) {
  const Stored& packet = packets_[inputs_[port].packet];
  outputs_[packet.output].backlog.withdraw(packet.header.lane, packet.header.length);
  decide(port);
  pins_.ports[port].routed = {.valid = true, .dropped = Refusal::damaged};
  packets_.give_back(inputs_[port].packet);
}

void CycleSwitch::admit(int port, Cycle now) {
  Ring<Input::Arrival>& arrivals = inputs_[port].arrivals;
  if (arrivals.front().due > now) return wake_at(arrivals.front().due);
  const CrossbarRequest& request = arrivals.front().request;
  outputs_[request.output].backlog.make_ready(request.lane, request.length);
  scheduler_->enqueue(request);
  ++queued_;
  arrivals.pop();
  if (arrivals.empty()) delaying_.remove(port);
  busy_ = true;
}

void CycleSwitch::take_pins(int port, const PortInputs& pins, Cycle now) {
  if (pins.tx_ready && pins_.ports[port].tx.valid()) send_beat(port, now);
  if (pins.credit.valid) {
    outputs_[port].credits.update(pins.credit);
    free_.lanes[port] = outputs_[port].credits.open_lanes();
    allow_grant();
  }
  if (!pins.rx.valid()) return;
  Input& input = inputs_[port];
  input.beat = pins.rx.index;
  input.last = pins.rx.last;
  input.tail = pins.rx.tail;
  if (input.beat == 0) {
    input.speed = pins.rx_speed;
    input.packet = packets_.take();
    packets_[input.packet] = {.header = *pins.rx.header, .handle = pins.rx.handle};
  }
  routing_.add(port);
  busy_ = true;
}

void CycleSwitch::send_beat(int port, Cycle now) {
  Output& output = outputs_[port];
  Stored& packet = packets_[output.staging.front()];
  const Beat& beat = pins_.ports[port].tx;
  const bool was_full = output.staged.room_from() != 0;
  if (packet.sent == 0) count_tx(output.counters, packet.header);
  packet.sent = static_cast<std::uint16_t>(output.staged.take(beat, packet.header.length));
  if (beat.last) {
    packets_.give_back(output.staging.front());
    output.staging.pop();
  }
  pins_.eventful.add(port);
  if (!was_full) return;
  update_room(port, now + 1);
  if (output.staged.room_from() == 0) allow_grant();
}

void CycleSwitch::drive_pins(int port) {
  PortOutputs& pins = pins_.ports[port];
  pins.tx = {};
  pins.credit = {};
  if (const Output& output = outputs_[port]; !output.staging.empty()) {
    const Stored& packet = packets_[output.staging.front()];
    if (packet.sent < packet.crossed) {
      pins.tx = {&packet.header, packet.handle, packet.sent, packet.sent + 1 == packet.beats};
      if (pins.tx.last && packet.tail != Tail::good) pins.tx.tail = Tail::bad;
    }
  }
  if (Ring<Credit>& credits = inputs_[port].credits; !credits.empty()) {
    pins.credit = credits.front();
    credits.pop();
    busy_ = true;
  }
  if (LaneSet& told = inputs_[port].paused; admission_ && admission_->paused(port) != told) {
    told = admission_->paused(port);
    pins.credit = {.valid = true, .total = told};
  }
  pulsed_.set(port, pins.credit.valid);
}

}  // namespace

std::unique_ptr<SwitchCore> make_switch_core() { return std::make_unique<CycleSwitch>(); }

}  // namespace weft
