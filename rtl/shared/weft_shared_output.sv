`include "weft_assert.svh"

// One output of a shared memory. It takes the descriptor of each packet that it is matched with, asks
// for that packet's bank, and stages the cells for the link.
//
// Counted from the match: in 2 the descriptor crosses, in 3 it is marked and charged, and from 4 it asks.
// If the bank is free, the first cell is read in 5, crosses in 6, is staged in 7 and is on the link in 8.
// Once the bank has no next cell, the read has caught up, and the rest comes over the input's bypass.
module weft_shared_output
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
  import weft_shared_pkg::*;
#(
    parameter  int unsigned Ports        = 4,
    parameter  int unsigned Lanes        = 2,
    parameter  int unsigned CellBytes    = 256,
    parameter  int unsigned Banks        = 12,
    parameter  int unsigned StagingBeats = 64,
    localparam int unsigned FeedBits     = index_bits(Banks + Ports)
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  write_t                 write_i,
    input  logic [Lanes-1:0]       control_lanes_i,
    input  member_t                port_i,
    input  addition_t              ready_i      [Ports],
    output logic [31:0]            staged_o,              // bytes, in whole cells
    // The scheduler.
    output logic [Lanes-1:0]       open_lanes_o,
    output logic                   has_room_o,
    input  logic [1:0]             promise_i,             // it is matched: for control, or for data
    input  queue_t                 source_i,              // a cycle later; its port is the input
    input  descriptor_t            descriptors_i[Ports],
    output charge_t                charge_o,
    output charge_t                departure_o,           // the same, in whole cells
    // The banks.
    output read_request_t          request_o,
    input  logic                   started_i,
    output logic [FeedBits-1:0]    feed_o,                // a bank, or Banks plus an input
    input  framing_t               framing_i,             // these two from that
    input  logic [CellBytes*8-1:0] data_i,
    // The link.
    output framing_t               tx_o,
    output logic [CellBytes*8-1:0] tx_data_o,
    input  logic                   tx_ready_i,
    input  credit_t                credit_i,
    output logic                   active_o
);
  localparam int unsigned UnreadPackets = 2;

  typedef logic [$clog2(StagingBeats):0] count_t;
  typedef logic [index_bits(Ports)-1:0] port_t;

  queue_t [3:2] source_q;
  descriptor_t crossing, descriptor_q;
  framing_t framing, framing_q;
  logic [CellBytes*8-1:0] data_q;
  port_t next_input, input_q;
  count_t limit_q, staged_q, staged;
  logic [23:0] pace_q;
  logic [15:0] wait_q;
  logic [PacketFractionBits-1:0] carry_q;
  logic [1:0] unread_q;
  logic mark, next_mark, mark_q, has_next, has_slot, is_reading_q;

  assign crossing    = descriptors_i[port_t'(source_q[2].port)];
  assign departure_o = '{length: 16'(32'(descriptor_q.cells) * CellBytes), lane: source_q[3].lane, valid: source_q[3].valid};

  weft_queue_marker #(.Ports(Ports), .Lanes(Lanes)) marker (
      .clk_i, .rst_ni, .write_i, .port_i, .ready_i, .source_i, .departure_i(departure_o), .mark_o(mark)
  );

  weft_credit_counter #(.Lanes(Lanes)) credits (
      .clk_i,
      .rst_ni,
      .write_i,
      .port_i,
      .control_lanes_i,
      .credit_i,
      .promise_i,
      .charge_i(charge_o.valid),
      .lane_i  (charge_o.lane),
      .length_i(charge_o.length),
      .open_o  (open_lanes_o)
  );

  weft_skid_buffer #(.Width(1 + $bits(port_t) + $bits(request_o.cells) + $bits(row_t) + $bits(bank_t))) unread (
      .clk_i,
      .rst_ni,
      .valid_i(source_q[3].valid),
      .data_i ({mark, port_t'(source_q[3].port), descriptor_q.cells, descriptor_q.row, descriptor_q.bank}),
      .ready_o(has_slot),
      .pop_i  (started_i),
      .valid_o(has_next),
      .data_o ({next_mark, next_input, request_o.cells, request_o.row, request_o.bank})
  );

  weft_staging #(.BeatBytes(CellBytes), .Depth(StagingBeats)) staging (
      .clk_i, .rst_ni, .framing_i(framing_q), .data_i(data_q), .mark_i(mark_q), .tx_o, .tx_data_o, .tx_ready_i
  );

  assign request_o.valid = has_next && !is_reading_q;
  assign framing  = is_reading_q ? framing_i : '0;
  assign staged   = staged_q + (source_q[2].valid ? count_t'(crossing.cells) : '0) - count_t'(tx_o.valid && tx_ready_i);
  assign staged_o = 32'(staged_q) * CellBytes;
  assign active_o = wait_q != '0;

  always_ff @(posedge clk_i) begin
    {source_q, descriptor_q} <= {source_q[2], source_i, crossing};
    charge_o <= '{
        length: 16'(32'(crossing.cells) * CellBytes - 32'(crossing.unused_bytes)), lane: source_q[2].lane,
        valid: source_q[2].valid
    };

    if (started_i) {feed_o, input_q, mark_q} <= {FeedBits'(request_o.bank), next_input, next_mark};
    else if (is_reading_q && !framing_i.valid) feed_o <= FeedBits'(Banks) + FeedBits'(input_q);
    is_reading_q <= started_i || (is_reading_q && !framing.last);
    framing_q    <= framing;
    if (framing.valid) data_q <= data_i;

    // The cycles from one match to the next are three at the least. Their fraction is carried.
    if (source_i.valid) {wait_q, carry_q} <= pace_q + 24'(carry_q) - (24'd3 << PacketFractionBits);
    else wait_q <= wait_q - 16'(wait_q != '0);
    staged_q   <= staged;
    unread_q   <= unread_q + 2'(source_i.valid) - 2'(started_i);
    has_room_o <= promise_i == '0 && !source_i.valid && wait_q == '0 && staged <= limit_q &&
                  (32'(unread_q) < UnreadPackets || started_i);

    if (writes(write_i, REGISTER_CYCLES_PER_PACKET, '0)) pace_q <= write_i.value[23:0];
    if (writes(write_i, REGISTER_STAGED_LIMIT, '0)) limit_q <= count_t'(write_i.value);
    if (!rst_ni) begin
      {source_q[2].valid, source_q[3].valid, charge_o.valid, is_reading_q, framing_q} <= '0;
      {wait_q, carry_q, staged_q, unread_q} <= '0;
    end
  end

  `WEFT_ASSERT(keeps_every_descriptor, !source_q[3].valid || has_slot)
  `WEFT_ASSERT(starts_only_when_asked, !started_i || request_o.valid)
  `WEFT_ASSERT(staging_holds_all, 32'(staged_q) <= StagingBeats)
endmodule
