`include "tests/formal/weft_proof.svh"

// weft_retry_sender and weft_retry_receiver, over a link that stalls and damages any block it likes.
//
// Receipts take any time to come back. Beats need no delay of their own: the receiver keeps no time,
// so the sender could not tell a late beat from a late receipt.
module weft_retry_proof
  import weft_pkg::*;
  import weft_link_pkg::*;
#(
    parameter int unsigned BeatBytes = (BlockCrcBits + 7) / 8,
    parameter int unsigned DataBits  = 1,  // the rest of a beat is zero
    parameter int unsigned Depth     = 4
) (
    input logic                     clk_i,
    input logic [$clog2(Depth)-1:0] limit_i,   // in reset; it leaves room for a longest packet
    // The crossbar.
    input logic                     valid_i,
    input logic                     last_i,
    input logic                     bad_i,     // an earlier link has damaged the packet
    input logic [DataBits-1:0]      data_i,
    // The link.
    input logic                     ready_i,
    input logic [DataBits-1:0]      flips_i,
    input logic                     answer_i   // the oldest receipt arrives
);
  typedef logic [BeatBytes*8-1:0] data_t;
  typedef logic [$clog2(Depth)-1:0] address_t;
  typedef logic [$clog2(Depth):0] count_t;
  typedef struct packed {
    framing_t framing;
    data_t    data;
  } beat_t;

  `WEFT_RESET_ONCE

  beat_t offered, sent, passed;
  beat_t [Depth-1:0] owed_q, owed;  // taken and not yet delivered, the oldest first
  count_t owing_q, delivered;
  count_t offered_q, copy_q;        // beats so far of the packet on offer, and of the copy passed on
  address_t limit_q;
  receipt_t [Depth-1:0] wire_q, on_wire;
  receipt_t receipt;
  frame_t frame;
  crc_t crc;
  logic taken, crosses, delivers, is_damaged_q, is_wrong_q, is_wrong;

  assign offered.framing = valid_i ? {last_i && bad_i ? TAIL_BAD : TAIL_GOOD, last_i, offered_q == '0, 1'b1} : '0;
  assign offered.data    = data_t'(data_i);
  assign crosses         = sent.framing.valid && ready_i;
  assign passed.data     = sent.data ^ data_t'(flips_i);

  weft_retry_sender #(.BeatBytes(BeatBytes), .Depth(Depth)) sender (
      .enable_i (1'b1),
      .limit_i  (psn_t'(limit_q)),
      .framing_i(offered.framing),
      .data_i   (offered.data),
      .ready_o  (taken),
      .framing_o(sent.framing),
      .data_o   (sent.data),
      .frame_o  (frame),
      .crc_o    (crc),
      .receipt_i(answer_i ? on_wire[0] : '0),
      .down_i   (1'b0),  // a link that is down gives its packets up
      .*
  );

  weft_retry_receiver #(.BeatBytes(BeatBytes)) receiver (
      .enable_i (1'b1),
      .framing_i(crosses ? sent.framing : '0),
      .data_i   (passed.data),
      .frame_i  (frame),
      .crc_i    (crc),
      .framing_o(passed.framing),
      .receipt_o(receipt),
      .*
  );

  for (genvar at = 0; at < Depth; at++) begin : gen_row
    localparam int Before = at == 0 ? 0 : at - 1;

    assign owed[at]    = at == owing_q ? offered : owed_q[at];
    assign on_wire[at] = wire_q[at].valid ? wire_q[at] : at == 0 || wire_q[Before].valid ? receipt : '0;

    always_ff @(posedge clk_i) owed_q[at] <= owed[address_t'(count_t'(at) + delivered)];
  end

  assign delivers  = passed.framing.valid && passed.framing.last && passed.framing.tail != TAIL_DAMAGED;
  assign delivered = delivers ? copy_q + 1'b1 : '0;
  assign is_wrong  = is_wrong_q || passed != owed[address_t'(copy_q)];

  always_ff @(posedge clk_i) begin
    if (taken) offered_q <= last_i ? '0 : offered_q + 1'b1;
    if (crosses) is_damaged_q <= !sender.ends_block && (is_damaged_q || flips_i != '0);
    if (passed.framing.valid) {copy_q, is_wrong_q} <= passed.framing.last ? '0 : {copy_q + 1'b1, is_wrong};
    owing_q <= owing_q + count_t'(taken) - delivered;
    wire_q  <= answer_i ? on_wire >> $bits(receipt_t) : on_wire;
    if (!rst_ni) {offered_q, owing_q, copy_q, is_wrong_q, is_damaged_q, wire_q} <= '0;
    if (!rst_ni) limit_q <= limit_i;
  end

  `WEFT_ASSUME(packets_fit, last_i || 32'(limit_q) + 32'(offered_q) < Depth - 1)
  // No CRC finds all damage, but each finds one burst that is no longer than itself.
  `WEFT_ASSUME(one_burst_a_block, !is_damaged_q || flips_i == '0)

  `WEFT_ASSERT(delivers_intact_and_in_order, !(delivers && is_wrong))
  `WEFT_ASSERT(delivers_at_most_once, !passed.framing.valid || copy_q < owing_q + count_t'(taken))
  // The link comes to rest only when nothing is owed, and then it takes the next packet.
  `WEFT_ASSERT(delivers_at_least_once, frame.replay || offered_q != '0 || on_wire[0].valid ||
               sender.refused_q || (owing_q == '0 && sent == offered))
  `WEFT_ASSERT(refuses_only_damage, !receiver.refuses || is_damaged_q || flips_i != '0)
  `WEFT_ASSERT(the_wire_has_room, !(receipt.valid && wire_q[Depth-1].valid))

  `include "tests/formal/weft_retry_lemmas.svh"

  `WEFT_COVER(delivers_a_longest_replay, frame.replay && 32'(delivered) == Depth)
  `WEFT_COVER(marks_a_replays_tail, frame.replay && passed.framing.tail == TAIL_DAMAGED)
  `WEFT_COVER(ignores_a_full_buffer, crosses && sent.framing.first && is_refused && 32'(next) == Depth - 1)
endmodule
