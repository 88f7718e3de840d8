// Marks with a probability that rises linearly between two queue depths, and always above them.
module weft_ecn_marker
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
(
    input  logic        clk_i,
    input  write_t      write_i,
    input  member_t     port_i,
    input  marking_t    marking_i,
    input  logic        decide_i,
    input  logic [31:0] waiting_i,
    output logic        mark_o
);
  logic [31:0] random_q, random_d;

  always_comb begin
    random_d = random_q;
    mark_o   = 1'b0;
    if (decide_i && waiting_i > marking_i.from) begin
      mark_o = 1'b1;
      if (waiting_i < marking_i.to) begin
        random_d = xorshift(random_q);
        mark_o   = waiting_i - marking_i.from > scale(random_d, marking_i.span);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    random_q <= writes(write_i, REGISTER_MARK_SEED, 16'(port_i)) ? write_i.value[31:0] : random_d;
  end
endmodule
