// The twin of rtl/router: the crossbar, with a link layer on each port whose link retries.

#include <vector>

#include "weft/cycle/cores.hpp"
#include "weft/link_layer/retry_receiver.hpp"
#include "weft/link_layer/retry_sender.hpp"

namespace weft {
namespace {

/// Both halves of link retry on one port, a beat at a time.
class LinkLayer {
 public:
  LinkLayer(const SwitchSpec& spec, int port)
      : port_(port), beat_bytes_(spec.beat_bytes()), blocks_(beat_bytes_), sender_(spec) {}

  int port() const { return port_; }

  /// Takes the link's pins, and leaves them as the crossbar is to see them.
  void take(PortInputs& pins, const Beat& offered) {
    receipt_ = {};
    if (pins.rx.valid()) receive(pins);
    if (pins.receipt.valid) sender_.hear(pins.receipt);
    const bool is_taken = offered.valid() && pins.tx_ready;
    pins.tx_ready = is_taken && !sender_.frame().replay;
    if (is_taken) send(offered);
    if (sent_ == 0 && (is_taken || !offered.valid())) sender_.choose(pins.link_down);
  }

  /// Turns the crossbar's outputs into the link's.
  void drive(PortOutputs& pins) const {
    pins.receipt = receipt_;
    pins.tx_frame = sender_.frame();
    if (sender_.frame().replay) {
      const RetrySender::Kept& packet = sender_.replayed();
      const bool last = is_last_beat(sent_, beat_bytes_, packet.header.length);
      pins.tx = {&packet.header, kNoHandle, sent_, last,
                 last && packet.bad ? Tail::bad : Tail::good};
    } else if (sent_ == 0 && !sender_.has_room()) {
      pins.tx = {};
    }
  }

 private:
  void receive(PortInputs& pins) {
    Beat& beat = pins.rx;
    if (beat.index == 0) receiver_.begin(pins.rx_frame);
    has_error_ |= pins.rx_error != kNoError;
    if (blocks_.ends_at(beat.index, beat.last)) {
      receipt_ = receiver_.check(beat.index, beat.last, !std::exchange(has_error_, false));
    }
    if (beat.last && receiver_.is_damaged()) beat.tail = Tail::damaged;
    if (!receiver_.passes()) beat = {};
  }

  void send(const Beat& beat) {
    if (beat.index == 0) sender_.start(*beat.header);
    if (beat.tail != Tail::good && !sender_.frame().replay) sender_.mark_bad();
    sent_ = beat.last ? 0 : beat.index + 1;
  }

  int port_;
  int beat_bytes_;
  Blocks blocks_;
  RetrySender sender_;
  RetryReceiver receiver_;
  Receipt receipt_;
  std::uint16_t sent_ = 0;  // beats of the packet that is leaving
  bool has_error_ = false;  // in the block that is arriving
};

/// The `cycle` model of weft_router: a switch with a link layer on each port that retries.
class CycleRouter final : public SwitchCore {
 public:
  void reset(const SwitchSetup& setup) override {
    switch_ = setup.groups.replicators > 0 ? make_multicast_core()
              : setup.spec.shares_memory() ? make_shared_memory_core()
                                           : make_crossbar_core();
    switch_->reset(setup);
    links_.clear();
    setup.retrying.for_each([&](int port) { links_.emplace_back(setup.spec, port); });
    pins_ = switch_->outputs();
  }

  const CoreOutputs& outputs() const override {
    return links_.empty() ? switch_->outputs() : pins_;
  }

  void tick(Cycle now, const CoreInputs& inputs) override {
    if (links_.empty()) return switch_->tick(now, inputs);
    inner_ = inputs;
    for (LinkLayer& link : links_)
      link.take(inner_.ports[link.port()], pins_.ports[link.port()].tx);
    switch_->tick(now, inner_);
    pins_ = switch_->outputs();
    for (const LinkLayer& link : links_) {
      link.drive(pins_.ports[link.port()]);
      if (pins_.ports[link.port()].receipt.valid) pins_.wake = now + 1;
    }
  }

  PortCounters counters(int port) const override { return switch_->counters(port); }

  /// A link layer checks each block as it comes.
  std::optional<BodySkipping> skip_bodies(const MiddleBeats& bench) override {
    return links_.empty() ? switch_->skip_bodies(bench) : std::nullopt;
  }

 private:
  std::unique_ptr<SwitchCore> switch_ = make_crossbar_core();
  std::vector<LinkLayer> links_;
  CoreInputs inner_;
  CoreOutputs pins_;
};

}  // namespace

std::unique_ptr<SwitchCore> make_switch_core() { return std::make_unique<CycleRouter>(); }

}  // namespace weft
