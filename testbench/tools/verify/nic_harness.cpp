#include <fmt/format.h>

#include <array>

#include "plan/device_setup.hpp"
#include "scoreboard/flit_rules.hpp"
#include "verify/harness.hpp"
#include "verify/verify_keys.hpp"
#include "weft/base/failure.hpp"
#include "weft/checkers/message_checker.hpp"
#include "weft/cycle/cores.hpp"

namespace weft {
namespace {

using enum Stimulus::Kind;

/// Few, so that each is used again.
constexpr int kConnections = 8;
constexpr int kMostPacketsInAMessage = 12;
constexpr Cycle kMostTimeoutCycles = 4000;

/// A NIC, link to link with the model of another. A stimulus's "packet" is a message: from the
/// host of the first if its port is 0, and to it if that is 1.
class NicHarness final : public Harness {
 public:
  NicHarness(const HarnessOrder& order, const Design* design, const NicSetup& setup,
             const std::string& name)
      : ends_{End{setup}, End{setup}} {
    ends_[1].setup.spec.address = setup.spec.address + 1;
    ends_[1].setup.seed = setup.seed / "peer";
    ends_[1].core = make_nic_core();
    auto rtl = order.cosim.make_rtl(ends_[0].setup, name, design);
    ends_[0].core = order.is_lockstep
                        ? order.cosim.make_model(ends_[0].setup, name, std::move(rtl), score_)
                        : std::move(rtl);
    // A message may share its link with all the others, and wait a round trip for each packet.
    const Cycle packet_cycles =
        divide_up(spec().largest_packet(), spec().beat_bytes) + 4 * spec().added_cycles();
    patience_ = (design != nullptr ? design->promises : Promises{}).longest_silence +
                Cycle{2} * kConnections * kMostPacketsInAMessage * packet_cycles +
                (spec().reliable() ? 64 * kMostTimeoutCycles : 0);
  }

  Constraints limits() const override {
    return {.inputs = 2,
            .outputs = spec().ports,
            .lanes = spec().data_lanes / spec().lanes().per_class,
            .least_bytes = 1,
            .most_bytes = kMostPacketsInAMessage * spec().payload,
            .beat_bytes = spec().payload,
            .starves = true,
            .errors = spec().reliable()};
  }

  int reset(Cycle now) override {
    corners.note("reset with messages under way", !is_drained());
    history_.note(now, "reset");
    rules_.clear();
    for (int port = 0; port < spec().ports; ++port)
      rules_.emplace_back(port, spec().buffer(), spec().buffer());
    for (End& end : ends_) {
      end.inputs.ports.assign(spec().ports, {});
      end.wires.assign(spec().ports, {});
      end.checker.emplace(end.setup.spec);
      end.connections = {};
      end.core->reset(end.setup);
    }
    return kResetCycles;
  }

  void step(Cycle now, Feed& feed) override {
    try {
      exchange(now, feed);
    } catch (const Failure& failure) {
      throw Failure(history_.after(failure.what()));
    }
  }

  bool is_drained() const override {
    return std::ranges::none_of(rules_, &FlitRules::owes_credit) &&
           std::ranges::all_of(ends_, [](const End& end) {
             return std::ranges::all_of(end.connections, &Connection::is_free) &&
                    std::ranges::all_of(end.wires, [](const Wire& wire) {
                      return wire.credits.empty() && !wire.is_busy;
                    });
           });
  }

  void audit() override {
    for (const End& end : ends_) end.checker->audit();
    for (int port = 0; port < spec().ports; ++port)
      rules_[port].audit(ends_[0].core->counters(port));
  }

 private:
  /// One port's link, on its way to an end.
  struct Wire {
    Header header;
    bool is_busy = false;
    std::deque<Credit> credits;
    std::deque<Header> untaken;  // data that the NIC has yet to report on
  };
  struct Connection {
    std::uint8_t messages = 0;
    bool is_unsent = false;
    bool is_unreceived = false;
    bool is_to_be_damaged = false;

    bool is_free() const { return !is_unsent && !is_unreceived; }
  };
  struct End {
    NicSetup setup;
    std::unique_ptr<NicCore> core;
    CoreInputs inputs;
    std::vector<Wire> wires;
    std::optional<MessageChecker> checker;
    std::array<Connection, kConnections> connections;  // to the other end
  };

  const NicSpec& spec() const { return ends_[0].setup.spec; }

  void exchange(Cycle now, Feed& feed) {
    for (int side = 0; side < 2; ++side) {
      serve_host(side, feed);
      for (int port = 0; port < spec().ports; ++port) carry(side, port, feed);
    }
    const CoreOutputs& outputs = ends_[0].core->outputs();
    note_pins(history_, now, ends_[0].inputs, outputs);
    for (int port = 0; port < spec().ports; ++port) {
      const PortInputs& in = ends_[0].inputs.ports[port];
      const Beat& tx = outputs.ports[port].tx;
      rules_[port].watch(in, outputs.ports[port], true);
      corners.note("stall within a packet", tx.valid() && !in.tx_ready && tx.index > 0);
      corners.note("output out of credit", rules_[port].lacks_credit());
      corners.note("sending and receiving at once", tx.valid() && in.rx.valid());
    }
    if (is_drained() || outputs.sent.valid || outputs.received.valid) waited_ = 0;
    if (!is_held_back(feed) && ++waited_ > patience_) {
      audit();
      throw Failure(fmt::format(
          "no message finishes in {} cycles in which nothing held the NIC back", patience_));
    }
    for (End& end : ends_) end.core->tick(now, end.inputs);
  }

