// An arbiter of three whose grant is a register, held until it is taken. Its one-hot state breaks
// the `unique` at power-on.
module holding_arbiter (
    input  logic       clk,
    input  logic       rst,
    input  logic       ready,
    input  logic [2:0] req,
    output logic [2:0] gnt
);
  logic [2:0] last, asking, next;

  // Whoever is served now has not yet been able to withdraw.
  assign asking = req & ~gnt;

  always_comb begin
    unique case (1'b1)
      last[0]: next = asking[1] ? 3'b010 : asking[2] ? 3'b100 : asking & 3'b001;
      last[1]: next = asking[2] ? 3'b100 : asking[0] ? 3'b001 : asking & 3'b010;
      last[2]: next = asking[0] ? 3'b001 : asking[1] ? 3'b010 : asking & 3'b100;
    endcase
  end

  always_ff @(posedge clk) begin
    if (ready || gnt == '0) begin
      gnt <= next;
      if (next != '0) last <= next;
    end
    if (rst) {gnt, last} <= {3'b000, 3'b100};
  end
endmodule
