// The twin of rtl/crossbar.

#include "weft/cycle/cores.hpp"
#include "weft/cycle/switch_pipeline.hpp"
#include "weft/policy/crossbar_pace.hpp"
#include "weft/policy/least_hold.hpp"

namespace weft {
namespace {

/// From the admission of a tail until the allocator knows that it has been written.
constexpr Cycle kAdmittedToWhole = 4;

/// The `cycle` model of weft_switch. A match holds an input and an output while its packet crosses.
class CycleCrossbar final : public SwitchPipeline {
 public:
  CycleCrossbar() : SwitchPipeline(kSwitchThrough) {}

  void reset(const SwitchSetup& setup) override;

 private:
  struct Source {
    explicit Source(const SwitchSetup& setup) : pace(setup) {}

    Cycle whole_from = 0;      // until then, a packet that waits has no tail
    Cycle bad_copy_until = 0;  // it holds one that this link damaged, which has no credit
    int rests = 0;             // the free cycles that it is to let go by
    CrossbarPace pace;
    std::array<LeastHold, 2> least_holds;  // for data, and for control
  };
  /// An output's match.
  struct Connection {
    CrossbarRequest request{};
    Cycle held_until = 0;
    Cycle free_at = 0;       // kNoCycle until the tail has come
    bool is_unpaid = false;  // it is the bad copy that its input holds
  };

  bool keep(CrossbarRequest& request, Cycle now) override;
  void note_tail(const CrossbarRequest& request, Cycle now) override;
  void find_free_ports(Cycle now) override;
  void note_match(const CrossbarRequest& request, Cycle now) override;
  void move_packets(Cycle now) override;
  void foresee_room(int output, Cycle now) override;
  void note_ready(const CrossbarRequest& request) override;
  void connect(const CrossbarRequest& request, Cycle now) override;
  void find_wake(Cycle now) override;

  void follow_match(int output, Cycle now);
  void update_room(int output, Cycle now);
  void rest(int input, Cycle now);
  LeastHold& least_hold_of(const CrossbarRequest& request) {
    return sources_[request.input].least_holds[request.lane >= spec().lanes.data ? 1 : 0];
  }

  std::vector<Source> sources_;
  std::vector<Connection> connections_;
  DelayLine<CrossbarRequest> crossing_;
  DelayLine<int> rests_;
  ActivePorts connected_;  // outputs
  ActivePorts draining_;   // outputs whose room has changed, or will at a known time
  ActivePorts owing_;      // inputs with rests to take
  ActivePorts resting_;    // and those that take one in this cycle
};

void CycleCrossbar::reset(const SwitchSetup& setup) {
  SwitchPipeline::reset(setup);
  sources_.assign(setup.spec.ports, Source(setup));
  connections_.assign(setup.spec.ports, {});
  crossing_ = {};
  rests_ = {};
  connected_ = draining_ = owing_ = resting_ = {};
}

// There is room for one bad copy.
bool CycleCrossbar::keep(CrossbarRequest& request, Cycle now) {
  sources_[request.input].pace.set_hold(request);
  return now < sources_[request.input].bad_copy_until;
}

void CycleCrossbar::note_tail(const CrossbarRequest& request, Cycle now) {
  Source& source = sources_[request.input];
  const StoredPacket& packet = packet_of(request);
  if (source.whole_from == kNoCycle) source.whole_from = now + kAdmittedToWhole;
  if (packet.tail == Tail::damaged) source.bad_copy_until = kNoCycle;
  if (packet.first_out_at == kNoCycle) return;
  Connection& connection = connections_[request.output];
  connection.free_at = std::max(connection.held_until, now + kAdmittedToMatch);
  connection.is_unpaid = packet.tail == Tail::damaged;
}

[[gnu::flatten]] void CycleCrossbar::find_free_ports(Cycle now) {
  draining_.for_each([&](int output) { update_room(output, now); });
  connected_.for_each([&](int output) { follow_match(output, now); });
  rests_.drain(now, [&](int input) {
    ++sources_[input].rests;
    owing_.add(input);
  });
  owing_.for_each([&](int input) { rest(input, now); });
}

void CycleCrossbar::follow_match(int output, Cycle now) {
  const Connection& connection = connections_[output];
  const CrossbarRequest& request = connection.request;
  if (now + 1 < connection.free_at) return;
  soon_.inputs.add(request.input);
  soon_.outputs.add(output);
  if (now < connection.free_at) return;
  free_.inputs.add(request.input);
  connected_.remove(output);
  update_room(output, now);
  if (connection.is_unpaid) {
    sources_[request.input].bad_copy_until = now + 1;
  } else {
    release_later(request, now);
  }
}

void CycleCrossbar::update_room(int output, Cycle now) {
  if (connected_.has(output)) return draining_.remove(output);
  const Cycle from = room_from(output);
  free_.outputs.set(output, from <= now);
  soon_.outputs.set(output, from <= now + 1);
  draining_.set(output, from > now && from != kNoCycle);
}

void CycleCrossbar::rest(int input, Cycle now) {
  if (!free_.inputs.has(input)) return;
  free_.inputs.remove(input);
  resting_.add(input);
  owing_.set(input, --sources_[input].rests > 0);
  wake_at(now + 1);
}

void CycleCrossbar::note_match(const CrossbarRequest& request, Cycle now) {
  Cycle hold = least_hold_of(request).take(request.hold, now);
  if (now < sources_[request.input].whole_from) hold = std::max<Cycle>(hold, kKnownHold);
  if (spec().has_output_queues()) hold = request.hold + (request.rests ? 1 : 0);
  connections_[request.output].held_until = now + hold;
}

void CycleCrossbar::move_packets(Cycle now) {
  resting_.for_each([&](int input) { free_.inputs.add(input); });
  resting_.clear();
  crossing_.drain(now, [&](const CrossbarRequest& request) {
    promise_staging(request, now);
    stage(request);
  });
}

void CycleCrossbar::foresee_room(int output, Cycle now) {
  if (connected_.has(output)) return;
  soon_.outputs.set(output, room_from(output) <= now + 1);
  draining_.add(output);
}

void CycleCrossbar::note_ready(const CrossbarRequest& request) {
  const StoredPacket& packet = packet_of(request);
  sources_[request.input].whole_from =
      packet.beats == 0 ? kNoCycle : packet.written_at + kAdmittedToWhole;
  least_hold_of(request).add(request.hold);
}

void CycleCrossbar::connect(const CrossbarRequest& request, Cycle now) {
  Connection& connection = connections_[request.output];
  StoredPacket& packet = packet_of(request);
  connection.request = request;
  connection.free_at = packet.beats == 0
                           ? kNoCycle
                           : std::max(connection.held_until, packet.written_at + kAdmittedToMatch);
  connection.is_unpaid = packet.tail == Tail::damaged;
  packet.first_out_at = now + kGrantToWire;

  connected_.add(request.output);
  for (Availability* ports : {&free_, &soon_}) {
    ports->inputs.remove(request.input);
    ports->outputs.remove(request.output);
  }
  crossing_.push(now + kGrantToCharge, request);
  if (request.rests) rests_.push(now + kGrantToCharge, request.input);
}

void CycleCrossbar::find_wake(Cycle now) {
  wake_at(crossing_.next());
  connected_.for_each([&](int output) { wake_for(connections_[output].free_at, now); });
  if (!has_queued()) return;
  draining_.for_each([&](int output) {
    if (room_from(output) > now + 1) wake_for(room_from(output), now);
  });
}

}  // namespace

std::unique_ptr<SwitchCore> make_crossbar_core() { return std::make_unique<CycleCrossbar>(); }

}  // namespace weft
