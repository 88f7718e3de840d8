// The twin of rtl/crossbar. A tick runs the stages in an order in which each sees what its
// registers held at the clock edge.

#include <algorithm>
#include <optional>

#include "weft/base/failure.hpp"
#include "weft/base/pool.hpp"
#include "weft/base/ring.hpp"
#include "weft/cycle/cores.hpp"
#include "weft/policy/admission.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/policy/crossbar_pace.hpp"
#include "weft/policy/ecn_marker.hpp"
#include "weft/policy/route_stage.hpp"
#include "weft/policy/scheduler.hpp"

namespace weft {
namespace {

/// A packet inside the switch, and how many of its beats have passed each point.
struct Stored {
  Header header;
  Ticket ticket = 0;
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
    Crossing crossing;
  };

  // The route stage.
  std::uint32_t packet = 0;
  std::uint32_t speed = 0;
  bool first = false;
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
      : marker(setup.mark_seed(port)), credits(setup.peers[port]) {}

  // The connection.
  Crossing crossing{};
  Cycle until = 0;

  bool beat_read = false;
  bool crossed = false;
  bool is_unpaid = false;  // it is the bad copy that its input holds

  std::uint32_t staged = 0;
  Ring<std::uint32_t> staging;
  PortCounters counters;
  EcnMarker marker;
  std::array<std::uint32_t, kMaxLanes> waiting{};
  std::array<std::uint32_t, kMaxLanes> ready{};  // of those, past the switch's latency
  CreditCounter credits;
};

class CycleSwitch final : public SwitchCore {
 public:
  void reset(const SwitchSetup& setup) override;
  const CoreOutputs& outputs() const override { return pins_; }
  void tick(Cycle now, const CoreInputs& inputs) override;
  PortCounters counters(int port) const override {
    return counted_from(setup_->counters_from, outputs_[port].counters);
  }

 private:
  void route(int port, const CoreInputs& inputs);
  void change_route(const RouteChange* change);
  void carry(int port, Cycle now);
  void cross_header(Output& output, Header& header, Cycle now);
  void connect(const Crossing& crossing);
  void admit(int port, Cycle now);
  void write(int port, Cycle now);
  void scrap(int port);
  void take_pins(int port, const PortInputs& pins);
  void send_beat(int port);
  void drive_pins(int port);
  void update_room(int port) {
    free_.outputs.set(port, !connected_.has(port) && outputs_[port].staged <= staged_limit_);
  }

