// Grants the first request after the one that was last served.
module round_robin #(
    parameter int N = 4
) (
    input  logic         clk,
    input  logic         rst,
    input  logic [N-1:0] request,
    output logic [N-1:0] grant,
    input  logic         advance   // the grant has been used
);
  logic [N-1:0] later, candidates;

  assign candidates = (request & later) != '0 ? request & later : request;
  assign grant      = candidates & -candidates;

  always_ff @(posedge clk) begin
    if (advance && grant != '0) later <= ~(grant | (grant - 1'b1));
    if (rst) later <= '1;
  end
endmodule
