module axis_fifo #(
    parameter int WIDTH = 8,
    parameter int DEPTH = 16  // a power of two
) (
    input  logic             clk,
    input  logic             rst,
    input  logic             in_valid,
    output logic             in_ready,
    input  logic [WIDTH-1:0] in_data,
    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data
);
  localparam int BITS = $clog2(DEPTH);

  logic [WIDTH-1:0] words[DEPTH];
  logic [BITS:0] head, tail, count;

  assign count     = tail - head;
  assign in_ready  = int'(count) < DEPTH;
  assign out_valid = count != '0;
  assign out_data  = words[head[BITS-1:0]];

  always_ff @(posedge clk) begin
    if (in_valid && in_ready) begin
      words[tail[BITS-1:0]] <= in_data;
      tail <= tail + 1'b1;
    end
    if (out_valid && out_ready) head <= head + 1'b1;
    if (rst) {head, tail} <= '0;
  end
endmodule
