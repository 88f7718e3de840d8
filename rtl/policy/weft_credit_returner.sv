// A receiver's running totals of freed cells. A lost update is healed by the next.
module weft_credit_returner
  import weft_pkg::*;
#(
    parameter int unsigned Lanes = 2
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic                  free_i,
    input  logic [3:0]            lane_i,
    input  logic [CreditBits-1:0] cells_i,
    output credit_t               credit_o
);
  localparam int unsigned LaneBits = weft_math_pkg::index_bits(Lanes);

  logic [Lanes-1:0][CreditBits-1:0] totals_q;
  logic [CreditBits-1:0] total;

  assign total = totals_q[LaneBits'(lane_i)] + cells_i;

  always_ff @(posedge clk_i) begin
    credit_o <= '0;
    if (!rst_ni) begin
      totals_q <= {Lanes{CreditBits'(FirstCreditTotal)}};
    end else if (free_i) begin
      totals_q[LaneBits'(lane_i)] <= total;
      credit_o <= '{total: total, lane: lane_i, valid: 1'b1};
    end
  end
endmodule
