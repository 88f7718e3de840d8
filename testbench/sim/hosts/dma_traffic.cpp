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

void DmaTraffic::begin(const Post& post) {
  const auto send = [this, post](tlm::tlm_response_status /*status*/) {
    platform_.interface().engine().send({.post = post,
                                         .source = kSourceAddress,
                                         .repeats_source = true,
                                         .stream = post.connection});
  };
  call_after(machine_.link.latency, [this, send] {
    platform_.interface().memory().read(kSourceAddress, descriptor_, send);
  });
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

void DmaTraffic::on_sent(const Sent& message) {
  write(completion_, nullptr, [this, message] { ideal_.sent(message, kernel_time()); });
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
  write(completion_, nullptr, [this, message] { ideal_.received(message, kernel_time()); });
}

}  // namespace weft
