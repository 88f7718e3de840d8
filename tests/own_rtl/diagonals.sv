// An allocator with a registered grant: the first of the matrix's diagonals, from one that moves on
// in every cycle, that has a request. It is not iSLIP.
module diagonals #(
    parameter int N = 6
) (
    input  logic                clk,
    input  logic                rst,
    input  logic                stuck,
    input  logic [N-1:0][N-1:0] requests,
    output logic [N-1:0][N-1:0] grants
);
  logic [N-1:0][N-1:0] chosen;
  int first;

  always_comb begin
    chosen = '0;
    for (int step = 0; step < N; step++) begin
      if (chosen == '0) begin
        for (int i = 0; i < N; i++) chosen[i][(i+first+step)%N] = requests[i][(i+first+step)%N];
      end
    end
  end

  always_ff @(posedge clk) begin
    grants <= rst ? '0 : chosen;
    first  <= rst || stuck ? 0 : (first + 1) % N;
  end
endmodule
