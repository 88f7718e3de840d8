// Stands for weft_credit_returner, with other names and a reset that is active high.
module my_returner #(
    parameter int LANES = 1
) (
    input  logic        clk,
    input  logic        rst,
    input  logic        free_i,
    input  logic [3:0]  lane_i,
    input  logic [23:0] cells_i,
    input  logic [23:0] extra,
    output logic [28:0] update
);
  logic [23:0] totals[16], total;

  assign total = totals[lane_i] + cells_i + extra;

  always_ff @(posedge clk) begin
    update <= {total, lane_i, free_i && !rst};
    if (free_i) totals[lane_i] <= total;
    for (int lane = 0; lane < LANES; lane++) if (rst) totals[lane] <= 24'hffff00;
  end
endmodule
