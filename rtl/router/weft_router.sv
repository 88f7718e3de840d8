`include "weft_assert.svh"

// The UB-IO router: the crossbar on 20 B flits, several a cycle, with all-path routing, and a link
// layer on each port. A port is a mesh port or a local one only by its registers. See docs/router.md.
module weft_router
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_link_pkg::*;
#(
    parameter  int unsigned Ports         = 4,
    parameter  int unsigned Lanes         = 2,
    parameter  int unsigned FlitsPerCycle = 4,
    parameter  int unsigned BufferBeats   = 8192,
    parameter  int unsigned StagingBeats  = 512,
    parameter  int unsigned RetryBeats    = 2048,
    parameter  int unsigned Segments      = 8,
    parameter  int unsigned RouteEntries  = 256,
    parameter  int unsigned Iterations    = 1,
    parameter  int unsigned Queueings     = 3,  // a bit for each that is built: VOQ, FIFO
    parameter  int unsigned Allocators    = 1,  // likewise: iSLIP, the other
    parameter  int unsigned DelaySlots    = 1024,
    parameter  int unsigned StateSlots    = 0,
    parameter  int unsigned FlowEntries   = 0,
    localparam int unsigned BeatBytes     = UbFlitBytes * FlitsPerCycle
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic [31:0]            now_i,
    output wake_t                  wake_o,
    input  write_t                 write_i,
    output port_counters_t         counters_o[Ports],
    input  framing_t               rx_i      [Ports],
    input  logic [BeatBytes*8-1:0] rx_data_i [Ports],
    input  frame_t                 rx_frame_i[Ports],
    input  crc_t                   rx_crc_i  [Ports],
    input  logic [31:0]            rx_speed_i[Ports],  // Mb/s of the packet that is arriving
    output routed_t                routed_o  [Ports],
    output credit_t                credit_o  [Ports],
    output receipt_t               receipt_o [Ports],
    output framing_t               tx_o      [Ports],
    output logic [BeatBytes*8-1:0] tx_data_o [Ports],
    output frame_t                 tx_frame_o[Ports],
    output crc_t                   tx_crc_o  [Ports],
    input  logic                   tx_ready_i[Ports],
    input  logic [31:0]            tx_speed_i[Ports],  // Mb/s
    input  logic                   down_i    [Ports],  // the link is down
    input  credit_t                credit_i  [Ports],
    input  receipt_t               receipt_i [Ports]
);
  `WEFT_REQUIRE(retry_fits, is_depth(RetryBeats), "RetryBeats must be a power of two, from 2")

  framing_t received[Ports], staged[Ports];
  logic [BeatBytes*8-1:0] staged_data[Ports];
  logic staged_ready[Ports];
  logic [Ports-1:0] retries_q, rx_busy;
  psn_t retry_limit_q;

  weft_crossbar #(
      .Ports(Ports), .Lanes(Lanes), .BeatBytes(BeatBytes), .BufferBeats(BufferBeats),
      .StagingBeats(StagingBeats), .Segments(Segments), .RouteEntries(RouteEntries),
      .Iterations(Iterations), .Queueings(Queueings), .Allocators(Allocators),
      .DelaySlots(DelaySlots), .StateSlots(StateSlots), .FlowEntries(FlowEntries), .AllPaths(1'b1)
  ) crossbar (
      .rx_busy_i (rx_busy),
      .rx_i      (received),
      .tx_o      (staged),
      .tx_data_o (staged_data),
      .tx_ready_i(staged_ready),
      .*
  );

  for (genvar port = 0; port < Ports; port++) begin : gen_link
    weft_retry_receiver #(.BeatBytes(BeatBytes)) receiver (
        .clk_i,
        .rst_ni,
        .enable_i (retries_q[port]),
        .framing_i(rx_i[port]),
        .data_i   (rx_data_i[port]),
        .frame_i  (rx_frame_i[port]),
        .crc_i    (rx_crc_i[port]),
        .framing_o(received[port]),
        .receipt_o(receipt_o[port])
    );

    weft_retry_sender #(.BeatBytes(BeatBytes), .Depth(RetryBeats)) sender (
        .clk_i,
        .rst_ni,
        .enable_i (retries_q[port]),
        .limit_i  (retry_limit_q),
        .framing_i(staged[port]),
        .data_i   (staged_data[port]),
        .ready_o  (staged_ready[port]),
        .framing_o(tx_o[port]),
        .data_o   (tx_data_o[port]),
        .frame_o  (tx_frame_o[port]),
        .crc_o    (tx_crc_o[port]),
        .ready_i  (tx_ready_i[port]),
        .receipt_i(receipt_i[port]),
        .down_i   (down_i[port])
    );

    assign rx_busy[port] = rx_i[port].valid;
  end

  always_ff @(posedge clk_i) begin
    if (write_i.valid && write_i.target == REGISTER_RETRIES_ON_LINK) begin
      retries_q[index_bits(Ports)'(write_i.index)] <= write_i.value[0];
    end
    if (writes(write_i, REGISTER_RETRY_LIMIT, '0)) retry_limit_q <= psn_t'(write_i.value);
    if (!rst_ni) {retries_q, retry_limit_q} <= '0;
  end
endmodule
