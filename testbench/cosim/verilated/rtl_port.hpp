#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "pins/pin_device.hpp"
#include "verilated/rtl_dma.hpp"
#include "verilated/rtl_framing.hpp"
#include "weft/cycle/core.hpp"
#include "weft/protocol/difference.hpp"

namespace weft {

/// The RTL carries no handles, so a packet that leaves it is known again by its header:
/// by its port, and the fields that neither routing, marking nor trimming changes.
class HandleTable {
 public:
  /// For a device that does not say where it sends a packet.
  static constexpr int kAnyOutput = -1;

  struct Entry {
    PacketHandle handle = kNoHandle;
    Body body;
  };

  void add(const Header& header, int output, const Entry& entry);
  /// The oldest, or one with kNoHandle.
  Entry take(const Header& header, int output);
  void forget(PacketHandle handle) {
    std::erase_if(handles_, [&](const auto& entry) { return entry.second.handle == handle; });
  }

  /// A packet that a link has damaged may pass through, with the bit flipped.
  bool expects_errors = false;
  /// By address: the ports by which a packet leaves, if it is routed to a replicator.
  std::map<int, std::vector<int>> copies;

 private:
  using Identity = std::array<std::uint64_t, 3>;
  static Identity identity(const Header& header, int output);

  std::multimap<Identity, Entry> handles_;
};

/// The pins of one port of a device. Beats become bits here, and bits beats.
class RtlPort {
 public:
  /// `handles` is null for a NIC.
  RtlPort(const PinDevice& device, int port, int built_ports, int beat_bytes, HandleTable* handles);

  void add_link_layer(const PinDevice& device, int built_ports, std::uint32_t retry_beats);
  void add_dma(const PinDevice& device, int built_ports) {
    dma_.emplace(device, port_, built_ports);
  }

  void drive(const PortInputs& inputs);
  /// After the clock edge.
  void sample(PortOutputs& outputs);
  /// With `dma`, each after its like.
  void drive(const DmaInputs& host, const PortInputs& link) {
    dma_->drive(host, link, offered_, rx_data_);
  }
  void sample(DmaOutputs& outputs);
  /// Where the beat on offer is not the one that its header calls for: expected, then found. If
  /// links can damage packets this waits for the tail, whose mark excuses it.
  std::optional<Difference> damage();
  std::optional<Difference> store_damage() const { return dma_ ? dma_->damage() : std::nullopt; }
  /// The bits of the beat on offer.
  std::span<const std::byte> offered_data() const { return tx_data_.bytes().first(beat_bytes_); }
  /// The device's own or, if it has none, what has crossed its pins.
  PortCounters counters() const { return counted_.value_or(counters_.read<PortCounters>()); }

 private:
  std::optional<Difference> beat_damage();
  void note_routing(PortOutputs& outputs);
  void recognise(const Frame& frame);

  Pin rx_, rx_data_, rx_speed_, credit_out_, tx_, tx_data_, tx_ready_, tx_speed_, credit_in_, down_,
      routed_, counters_;
  int port_;
  int beat_bytes_;
  std::optional<RtlFraming> framing_;
  std::optional<RtlDma> dma_;
  std::uint32_t replay_places_ = 0;
  std::vector<Body> replayable_;              // by serial number, once any packet has had a body
  std::optional<Difference> payload_damage_;  // in the packet that is leaving
  HandleTable* handles_;
  struct Arrival {
    Header header;
    HandleTable::Entry entry;
  };

  std::deque<Arrival> unrouted_;
  PacketHandle last_routed_ = kNoHandle;
  bool tells_routing_ = false;
  std::optional<PortCounters> counted_;
  Header tx_header_;
  Body tx_body_;
  Beat offered_;
  bool taken_ = false;
  std::uint16_t next_index_ = 0;
  std::vector<std::byte> expected_;
};

}  // namespace weft
