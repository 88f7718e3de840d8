#include "platform/operation_ends.hpp"

#include <fmt/format.h>

#include "weft/base/failure.hpp"
#include "weft/kernel/alarms.hpp"

namespace weft {
namespace {

const OperationStream& stream_of(const Platform& platform, int number) {
  return platform.plan().traffic.memory.operations[number];
}

Bytes pattern_for(const Platform& platform, int number) {
  return pattern_of(platform.plan().seed / "bytes" / number, stream_of(platform, number).bytes);
}

bool holds(Memory& memory, std::uint64_t address, const Bytes& expected) {
  Bytes found(expected.size());
  memory.peek(address, found);
  return found == expected;
}

void require(bool is_right, const Platform& platform, const OperationStream& stream,
             const std::string& wrong) {
  if (is_right) return;
  throw Failure(fmt::format("{} at {}: an operation of {} {}",
                            platform.plan().topology.device(platform.host()).name,
                            to_string(kernel_time()), stream.name, wrong));
}

/// Checks a buffer's bytes and then clears it, so that the next operation must fill it again.
void take_buffer(Platform& platform, const OperationStream& stream, std::uint64_t address,
                 const Bytes& expected) {
  require(holds(platform.memory(), address, expected), platform, stream,
          "has brought the wrong bytes");
  platform.memory().poke(address, Bytes(expected.size()));
}

}  // namespace

OperationSource::OperationSource(Platform& platform, int number, Measurements& measurements)
    : platform_(platform),
      stream_(stream_of(platform, number)),
      measurements_(measurements),
      progress_(measurements.hosts.operations[number]),
      pattern_(pattern_for(platform, number)),
      operations_(stream_.outstanding) {
  for (std::size_t place = operations_.size(); place-- > 0;) free_places_.push_back(place);
  if (stream_.uses_queue()) {
    queue_.emplace(platform, stream_.from, stream_.entries(),
                   std::bind_front(&OperationSource::take_completion, this));
    if (!stream_.pulls()) platform.memory().poke(stream_.from.buffer, pattern_);
  }
  for (const OperationStream::End& far : stream_.to) {
    if (stream_.verb != Verb::atomic) break;
    platform.set_up(WEFT_ATOMIC(far.queue) + WEFT_ATOMIC_OPCODE, WEFT_FETCH_ADD);
    platform.set_up(WEFT_ATOMIC(far.queue) + WEFT_ATOMIC_ADDRESS,
                    platform.global(far.host, kCounterAddress));
    platform.set_up(WEFT_ATOMIC(far.queue) + WEFT_ATOMIC_OPERAND, 1);
  }
  platform.start_at(stream_.start, [this] {
    issue();
    if (queue_) queue_->ring_doorbells();
  });
}

void OperationSource::issue() {
  for (; issued_ < stream_.count && !free_places_.empty() && progress_.failed == 0; ++issued_) {
    const std::size_t place = free_places_.back();
    free_places_.pop_back();
    operations_[place].began = kernel_time();
    const OperationStream::End& far = stream_.to[issued_ % stream_.to.size()];
    queue_ ? post(place, far) : access(place, far, issued_ / std::ssize(stream_.to));
  }
}

void OperationSource::post(std::size_t place, const OperationStream::End& far) {
  constexpr std::array<std::uint8_t, 3> kOpcodes{WEFT_WRITE, WEFT_READ, WEFT_SEND};
  queue_->post(
      weft_work{.id = place,
                .opcode = kOpcodes.at(static_cast<int>(stream_.verb)),
                .flags = static_cast<std::uint8_t>(stream_.is_fenced ? WEFT_FENCED : 0),
                .queue = static_cast<std::uint16_t>(far.queue),
                .length = static_cast<std::uint32_t>(stream_.bytes),
                .local = stream_.from.buffer + (stream_.pulls() ? place * stream_.bytes : 0),
                .remote = platform_.global(far.host, far.buffer)});
}

void OperationSource::take_completion(const weft_completion& completion) {
  require(completion.status == WEFT_OK || completion.status == WEFT_UNREACHABLE, platform_, stream_,
          "has ended with status " + std::to_string(completion.status));
  if (completion.status == WEFT_OK && stream_.pulls())
    take_buffer(platform_, stream_, stream_.from.buffer + completion.id * stream_.bytes, pattern_);
  end(completion.id, completion.status == WEFT_OK);
}

void OperationSource::access(std::size_t place, const OperationStream::End& far,
                             std::int64_t turn) {
  const auto done = [this, place](tlm::tlm_response_status status) {
    const bool is_sound = status == tlm::TLM_OK_RESPONSE;
    require(!is_sound || stream_.verb != Verb::load || operations_[place].data == pattern_,
            platform_, stream_, "has brought the wrong bytes");
    if (!stream_.is_fenced) return end(place, is_sound);
    Platform::fence(platform_.processor(),
                    [this, place, is_sound](bool holds) { end(place, holds && is_sound); });
  };
  InitiatorPort& processor = platform_.processor();
  if (stream_.verb == Verb::store)
    return processor.write(
        platform_.global(far.host, far.buffer + turn % stream_.places * stream_.bytes), pattern_,
        done);
  Bytes& data = operations_[place].data = Bytes(stream_.bytes);
  processor.read(stream_.verb == Verb::load ? platform_.global(far.host, far.buffer)
                                            : WEFT_ATOMIC(far.queue) + WEFT_ATOMIC_RESULT,
                 data, done);
}

void OperationSource::end(std::size_t place, bool is_sound) {
  platform_.note_event();
  free_places_.push_back(place);
  if (!is_sound) {
    ++progress_.failed;
    return;
  }
  const Time now = kernel_time();
  const bool is_posted = stream_.verb == Verb::store && !stream_.is_fenced;
  if (!is_posted && measurements_.covers(operations_[place].began))
    progress_.latency.add(now - operations_[place].began);
  if (measurements_.covers(now)) progress_.bytes_in_span += stream_.bytes;
  if (++progress_.done < stream_.count) return issue();
  if (!is_posted) return finish();
  Platform::fence(platform_.processor(), [this](bool holds) {
    if (holds) return finish();
    ++progress_.failed;
  });
}

void OperationSource::finish() {
  platform_.note_event();
  progress_.has_finished = true;
  progress_.finish = kernel_time();
}

OperationTarget::OperationTarget(Platform& platform, int number, std::size_t target)
    : platform_(platform),
      stream_(stream_of(platform, number)),
      end_(stream_.to[target]),
      count_(stream_.count_to(target)),
      pattern_(pattern_for(platform, number)) {
  if (stream_.pulls()) platform.memory().poke(end_.buffer, pattern_);
  if (stream_.verb != Verb::send) return;
  queue_.emplace(platform, end_, stream_.entries(), [this](const weft_completion& completion) {
    require(completion.status == WEFT_OK && std::cmp_equal(completion.length, stream_.bytes),
            platform_, stream_,
            "has been received with status " + std::to_string(completion.status));
    take_buffer(platform_, stream_, end_.buffer + completion.id * stream_.bytes, pattern_);
    ++received_;
    post_receive(completion.id);
  });
  platform.start_at(platform.plan().traffic.first_start(), [this] {
    for (int place = 0; place < stream_.places; ++place) post_receive(place);
    queue_->ring_doorbells();
  });
}

void OperationTarget::post_receive(std::uint64_t place) {
  queue_->post(weft_receive{place, end_.buffer + place * stream_.bytes,
                            static_cast<std::uint32_t>(stream_.bytes)});
}

bool OperationTarget::has_all() const {
  if (stream_.verb == Verb::send) return received_ == count_;
  if (stream_.verb != Verb::write && stream_.verb != Verb::store) return true;
  for (std::int64_t place = 0; place < std::min<std::int64_t>(stream_.places, count_); ++place) {
    if (!holds(platform_.memory(), end_.buffer + place * stream_.bytes, pattern_)) return false;
  }
  return true;
}

}  // namespace weft
