#include "verilated/rtl_port.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "pins/beat_bits.hpp"
#include "weft/protocol/counters.hpp"

namespace weft {

HandleTable::Identity HandleTable::identity(const Header& header, int output) {
  using Word = std::uint64_t;
  return {static_cast<Word>(header.source) << 48 | static_cast<Word>(header.destination) << 32 |
              Word{header.connection} << 16 | header.reply_connection,
          Word{header.serial} << 40 | Word{header.stamp} << 16 | header.entropy,
          static_cast<Word>(output) << 32 | Word{header.payload} << 16 | Word{header.message} << 8 |
              (is_for_receiver(header.kind) ? 0 : static_cast<Word>(header.kind))};
}

void HandleTable::add(const Header& header, int output, const Entry& entry) {
  const auto group = copies.find(header.destination);
  if (group == copies.end()) {
    handles_.emplace(identity(header, output), entry);
    return;
  }
  for (const int port : group->second) handles_.emplace(identity(header, port), entry);
}

HandleTable::Entry HandleTable::take(const Header& header, int output) {
  const auto found = handles_.lower_bound(identity(header, output));
  if (found == handles_.end() || found->first != identity(header, output)) return {};
  return handles_.extract(found).mapped();
}

RtlPort::RtlPort(const PinDevice& device, int port, int built_ports, int beat_bytes,
                 HandleTable* handles)
    : port_(port), beat_bytes_(beat_bytes), handles_(handles) {
  const auto pin = [&](const char* name) { return device.pin(name).element(port, built_ports); };
  rx_ = pin("rx_i");
  rx_data_ = pin("rx_data_i");
  credit_out_ = pin("credit_o");
  tx_ = pin("tx_o");
  tx_data_ = pin("tx_data_o");
  tx_ready_ = pin("tx_ready_i");
  credit_in_ = pin("credit_i");
  down_ = pin("down_i");
  counters_ = pin("counters_o");
  if (handles_ != nullptr) {
    routed_ = pin("routed_o");
    tells_routing_ = device.has_pin("routed_o");
    rx_speed_ = pin("rx_speed_i");
    tx_speed_ = pin("tx_speed_i");
  }
  if (!device.has_pin("counters_o")) counted_.emplace();
  expected_.resize(tx_data_.bytes().size());
}

void RtlPort::add_link_layer(const PinDevice& device, int built_ports, std::uint32_t retry_beats) {
  replay_places_ = std::bit_ceil(retry_beats + 1);
  framing_.emplace(device, port_, built_ports, beat_bytes_);
  handles_->expects_errors = true;
}

void RtlPort::drive(const PortInputs& inputs) {
  const Beat& rx = inputs.rx;
  rx_.write(Framing{rx.valid(), rx.valid() && rx.index == 0, rx.last, rx.tail});
  if (rx.valid()) expand_beat(*rx.header, inputs.body(), rx.index, beat_bytes_, rx_data_);
  if (framing_) framing_->drive(inputs, rx_data_);
  credit_in_.write_if_valid(inputs.credit);
  tx_ready_.write(inputs.tx_ready);
  down_.write(inputs.link_down);
  taken_ = offered_.valid() && inputs.tx_ready;
  if (counted_ && rx.valid() && rx.index == 0) count_rx(*counted_, *rx.header);
  if (counted_ && taken_ && offered_.index == 0) count_tx(*counted_, tx_header_);
  if (handles_ == nullptr) return;
  if (rx.valid() && rx.index == 0 && rx.handle != kNoHandle) {
    const HandleTable::Entry entry{rx.handle, inputs.body()};
    tells_routing_ ? unrouted_.push_back({*rx.header, entry})
                   : handles_->add(*rx.header, HandleTable::kAnyOutput, entry);
  }
  rx_speed_.write(inputs.rx_speed);
  tx_speed_.write(inputs.tx_speed);
}

void RtlPort::note_routing(PortOutputs& outputs) {
  outputs.routed = routed_.read_if_valid<Routed>();
  if (outputs.routed.dropped == Refusal::damaged) return handles_->forget(last_routed_);
  if (!outputs.routed.valid || unrouted_.empty()) return;
  const auto& [header, entry] = unrouted_.front();
  if (is_kept(outputs.routed)) handles_->add(header, outputs.routed.port, entry);
  last_routed_ = entry.handle;
  unrouted_.pop_front();
}

void RtlPort::sample(PortOutputs& outputs) {
  if (tells_routing_) note_routing(outputs);

  if (taken_) next_index_ = offered_.last ? 0 : offered_.index + 1;
  const bool is_held = offered_.valid() && !taken_;
  const auto framing = tx_.read<Framing>();
  const bool starts = framing.valid && framing.first && !is_held;
  if (starts) tx_header_ = tx_data_.read<Header>();
  offered_.header = framing.valid ? &tx_header_ : nullptr;
  offered_.index = framing.first ? 0 : std::max<std::uint16_t>(next_index_, 1);
  offered_.last = framing.last;
  offered_.tail = framing.tail;
  if (framing_) framing_->sample(outputs, offered_, !is_held, tx_data_);
  if (starts && handles_ != nullptr) recognise(outputs.tx_frame);
  outputs.tx = offered_.valid() ? offered_ : Beat{};
  outputs.credit = credit_out_.read_if_valid<Credit>();
}

void RtlPort::recognise(const Frame& frame) {
  HandleTable::Entry entry;
  if (!frame.replay)
    entry = handles_->take(tx_header_, tells_routing_ ? port_ : HandleTable::kAnyOutput);
  offered_.handle = entry.handle;
  tx_body_ = std::move(entry.body);
  if (tx_body_) replayable_.resize(replay_places_);
  if (replayable_.empty()) return;
  Body& kept = replayable_[frame.serial % replay_places_];
  frame.replay ? tx_body_ = kept : kept = tx_body_;
}

void RtlPort::sample(DmaOutputs& outputs) {
  dma_->sample(outputs);
  outputs.body = tx_body_ = tx_header_.kind == Kind::data ? dma_->body() : nullptr;
}

std::optional<Difference> RtlPort::damage() {
  if (!offered_.valid()) return std::nullopt;
  if (framing_ && framing_->damage()) return framing_->damage();
  if (handles_ == nullptr || !handles_->expects_errors) return beat_damage();
  if (!payload_damage_) payload_damage_ = beat_damage();
  if (offered_.tail != Tail::good) payload_damage_.reset();
  return offered_.last ? payload_damage_ : std::nullopt;
}

std::optional<Difference> RtlPort::beat_damage() {
  expand_beat(tx_header_, tx_body_, offered_.index, beat_bytes_, Pin(expected_));
  return first_wrong_byte("tx.data", offered_.index * beat_bytes_, expected_, tx_data_.bytes());
}

}  // namespace weft
