#include "weft/switch/tlm_pipeline.hpp"

#include <algorithm>

#include "weft/base/prefetch.hpp"

namespace weft {
namespace {

/// A packet is routed here as it is admitted, from what the core saw when it came.
Cycle routing_lag(const SwitchSpec& spec) {
  return kSwitchAdmitted + kQueuedToRouting + spec.queue_state_cycles();
}

}  // namespace

TlmPipeline::TlmPipeline(TlmSwitch& device, const SwitchSetup& inner, bool looks_at_heads)
    : device_(device),
      looks_at_heads_(looks_at_heads),
      arrival_timers_(inner.spec.ports),
      output_timers_(inner.spec.ports),
      port_timers_(pauses_ || !device.setup().retrying.empty() ? inner.spec.ports : 1),
      to_grant_(device.latency() - (spec().depth() - kSwitchGranted) * period_),
      staged_bytes_(static_cast<int>(device.setup().staged_limit()) + beat_bytes_),
      inputs_(inner.spec.ports),
      route_stage_(device.setup()) {
  const SwitchSetup& setup = device.setup();
  if (!spec().uses_credit()) admission_.emplace(setup);
  if (routes_by_queues(spec())) {
    const Cycle lag = routing_lag(spec());
    loads_ = std::make_unique<Loads>(Loads{{inner.spec, lag}, {}});
    loads_->sending.assign(inner.spec.ports, {{}, lag});
  }
  outputs_.reserve(inner.spec.ports);
  for (int index = 0; index < inner.spec.ports; ++index)
    outputs_.emplace_back(index < spec().ports ? setup : inner, index);
  if (!setup.retrying.empty()) link_layers_.resize(spec().ports);
  for (int index = 0; index < spec().ports; ++index) {
    if (setup.retrying.has(index))
      link_layers_[index] = std::make_unique<TlmLinkLayer>(port(index), setup);
    has_outages_ |= !port(index).link().outages.empty();
  }
}

void TlmPipeline::accept(int input, const Transmission& arrival, PacketHandle handle) {
  if (!link_layers_.empty() && link_layers_[input] && !link_layers_[input]->receive(arrival))
    return;
  const Time at = looks_at_heads_ ? arrival.time_of(beat_bytes_) + kSwitchAdmitted * period_
                                  : due_at(arrival, !spec().cut_through);
  Ring<Arriving>& arriving = inputs_[input].arriving;
  arriving.push({at, handle});
  if (arriving.size() > 1) return;
  arrival_timers_.bring_forward(input, at);
  device_.wake_by(at);
}

void TlmPipeline::on_credit(int output, Time arrival) {
  const Time usable = arrival + credit_to_grant_;
  if (!outputs_[output].starved || output_timers_.time_of(output) <= usable) return;
  output_timers_.set(output, usable);
  device_.wake_by(usable);
}

void TlmPipeline::on_receipt(int output, Time arrival) {
  if (port_timers_.time_of(output) <= arrival + period_) return;
  port_timers_.set(output, arrival + period_);
  device_.wake_by(arrival + period_);
}

Time TlmPipeline::first_unrouted() const {
  Time first = now_;
  for (const Input& input : inputs_) {
    if (!input.arriving.empty())
      first = std::min(first, resident(input.arriving.front().handle).arrival.head);
  }
  return first;
}

void TlmPipeline::prefetch() const {
  prefetch_items(inputs_, outputs_);
  arrival_timers_.prefetch();
  output_timers_.prefetch();
  if (admission_) admission_->prefetch();
  route_stage_.prefetch();
  for (const Input& input : inputs_) {
    input.arriving.prefetch();
    input.leaving.prefetch();
  }
}

void TlmPipeline::await_next_arrival(int input) {
  Ring<Arriving>& arriving = inputs_[input].arriving;
  arriving.pop();
  const Time next =
      std::max(arriving.front().at, now_ + Time{1});  // read in any case, which saves a branch
  arrival_timers_.set(input, arriving.empty() ? kNever : next);
}

Routed TlmPipeline::route(int input, const Transmission& arrival) {
  const auto came_at = [&] { return arrival.time_of(beat_bytes_); };
  while (device_.next_route_change() != kNever && device_.next_route_change() < came_at())
    route_stage_.change(device_.take_route_change());
  const Header& header = arrival.packet.header;
  return route_stage_.route(
      header, input, cycle_, has_outages_,
      [&](int output) { return port(output).link().is_down(came_at()); },
      [&](int output, int lane) { return load_of(output, lane); });
}

[[gnu::noinline]] std::uint32_t TlmPipeline::load_of(int output, int lane) {
  const Time then = std::max(now_ - (routing_lag(spec()) - kQueuedToRouting) * period_, Time{});
  const Sending& sending = loads_->sending[output].at(cycle_);
  const auto unsent = static_cast<int>(
      port(output).link().rate_at(then).bytes_in(std::max(sending.until - then - period_, Time{})));
  // The wire takes a beat from the staging buffer before it sends the beat's first byte.
  const int last_beat = sending.length % beat_bytes_;
  const int staged = unsent < last_beat ? 0 : unsent - (unsent - last_beat) % beat_bytes_;
  const bool retries = !link_layers_.empty() && link_layers_[output];
  QueueLengths& queued = loads_->queued;
  return (lane == kAllLanes ? queued.total(cycle_, output) : queued.at(cycle_, output, lane)) +
         staged + (retries ? link_layers_[output]->staged_bytes() : 0);
}

void TlmPipeline::admit(int input, const Header& header, bool has_bank, Routed& routed) {
  const Ring<Leaving>& leaving = inputs_[input].leaving;
  while (!leaving.empty() && leaving.front().at < now_) free_first(input);
  admission_->admit(input, header, has_bank, routed, cycle_);
  if (pauses_) tell_pauses(input, now_ + period_);
}

bool TlmPipeline::is_stored_whole(const Transmission& arrival, const LinkSpec& output) const {
  return device_.waits_for_tail(
      arrival, output.changes.empty() ? output.rate
                                      : output.rate_at(device_.forwardable_at(arrival, false)));
}

Time TlmPipeline::keep_order(int input, Time due) {
  Time& latest = inputs_[input].due_at;
  return latest = std::max(due, latest + Time{1});
}

void TlmPipeline::describe(PacketHandle handle, CrossbarRequest& request) const {
  const auto& [arrival, input, output, arrival_lane] = resident(handle);
  request.packet = handle;
  request.input = input;
  request.output = output;
  request.length = arrival.packet.header.length;
  request.lane = arrival.packet.header.lane;
  request.arrival_lane = arrival_lane;
}

void TlmPipeline::change_queue(const CrossbarRequest& request, int bytes) {
  if (admission_) admission_->change_queue(request.output, request.lane, bytes, cycle_);
  if (loads_) loads_->queued.change(cycle_, request.output, request.lane, bytes);
  route_stage_.note_queued(cycle_, request.output, bytes);
}

bool TlmPipeline::leave_queue(const CrossbarRequest& request, const Header& header, int bytes) {
  Output& output = outputs_[request.output];
  const bool mark = output.backlog.leave(header, bytes, spec().queues[request.lane].marking);
  output.credits.charge(request.lane, request.length);
  change_queue(request, -bytes);
  return mark;
}

void TlmPipeline::send(const CrossbarRequest& request, bool mark, const TlmPassage& passage) {
  const Rate rate =
      forward(request.output, {request.packet, request.length, mark, passage.first_bit_at}).rate;
  outputs_[request.output].free_at = std::max(
      passage.output_free_at, port(request.output).wire().free_at() - rate.time_of(staged_bytes_));
}

WireBeats TlmPipeline::forward(int output, const TlmLinkLayer::Staged& packet, const Frame& frame) {
  Time& next_beat_at = outputs_[output].next_beat_at;
  const Time first_at = std::max(packet.earliest, next_beat_at);
  const Departure departure = device_.forward(output, packet.handle, packet.mark, first_at, frame);
  const WireBeats beats{first_at, departure.start, departure.rate};
  next_beat_at = beats.after_all(divide_up<int>(packet.length, beat_bytes_), beat_bytes_,
                                 departure.end, edges_);
  route_stage_.note_sent(cycle_, output, packet.length);
  if (loads_) loads_->sending[output].set(cycle_, {port(output).wire().free_at(), packet.length});
  return beats;
}

void TlmPipeline::leave_buffer(const CrossbarRequest& request, Time ends_at) {
  // Three cycles early, which only an input's count of its packets could show.
  if (ends_at == now_ && !pauses_)
    return admission_->release(request.input, request.arrival_lane, request.length, cycle_);
  Input& input = inputs_[request.input];
  input.gone_at = std::max(ends_at + kFreeToRelease * period_, input.gone_at + Time{1});
  if (pauses_ && input.leaving.empty()) port_timers_.set(request.input, input.gone_at);
  Leaving& leaving = input.leaving.extend();
  leaving.at = input.gone_at;
  leaving.length = request.length;
  leaving.lane = request.arrival_lane;
}

void TlmPipeline::free_first(int input) {
  Ring<Leaving>& leaving = inputs_[input].leaving;
  const auto [at, length, lane] = leaving.front();
  leaving.pop();
  admission_->release(input, lane, length, edges_.steps_in(at));
}

void TlmPipeline::free_buffer(int input) {
  const Ring<Leaving>& leaving = inputs_[input].leaving;
  const int lane = leaving.front().lane;
  free_first(input);
  port_timers_.set(input, leaving.empty() ? kNever : leaving.front().at);
  admission_->resume(input, lane, cycle_ + kReleaseToResume);
  tell_pauses(input, now_ + (kReleaseToResume + 1) * period_);
}

void TlmPipeline::tell_pauses(int index, Time at) {
  Input& input = inputs_[index];
  const LaneSet paused = admission_->paused(index);
  if (std::exchange(input.paused, paused) == paused) return;
  input.told_at = std::max(input.told_at, at);
  port(index).return_credit({.valid = true, .total = paused}, input.told_at);
}

}  // namespace weft