  bool is_held_back(const Feed& feed) const {
    for (int port = 0; port < spec().ports; ++port) {
      if (feed.holds(stall, port) || feed.holds(starve, port)) return true;
    }
    return false;
  }

  void serve_host(int side, Feed& feed) {
    End& end = ends_[side];
    const CoreOutputs& out = end.core->outputs();
    if (out.taken.valid) report_taken(end, out.taken);
    if (out.sent.valid) {
      end.checker->sent(out.sent);
      if (out.sent.abandoned)
        throw Failure(fmt::format("connection {} gives its message up", out.sent.connection));
      end.connections[out.sent.connection].is_unsent = false;
    }
    if (out.received.valid) {
      end.checker->received(out.received);
      ends_[1 - side].connections[out.received.connection].is_unreceived = false;
      ++checked;
    }
    end.inputs.post = {};
    auto* const free = std::ranges::find_if(end.connections, &Connection::is_free);
    if (free != end.connections.end() && feed.peek(side))
      post(side, static_cast<std::uint16_t>(free - end.connections.begin()), *feed.take(side));
  }

  static void report_taken(End& end, const Taken& taken) {
    if (taken.port >= end.wires.size() || end.wires[taken.port].untaken.empty())
      throw Failure(fmt::format("port {} reports on a packet that never came", taken.port));
    std::deque<Header>& untaken = end.wires[taken.port].untaken;
    if (taken.kept) end.checker->kept(untaken.front());
    untaken.pop_front();
  }

  void post(int side, std::uint16_t connection, const Feed::Numbered& numbered) {
    End& end = ends_[side];
    const Stimulus& message = *numbered.packet;
    Connection& state = end.connections[connection];
    end.inputs.post = {.valid = true,
                       .destination = ends_[1 - side].setup.spec.address,
                       .connection = connection,
                       .peer_connection = connection,
                       .lane = static_cast<std::uint8_t>(message.lane * spec().lanes().per_class),
                       .message = state.messages,
                       .entropy = static_cast<std::uint16_t>(mix(numbered.number)),
                       .bytes = static_cast<std::uint64_t>(message.bytes)};
    end.checker->posted(end.inputs.post);
    state = {static_cast<std::uint8_t>(state.messages + 1), true, true, message.is_bad};
    corners.note("message of one byte, each way", message.bytes == 1, side, 2);
    corners.note("message of whole packets, each way", message.bytes % spec().payload == 0, side,
                 2);
    corners.note("last packet of one byte, each way", message.bytes % spec().payload == 1, side, 2);
  }

  /// From one end to the other. Stalls and starving strike only the first end's output.
  void carry(int side, int port, const Feed& feed) {
    End& from = ends_[side];
    End& to = ends_[1 - side];
    Wire& wire = to.wires[port];
    const PortOutputs& out = from.core->outputs().ports[port];
    PortInputs& in = to.inputs.ports[port];

    if (out.credit.valid) wire.credits.push_back(out.credit);
    const bool is_starving = side == 1 && feed.holds(starve, port);
    in.credit = wire.credits.empty() || is_starving ? Credit{} : wire.credits.front();
    if (in.credit.valid) wire.credits.pop_front();

    const bool is_ready = from.inputs.ports[port].tx_ready = side == 1 || !feed.holds(stall, port);
    wire.is_busy = out.tx.valid();
    in.rx = is_ready ? out.tx : Beat{};

    if (!in.rx.valid()) return;
    if (in.rx.index == 0) from.checker->departed(wire.header = *out.tx.header);
    in.rx.header = &wire.header;
    if (!in.rx.last) return;
    const bool is_damaged = damages(from, wire.header);
    if (spec().reliable()) corners.note("damaged packet, each way", is_damaged, side, 2);
    if (is_damaged) {
      in.rx.tail = Tail::bad;
      return;
    }
    to.checker->arrived(wire.header);
    if (wire.header.kind != Kind::data) return;
    spec().reliable() ? wire.untaken.push_back(wire.header)
                      : static_cast<void>(to.checker->kept(wire.header));
  }

  /// The first packet of a bad message, once.
  static bool damages(End& from, const Header& header) {
    return header.kind == Kind::data && header.reply_connection < kConnections &&
           std::exchange(from.connections[header.reply_connection].is_to_be_damaged, false);
  }

  LockstepScore score_;
  std::array<End, 2> ends_;
  std::vector<FlitRules> rules_;
  History history_;
  Cycle patience_ = 0;
  Cycle waited_ = 0;
};

}  // namespace

HarnessMaker plan_nic_harness(Section& verify, const Plan& plan, int device) {
  NicSetup setup = nic_setup_of(plan, first_part_of(plan.topology, device));
  NicSpec& spec = setup.spec;
  if (spec.congestion != "none") {
    verify.refuse("device",
                  "has congestion control, and the bench has no firmware; set "
                  "nic.congestion to none, or use weft run");
  }
  spec.address = std::min(spec.address, 0xfffe);
  spec.connections = kConnections;
  spec.receive_slots = verify.read(keys::verify::kReceiveSlots, spec.data_lanes + 3,
                                   {spec.data_lanes, keys::verify::kReceiveSlots.range.most});
  spec.timeout = std::min(spec.timeout, spec.clock.time_of(kMostTimeoutCycles));
  spec.retries = kMaxRetries;
  setup.routes.set_all(spec.address + 2, {span_of(0, spec.ports)});
  setup.peers.assign(spec.ports, spec.buffer());
  return [&plan, device, setup](const HarnessOrder& order) {
    const std::string& name = plan.topology.device(device).name;
    return std::make_unique<NicHarness>(order, plan.design_for(device), order.seeded(setup, name),
                                        name);
  };
}

}  // namespace weft
