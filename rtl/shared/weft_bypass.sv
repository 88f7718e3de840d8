// The way past the banks for an input's cells. It takes the three cycles that a write and a read take,
// so an output can change over to it in the middle of a packet.
module weft_bypass
  import weft_pkg::*;
#(
    parameter int unsigned CellBytes = 256
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  framing_t               framing_i,
    input  logic [CellBytes*8-1:0] data_i,
    output framing_t               framing_o,
    output logic [CellBytes*8-1:0] data_o
);
  framing_t first_framing_q, second_framing_q;
  logic [CellBytes*8-1:0] first_data_q, second_data_q;

  always_ff @(posedge clk_i) begin
    {framing_o, second_framing_q, first_framing_q} <= rst_ni ? {second_framing_q, first_framing_q, framing_i} : '0;
    if (second_framing_q.valid) data_o <= second_data_q;
    if (first_framing_q.valid) second_data_q <= first_data_q;
    if (framing_i.valid) first_data_q <= data_i;
  end
endmodule
