`include "weft_assert.svh"

// Holds each beat for a cycle while the table is read, chooses the packet's queue, and says on
// which beat enough has come for the packet to be forwarded.
module weft_route_stage
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned Ports        = 4,
    parameter int unsigned Lanes        = 2,
    parameter int unsigned BeatBytes    = 64,
    parameter int unsigned Destinations = 16
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  write_t                 write_i,
    input  crossbar_settings_t     settings_i,
    input  member_t                port_i,
    input  framing_t               rx_i,
    input  logic [BeatBytes*8-1:0] rx_data_i,
    input  logic [31:0]            rx_speed_i,
    input  logic [31:0]            tx_speed_i[Ports],
    input  logic [Ports-1:0][31:0] load_i    [Lanes],
    output framing_t               framing_o,
    output logic [BeatBytes*8-1:0] data_o,
    output queue_t                 queue_o,
    output logic                   forwardable_o
);
  localparam int unsigned DestinationBits = index_bits(Destinations);

  header_t arriving, header;
  logic [Ports-1:0] allowed;
  logic by_input, starts, whole, whole_q, announced, announced_q;
  logic [31:0] speed_q;
  logic [15:0] beats, beats_q;
  member_t chosen;
  queue_t queue_q;

  assign arriving = rx_data_i[$bits(header_t)-1:0];
  assign header   = data_o[$bits(header_t)-1:0];
  assign starts   = framing_o.valid && framing_o.first;

  weft_ram #(.Width(Ports + 1), .Depth(Destinations)) routes (
      .clk_i,
      .write_i        (write_i.valid && (write_i.target == REGISTER_ROUTE ||
                                         write_i.target == REGISTER_ROUTE_BY_INPUT)),
      .write_address_i(DestinationBits'(write_i.index)),
      .write_data_i   ({write_i.target == REGISTER_ROUTE_BY_INPUT, write_i.value[Ports-1:0]}),
      .read_i         (rx_i.valid && rx_i.first),
      .read_address_i (DestinationBits'(arriving.destination)),
      .read_data_o    ({by_input, allowed})
  );

  weft_route_selector #(.Ports(Ports)) selector (
      .enable_i  (starts),
      .adaptive_i(settings_i.adaptive),
      .salt_i    (settings_i.salt),
      .header_i  (header),
      .input_i   (port_i),
      .allowed_i (allowed),
      .by_input_i(by_input),
      .load_i    (load_i[index_bits(Lanes)'(header.lane)]),
      .output_o  (chosen)
  );

  always_comb begin
    {queue_o, whole, announced, beats} = {queue_q, whole_q, announced_q, beats_q + 16'd1};
    if (starts) begin
      queue_o.port = chosen;
      queue_o.lane = header.lane;
      // Cut through to a faster link, the packet would run dry.
      whole = !settings_i.cut_through || speed_q < tx_speed_i[index_bits(Ports)'(chosen)];
      announced = 1'b0;
      beats = 16'd1;
    end
    queue_o.valid = framing_o.valid;
    forwardable_o = framing_o.valid && !announced &&
                    (framing_o.last || (!whole && beats == settings_i.header_beats));
  end

  always_ff @(posedge clk_i) begin
    framing_o <= rst_ni ? rx_i : '0;
    if (rx_i.valid) begin
      data_o  <= rx_data_i;
      speed_q <= rx_speed_i;
    end
    if (framing_o.valid) begin
      {queue_q, whole_q, beats_q} <= {queue_o, whole, beats};
      announced_q <= announced || forwardable_o;
    end
  end

  `WEFT_ASSERT(has_a_route, !starts || allowed[index_bits(Ports)'(chosen)])
  `WEFT_ASSERT(lane_exists, !starts || 32'(header.lane) < Lanes)
endmodule
