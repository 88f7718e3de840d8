// Weft's own iSLIP, behind the pins of an allocator.
module islip #(
    parameter int N = 4
) (
    input  logic                clk_i,
    input  logic                rst_ni,
    input  logic [N-1:0][N-1:0] request_i,
    output logic [N-1:0][N-1:0] grant_o
);
  logic [N-1:0][N-1:0] by_output;
  logic [N-1:0] matched;
  weft_math_pkg::member_t [N-1:0] outputs;

  weft_islip #(.Ports(N)) allocator (
      .iterations_i(8'd1),
      .requests_i  (by_output),
      .lanes_i     ('0),
      .matched_o   (matched),
      .outputs_o   (outputs),
      .*
  );

  for (genvar in = 0; in < N; in++) begin : gen_input
    assign grant_o[in] = N'(matched[in]) << outputs[in];
    for (genvar out = 0; out < N; out++) begin : gen_output
      assign by_output[out][in] = request_i[in][out];
    end
  end
endmodule
