// `fault` plants one of two faults.
module counter #(
    parameter int CREDITS = 5
) (
    input  logic       clk,
    input  logic       rst_n,
    input  logic [1:0] fault,
    input  logic       spend,
    input  logic       refund,
    output logic       available,
    output logic [3:0] count
);
  assign available = count != '0 || fault == 2'd1;

  always_ff @(posedge clk) begin
    if (!rst_n) count <= 4'(CREDITS);
    else if (spend && fault == 2'd2) count <= count - 1'b1;
    else count <= count - 4'(spend) + 4'(refund);
  end
endmodule
