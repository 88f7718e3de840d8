#include "pins/pin_table.hpp"

namespace weft {
namespace {

using enum Direction;

constexpr bool kOptional = true;

template <class Struct>
PinSpec bundle(const char* name, Direction direction, int count, bool is_optional = false) {
  PinSpec pin{name, direction, Layout<Struct>::kBits, count, {}, is_optional};
  Layout<Struct>::visit([&](const char* field, int first, int width, auto /*member*/) {
    pin.fields.push_back({field, first, width});
  });
  return pin;
}

PinTable common_pins(int ports, int beat_bytes) {
  PinTable pins = clock_and_reset();
  pins.insert(pins.end(), {{"now_i", in, 32, 0, {}, kOptional},
                           bundle<Wake>("wake_o", out, 0, kOptional),
                           bundle<Write>("write_i", in, 0, kOptional),
                           bundle<PortCounters>("counters_o", out, ports, kOptional),
                           bundle<Framing>("rx_i", in, ports),
                           {"rx_data_i", in, 8 * beat_bytes, ports},
                           bundle<Credit>("credit_o", out, ports),
                           bundle<Framing>("tx_o", out, ports),
                           {"tx_data_o", out, 8 * beat_bytes, ports},
                           {"tx_ready_i", in, 1, ports},
                           {"down_i", in, 1, ports, {}, kOptional},
                           bundle<Credit>("credit_i", in, ports)});
  return pins;
}

}  // namespace

PinTable clock_and_reset(const std::string& clock, const std::string& reset) {
  return {{.name = clock, .usual = {"clk", "clk_i", "i_clk", "aclk", "clock"}},
          {.name = reset,
           .usual = {"rst_n", "rst_ni", "rstn", "resetn", "reset_n", "aresetn", "!rst", "!rst_i",
                     "!reset", "!areset"}}};
}

PinTable flit_pins(const SwitchSetup& setup, int ports) {
  const bool never_retries = setup.retrying.empty();

  PinTable pins = common_pins(ports, setup.spec.beat_bytes());
  pins.insert(pins.end(), {{"rx_speed_i", in, 32, ports, {}, kOptional},
                           {"tx_speed_i", in, 32, ports, {}, kOptional},
                           bundle<Routed>("routed_o", out, ports, setup.only_forwards())});
  if (!setup.spec.is_router) return pins;
  pins.insert(pins.end(), {bundle<Frame>("rx_frame_i", in, ports, never_retries),
                           {"rx_crc_i", in, kBlockCrcBits, ports, {}, never_retries},
                           bundle<Receipt>("receipt_o", out, ports, never_retries),
                           bundle<Frame>("tx_frame_o", out, ports, never_retries),
                           {"tx_crc_o", out, kBlockCrcBits, ports, {}, never_retries},
                           bundle<Receipt>("receipt_i", in, ports, never_retries)});
  return pins;
}

PinTable flit_pins(const NicSetup& setup, int ports) {
  const bool has_no_firmware = setup.spec.congestion == "none";
  PinTable pins = common_pins(ports, setup.spec.beat_bytes);
  pins.insert(pins.end(), {bundle<Post>("post_i", in, 0),
                           bundle<Sent>("sent_o", out, 0),
                           bundle<Taken>("taken_o", out, 0, !setup.spec.reliable()),
                           bundle<Received>("received_o", out, 0),
                           bundle<Event>("send_event_o", out, 0, has_no_firmware),
                           bundle<Event>("receive_event_o", out, 0, has_no_firmware),
                           bundle<Command>("command_i", in, 0, has_no_firmware),
                           {"command_ready_o", out, 1, 0, {}, has_no_firmware}});
  if (!setup.spec.dma) return pins;
  pins.insert(pins.end(), {bundle<Fetch>("fetch_o", out, ports),
                           {"fetch_data_i", in, 8 * setup.spec.beat_bytes, ports},
                           bundle<Framing>("store_o", out, ports),
                           {"store_data_o", out, 8 * setup.spec.beat_bytes, ports},
                           bundle<Drained>("drained_i", in, ports)});
  return pins;
}

}  // namespace weft
