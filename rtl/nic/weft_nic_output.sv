// One port's sending side: charges each packet, and plays it out in beats behind its header.
// The payload is a test pattern that follows from the header.
module weft_nic_output
  import weft_pkg::*;
  import weft_math_pkg::*;
#(
    parameter int unsigned Lanes     = 2,
    parameter int unsigned BeatBytes = 64
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  write_t                 write_i,
    input  member_t                port_i,
    input  logic [Lanes-1:0]       control_lanes_i,
    input  logic                   push_i,
    input  header_t                header_i,
    output logic [Lanes-1:0]       open_lanes_o,
    output framing_t               tx_o,
    output logic [BeatBytes*8-1:0] tx_data_o,
    input  logic                   tx_ready_i,
    input  credit_t                credit_i,
    output logic                   active_o         // the next cycle has work
);
  localparam int unsigned Words = BeatBytes / 4;
  localparam int unsigned StagedBytes = NicStagedBeats * BeatBytes;
  localparam int unsigned Slots = 1 << $clog2(StagedBytes / HeaderBytes + 1);

  header_t header;
  logic [Lanes-1:0] credit_lanes;
  logic [31:0] staged_q, staged, staged_d, pattern;
  logic [15:0] offset_q, unsent;
  logic valid, last, sends;

  weft_credit_counter #(.Lanes(Lanes)) credits (
      .charge_i(push_i),
      .lane_i  (header_i.lane),
      .length_i(header_i.length),
      .open_o  (credit_lanes),
      .*
  );

  weft_fifo #(.Width($bits(header_t)), .Depth(Slots)) headers (
      .data_i (header_i),
      .pop_i  (sends && last),
      .valid_o(valid),
      .data_o (header),
      .*
  );

  assign unsent   = header.length - offset_q;
  assign last     = unsent <= 16'(BeatBytes);
  assign sends    = valid && tx_ready_i;
  assign tx_o     = valid ? '{tail: TAIL_GOOD, last: last, first: offset_q == '0, valid: 1'b1} : '0;
  assign staged   = staged_q + (push_i ? 32'(header_i.length) : '0);
  assign staged_d = staged - (!sends ? '0 : last ? 32'(unsent) : BeatBytes);

  assign open_lanes_o = staged <= StagedBytes ? credit_lanes : '0;
  assign active_o     = credit_i.valid || (staged > StagedBytes && staged_d <= StagedBytes);

  always_comb begin
    pattern = {header.source, header.reply_connection} + 32'(header.serial) + 32'(offset_q[15:2]);
    for (int word = 0; word < Words; word++) begin
      tx_data_o[word*32+:32] = xorshift(pattern + 32'(word));
    end
    if (offset_q == '0) tx_data_o[$bits(header_t)-1:0] = header;
  end

  always_ff @(posedge clk_i) begin
    staged_q <= staged_d;
    if (sends) offset_q <= last ? '0 : offset_q + 16'(BeatBytes);
    if (!rst_ni) {staged_q, offset_q} <= '0;
  end
endmodule