  const SwitchSetup* setup_ = nullptr;
  BufferSpec buffer_;
  std::uint32_t staged_limit_ = 0;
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
  PortSet routing_;    // inputs with a beat in the route stage
  PortSet decided_;    // those of the last tick
  PortSet delaying_;   // inputs with arrivals
  PortSet connected_;  // outputs
  bool busy_ = false;
  CoreOutputs pins_;
};

void CycleSwitch::reset(const SwitchSetup& setup) {
  const SwitchSpec& spec = setup.spec;
  setup_ = &setup;
  buffer_ = spec.buffer();
  staged_limit_ = spec.staged_limit();
  cycles_per_byte_ = setup.cycles_per_byte();
  header_beats_ = spec.header_beats();
  added_cycles_ = spec.added_cycles();
  route_change_.reset();
  route_stage_ = std::make_unique<RouteStage>(setup);
  admission_ = spec.uses_credit() ? nullptr : std::make_unique<Admission>(setup);
  scheduler_ = make_scheduler(spec, setup.seed);
  packets_ = {};
  inputs_.assign(spec.ports, {});
  outputs_.clear();
  free_ = Availability(spec.ports);
  routing_ = decided_ = delaying_ = connected_ = {};
  pins_ = {};
  pins_.ports.resize(spec.ports);
  for (int port = 0; port < spec.ports; ++port) {
    free_.lanes[port] = outputs_.emplace_back(setup, port).credits.open_lanes();
    free_.inputs.add(port);
    free_.outputs.add(port);
  }
}

void CycleSwitch::tick(Cycle now, const CoreInputs& inputs) {
  busy_ = !routing_.empty();
  pins_.wake = kNoCycle;
  decided_.for_each([&](int port) { pins_.ports[port].routed = {}; });
  decided_ = routing_;
  routing_.for_each([&](int port) { route(port, inputs); });
  change_route(inputs.route_change);
  connected_.for_each([&](int port) { carry(port, now); });
  for (const Crossing& crossing : scheduler_->grant(free_).crossings) connect(crossing);
  routing_.for_each([&](int port) { write(port, now); });
  routing_.clear();
  delaying_.for_each([&](int port) { admit(port, now); });
  for (int port = 0; port < setup_->spec.ports; ++port) take_pins(port, inputs.ports[port]);
  // Apart, because storing a packet may move those that the pins point into.
  for (int port = 0; port < setup_->spec.ports; ++port) drive_pins(port);
  if (busy_) pins_.wake = now + 1;
}

void CycleSwitch::route(int port, const CoreInputs& inputs) {
  Input& input = inputs_[port];
  if (!input.first) return;
  Stored& packet = packets_[input.packet];
  Header& header = packet.header;
  count_rx(outputs_[port].counters, header);
  const auto is_down = [&](int candidate) { return inputs.ports[candidate].link_down; };
  const auto load = [&](int candidate) {
    return outputs_[candidate].waiting[header.lane] + outputs_[candidate].staged;
  };
  Routed& routed = pins_.ports[port].routed;
  routed = route_stage_->route(header, port, true, is_down, load);
  packet.output = routed.port;
  // Cut through to a faster link, the packet would run dry. And there is room for one bad copy.
  input.whole = !setup_->spec.cut_through || input.speed < inputs.ports[packet.output].tx_speed ||
                input.holds_bad_copy;
  input.announced = false;

  if (admission_)
    admission_->admit(port, header, outputs_[packet.output].waiting[routed.lane], routed);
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
  if (!output.crossed) {
    Stored& packet = packets_[output.crossing.packet];
    if (output.beat_read) {
      if (packet.crossed == 0) cross_header(output, packet.header, now);
      output.crossed = ++packet.crossed == packet.beats;
      output.is_unpaid = packet.tail == Tail::damaged;
    }
    output.beat_read = packet.written > packet.crossed;
    busy_ |= output.beat_read;
    if (!output.crossed) return;
  }
  if (now < output.until) {
    pins_.wake = std::min(pins_.wake, output.until);
    return;
  }
  const Crossing& crossing = output.crossing;
  if (Input& input = inputs_[crossing.input]; admission_) {
    admission_->release(crossing.input, crossing.arrival_lane, crossing.length);
  } else if (output.is_unpaid) {
    input.holds_bad_copy = false;
  } else {
    input.credits.push(
        input.returner.free(crossing.arrival_lane, buffer_.cells_of(crossing.length)));
  }
  free_.inputs.add(crossing.input);
  connected_.remove(port);
  update_room(port);
  busy_ = true;
}

void CycleSwitch::cross_header(Output& output, Header& header, Cycle now) {
  const Crossing& crossing = output.crossing;
  output.waiting[header.lane] -= header.length;
  output.ready[header.lane] -= header.length;
  if (header.kind == Kind::data &&
      output.marker.marks(setup_->spec.queues[header.lane].marking, output.ready[header.lane])) {
    header.marked = true;
  }
  output.credits.charge(header.lane, header.length);
  free_.lanes[crossing.output] = output.credits.open_lanes();

  const Cycle granted = now - 1;
  output.until = granted + inputs_[crossing.input].pace.hold(header.length, cycles_per_byte_);
  output.staged += header.length;
  output.staging.push(crossing.packet);
}

void CycleSwitch::connect(const Crossing& crossing) {
  Output& output = outputs_[crossing.output];
  output.crossing = crossing;
  output.beat_read = true;
  output.crossed = false;
  connected_.add(crossing.output);
  free_.outputs.remove(crossing.output);
  free_.inputs.remove(crossing.input);
  busy_ = true;
}

void CycleSwitch::write(int port, Cycle now) {
  Input& input = inputs_[port];
  if (input.beats_to_keep == 0) return;
  input.last |= --input.beats_to_keep == 0;
  Stored& packet = packets_[input.packet];
  if (input.first) outputs_[packet.output].waiting[packet.header.lane] += packet.header.length;
  ++packet.written;
  if (input.last) packet.beats = packet.written;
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
  outputs_[packet.output].waiting[packet.header.lane] -= packet.header.length;
  pins_.ports[port].routed = {.valid = true, .dropped = Refusal::damaged};
  packets_.give_back(inputs_[port].packet);
}

void CycleSwitch::admit(int port, Cycle now) {
  Ring<Input::Arrival>& arrivals = inputs_[port].arrivals;
  if (arrivals.front().due > now) {
    pins_.wake = std::min(pins_.wake, arrivals.front().due);
    return;
  }
  const Crossing& crossing = arrivals.front().crossing;
  outputs_[crossing.output].ready[crossing.lane] += crossing.length;
  scheduler_->enqueue(crossing);
  arrivals.pop();
  if (arrivals.empty()) delaying_.remove(port);
  busy_ = true;
}

void CycleSwitch::take_pins(int port, const PortInputs& pins) {
  if (pins.tx_ready && pins_.ports[port].tx.valid()) send_beat(port);
  if (pins.credit.valid) {
    outputs_[port].credits.update(pins.credit);
    free_.lanes[port] = outputs_[port].credits.open_lanes();
    busy_ = true;
  }
  if (!pins.rx.valid()) return;
  Input& input = inputs_[port];
  input.first = pins.rx.index == 0;
  input.last = pins.rx.last;
  input.tail = pins.rx.tail;
  if (input.first) {
    input.speed = pins.rx_speed;
    input.packet = packets_.take();
    packets_[input.packet] = {.header = *pins.rx.header, .ticket = pins.rx.ticket};
  }
  routing_.add(port);
  busy_ = true;
}

void CycleSwitch::send_beat(int port) {
  Output& output = outputs_[port];
  Stored& packet = packets_[output.staging.front()];
  const int beat_bytes = setup_->spec.beat_bytes();
  const bool was_full = output.staged > staged_limit_;
  if (packet.sent == 0) count_tx(output.counters, packet.header);
  output.staged -= std::min(beat_bytes, packet.header.length - packet.sent * beat_bytes);
  if (++packet.sent == packet.beats) {
    packets_.give_back(output.staging.front());
    output.staging.pop();
  }
  if (was_full && output.staged <= staged_limit_) {
    update_room(port);
    busy_ = true;
  }
}

void CycleSwitch::drive_pins(int port) {
  PortOutputs& pins = pins_.ports[port];
  pins.tx = {};
  pins.credit = {};
  if (const Output& output = outputs_[port]; !output.staging.empty()) {
    const Stored& packet = packets_[output.staging.front()];
    if (packet.sent < packet.crossed) {
      pins.tx = {&packet.header, packet.ticket, packet.sent, packet.sent + 1 == packet.beats};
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
}

}  // namespace

std::unique_ptr<SwitchCore> make_switch_core() { return std::make_unique<CycleSwitch>(); }

}  // namespace weft
