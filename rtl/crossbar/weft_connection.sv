`include "weft_assert.svh"

// An input's hold on an output. It lasts for the packet's time on the crossbar, and until its tail
// has come. The scheduler is told two cycles before, so the next packet can follow with no gap.
module weft_connection
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned BeatBytes = 64
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic [31:0] now_i,
    input  grant_t      grant_i,
    input  logic        is_newest_i,     // with the grant: its packet is the last that came
    input  logic        unfinished_i,    // that packet's tail has not been written
    // What the buffer reads, from the next cycle on.
    input  logic        crosses_i,
    input  sideband_t   sideband_i,
    input  logic [15:0] length_i,        // with the first beat
    output queue_t      queue_o,
    output logic        reading_o,       // the packet has beats still in the buffer
    output logic        release_o,       // if the scheduler does not know the time by itself
    // The packet, once all of it has crossed and the hold is over.
    output logic        ending_o,
    output logic [15:0] length_o,
    output logic [16:0] stored_o,        // its bytes in whole beats, from the next cycle
    output logic [3:0]  arrival_lane_o,
    output logic        unpaid_o,        // it is a bad copy from this input's link, and has no credit
    output wake_t       wake_o
);
  logic [31:0] until_q;
  logic [15:0] length_q;
  logic [2:0] endings_q;
  logic granted, starts, is_timed_q, is_over, is_over_q, awaits_tail_q, unpaid_q;
  logic [1:0] changed_lane, changed_lane_q;

  assign granted = grant_i.target.valid;
  assign starts  = crosses_i && sideband_i.first;
  assign is_over = starts ? sideband_i.hold <= HoldBits'(KnownHold) : is_over_q || reached(now_i, until_q);

  assign reading_o = queue_o.valid && !(crosses_i && sideband_i.last);
  assign release_o = (granted && grant_i.least_hold == 2'd2) ||
                     (is_timed_q && is_over && !(awaits_tail_q && unfinished_i));
  assign wake_o    = '{cycle: until_q, timed: is_timed_q && !is_over_q, busy: 1'b0};

  assign ending_o       = endings_q[0];
  assign length_o       = starts ? length_i : length_q;
  assign changed_lane   = starts ? sideband_i.changed_lane : changed_lane_q;
  assign arrival_lane_o = queue_o.lane ^ 4'(changed_lane);
  assign unpaid_o       = crosses_i ? sideband_i.tail == TAIL_DAMAGED : unpaid_q;

  always_ff @(posedge clk_i) begin
    if (starts) until_q <= now_i + 32'(sideband_i.hold) - KnownHold;
    if (crosses_i) stored_o <= starts ? 17'(BeatBytes) : stored_o + 17'(BeatBytes);
    {is_over_q, length_q, changed_lane_q, unpaid_q} <= {is_over, length_o, changed_lane, unpaid_o};
    awaits_tail_q <= unfinished_i && (granted ? is_newest_i : awaits_tail_q);
    is_timed_q    <= granted ? grant_i.least_hold == 2'd3 : is_timed_q && !release_o;
    endings_q     <= {release_o, endings_q[2:1]} | (granted ? 3'(2'(3'b1 << grant_i.least_hold)) : '0);
    queue_o.valid <= reading_o;
    if (granted) queue_o <= grant_i.target;
    if (!rst_ni) {queue_o, is_timed_q, endings_q} <= '0;
  end

  `WEFT_ASSERT(granted_only_when_read, !granted || !(reading_o || is_timed_q))
  `WEFT_ASSERT(crosses_only_when_connected, !crosses_i || queue_o.valid)
endmodule
