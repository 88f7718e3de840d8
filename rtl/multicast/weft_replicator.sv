`include "weft_assert.svh"

// Takes packets from one output of the crossbar, finds each one's ports in its table of groups, and
// writes it to the copy queues of all those at once.
module weft_replicator
  import weft_pkg::*;
  import weft_math_pkg::*;
#(
    parameter int unsigned Ports     = 4,
    parameter int unsigned BeatBytes = 64,
    parameter int unsigned Groups    = 16
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  write_t                 write_i,
    // The crossbar's output.
    input  framing_t               framing_i,
    input  logic [BeatBytes*8-1:0] data_i,
    output logic                   ready_o,
    // The copy queues.
    output logic                   asks_o,
    output logic [Ports-1:0]       members_o,
    input  logic                   granted_i,
    output framing_t               framing_o,
    output logic [BeatBytes*8-1:0] data_o
);
  localparam int unsigned GroupBits = index_bits(Groups);

  typedef enum logic [1:0] {IDLE, LOOKING_UP, ASKING, COPYING} phase_e;

  phase_e phase_q;
  header_t header;
  logic [Ports-1:0] found;

  assign header  = data_i[$bits(header_t)-1:0];
  assign asks_o  = phase_q == ASKING;
  assign ready_o = phase_q == COPYING;

  weft_ram #(.Width(Ports), .Depth(Groups)) groups (
      .clk_i,
      .write_i        (write_i.valid && write_i.target == REGISTER_GROUP),
      .write_address_i(write_i.index[GroupBits-1:0]),
      .write_data_i   (write_i.value[Ports-1:0]),
      .read_i         (phase_q == IDLE && framing_i.valid),
      .read_address_i (header.destination[GroupBits-1:0]),
      .read_data_o    (found)
  );

  always_ff @(posedge clk_i) begin
    unique case (phase_q)
      IDLE:       if (framing_i.valid) phase_q <= LOOKING_UP;
      LOOKING_UP: {phase_q, members_o} <= {ASKING, found};
      ASKING:     if (granted_i) phase_q <= COPYING;
      COPYING:    if (framing_i.valid && framing_i.last) phase_q <= IDLE;
    endcase
    framing_o <= ready_o ? framing_i : '0;
    data_o    <= data_i;
    if (!rst_ni) {phase_q, framing_o} <= '0;
  end

  `WEFT_ASSERT(granted_only_when_asking, !granted_i || asks_o)
  `WEFT_ASSERT(looks_up_first_beats, phase_q != IDLE || !framing_i.valid || framing_i.first)
endmodule
