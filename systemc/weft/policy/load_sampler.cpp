#include "weft/policy/load_sampler.hpp"

#include <algorithm>
#include <utility>

namespace weft {

LoadSampler::LoadSampler(const SwitchSetup& setup)
    : settings_(setup.spec.sampling), interval_(setup.spec.sampling_cycles()) {
  const Cycle lag = kSampleToBand + setup.spec.queue_state_cycles();
  for (int port = 0; port < setup.spec.ports; ++port)
    ports_.push_back({setup.band_step(port), {0, lag}});
}

void LoadSampler::note_arrival(Cycle now) {
  catch_up(now);
  has_news_ = true;
  if (next_ == kNoCycle) next_ = now + 1 + interval_;
}

void LoadSampler::note_sent(Cycle now, int output, int length) {
  note_arrival(now);
  ports_[output].sent += length;
}

void LoadSampler::note_queued(Cycle now, int output, int bytes) {
  if (output >= std::ssize(ports_)) return;  // a replicator is never one of several to choose from
  catch_up(now);
  changes_.push(now + kQueuedToRouting + 1, {output, bytes});
}

void LoadSampler::catch_up(Cycle now) {
  while (next_ <= now) {
    count_changes(next_);
    take_samples();
  }
  count_changes(now);
}

void LoadSampler::count_changes(Cycle until) {
  changes_.drain(until,
                 [&](const Change& change) { ports_[change.output].queued += change.bytes; });
}

void LoadSampler::take_samples() {
  const bool goes_on = std::exchange(has_news_, false);
  const std::int64_t weight = settings_.queue_sixteenths;
  for (Port& port : ports_) {
    const std::int64_t sample = (16 - weight) * std::exchange(port.sent, 0) + weight * port.queued;
    const std::int64_t step = (sample - port.mean) >> settings_.exponent;
    if (step == 0) continue;
    has_news_ = true;
    port.mean += step;
    port.band.set(next_, static_cast<std::uint8_t>(std::min<std::uint64_t>(
                             port.mean / port.band_step, settings_.bands - 1)));
  }
  next_ = goes_on ? next_ + interval_ : kNoCycle;
}

}  // namespace weft
