#include "platform/queue_driver.hpp"

namespace weft {

QueueDriver::QueueDriver(Platform& platform, const OperationStream::End& end, std::uint32_t entries,
                         Handler handler)
    : platform_(platform),
      registers_(WEFT_QUEUE(end.queue)),
      entries_(entries),
      work_ring_(end.rings),
      handler_(std::move(handler)) {
  platform.set_up(registers_ + WEFT_QUEUE_WORK_RING, work_ring_);
  platform.set_up(registers_ + WEFT_QUEUE_RECEIVE_RING, receive_ring_);
  platform.set_up(registers_ + WEFT_QUEUE_COMPLETION_RING, completion_ring_);
  platform.set_up(registers_ + WEFT_QUEUE_ENTRIES, entries);
  platform.watch(completion_ring_, entries * sizeof(weft_completion),
                 [this](std::size_t /*bytes*/) { poll(); });
}

void QueueDriver::post(const weft_work& work) {
  platform_.memory().poke(work_ring_ + work_.own++ % entries_ * sizeof work, bytes_of(work));
}

void QueueDriver::post(const weft_receive& receive) {
  platform_.memory().poke(receive_ring_ + receives_.own++ % entries_ * sizeof receive,
                          bytes_of(receive));
}

void QueueDriver::ring_doorbells() {
  tell(WEFT_QUEUE_WORK_POSTED, work_);
  tell(WEFT_QUEUE_RECEIVES_POSTED, receives_);
}

void QueueDriver::tell(std::uint64_t offset, Count& count) {
  if (std::exchange(count.told, count.own) == count.own) return;
  platform_.processor().write_value(registers_ + offset, count.own,
                                    [](tlm::tlm_response_status /*posted*/) {});
}

void QueueDriver::poll() {
  while (true) {
    weft_completion completion{};
    platform_.memory().peek(completion_ring_ + taken_.own % entries_ * sizeof completion,
                            std::as_writable_bytes(std::span(&completion, 1)));
    if (completion.count != taken_.own + 1) break;
    ++taken_.own;
    handler_(completion);
  }
  ring_doorbells();
  if (taken_.own - taken_.told >= entries_ / 2) tell(WEFT_QUEUE_COMPLETIONS_TAKEN, taken_);
}

}  // namespace weft
