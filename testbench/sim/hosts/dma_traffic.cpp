#include "hosts/dma_traffic.hpp"

#include "weft/kernel/alarms.hpp"

namespace weft {

DmaTraffic::DmaTraffic(Platform& platform, TrafficHost& ideal)
    : platform_(platform),
      machine_(platform.plan().hosts.machines[platform.host()]),
      ideal_(ideal) {
  DmaEngine& engine = platform.interface().engine();
  for (int connection = 0; owns(connection); ++connection) {
    engine.open(connection, static_cast<SendingClient&>(*this));
    engine.open(connection, static_cast<ReceivingClient&>(*this));
  }
  if (owns(0))
    platform.memory().poke(
        kSourceAddress, pattern_of(platform.plan().seed / platform.host(), engine.nic().payload));
  platform.watch(kSinkAddress, kFirstFreeAddress - kSinkAddress,
                 std::bind_front(&DmaTraffic::land, this));
  ideal.on_earlier_post([this] { wait_for_ideal(); });
  platform.start_at(Time{}, [this] { follow_ideal(); });
}

void DmaTraffic::follow_ideal() {
  const Time now = kernel_time();
  ideal_.ring_alarms(now);
  while (ideal_.next_post() <= now) begin(ideal_.take_post());
  wait_for_ideal();
}

void DmaTraffic::wait_for_ideal() {
  const Time next = std::min(ideal_.next_post(), ideal_.next_alarm());
  if (next >= booked_) return;
  Alarms::instance().set(booked_ = next, [this, next] {
    if (booked_ != next) return;
    booked_ = kNever;
    follow_ideal();
  });
}

/// The doorbell carries the descriptor, unless messages follow each other too closely for that. The
/// NIC then reads it.
void DmaTraffic::begin(const Post& post) {
  const Time now = kernel_time();
  const Time at = std::max(now, processor_free_at_);
  const bool is_alone = at == now && unfetched_ == 0;
  processor_free_at_ = at + platform_.plan().hosts.post_time;
  ++unfetched_;
  call_after(at - now + machine_.link.latency, [this, post, is_alone] {
    if (is_alone) return send(post);
    platform_.interface().memory().read(
        kSourceAddress, descriptor_,
        [this, post](tlm::tlm_response_status /*status*/) { send(post); });
  });
}

void DmaTraffic::send(const Post& post) {
  --unfetched_;
  DmaMessage message{
      .post = post, .repeats_source = true, .stream = ideal_.stream_of(post.connection)};
  if (std::cmp_less_equal(post.bytes, platform_.plan().hosts.inline_bytes)) {
    message.data.resize(post.bytes);
  } else {
    message.source = kSourceAddress;
  }
  platform_.interface().engine().send(std::move(message));
}

void DmaTraffic::departing(const Header& packet, PacketMetadata& metadata) {
  ideal_.departing(packet, metadata);
  wait_for_ideal();
}

/// Writes land in order, so a count of their bytes tells when each has.
void DmaTraffic::write(std::span<const std::byte> data, std::function<void()> left,
                       std::function<void()> landed) {
  landings_.push_back({written_ += data.size(), std::move(landed)});
  platform_.interface().memory().write(
      kSinkAddress, data, [left = std::move(left)](tlm::tlm_response_status /*posted*/) {
        if (left) left();
      });
}

void DmaTraffic::land(std::size_t bytes) {
  for (landed_ += bytes; !landings_.empty() && landings_.front().end <= landed_;
       landings_.pop_front()) {
    ideal_.ring_alarms(kernel_time());
    landings_.front().tell();
    follow_ideal();
  }
}

void DmaTraffic::complete(std::function<void()> tell) {
  const Time wait = platform_.plan().hosts.completion_time;
  if (wait == Time{}) return write(completion_, nullptr, std::move(tell));
  write(completion_, nullptr, [this, wait, tell = std::move(tell)] {
    call_after(wait, [this, tell] {
      ideal_.ring_alarms(kernel_time());
      tell();
      follow_ideal();
    });
  });
}

void DmaTraffic::on_sent(const Sent& message) {
  complete([this, message] { ideal_.sent(message, kernel_time()); });
}

void DmaTraffic::on_packet(const Transmission& packet, bool fresh, Drain drain) {
  write(data_of(packet.packet), std::move(drain), [this, late = packet, fresh]() mutable {
    // To the ideal host it arrives only now.
    late.head += kernel_time() - late.tail;
    late.tail = kernel_time();
    ideal_.kept(late, fresh);
  });
}

void DmaTraffic::on_whole(const Received& message) {
  complete([this, message] { ideal_.received(message, kernel_time()); });
}

}  // namespace weft
