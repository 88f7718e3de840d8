`include "weft_assert.svh"

// A queue that shows its head. What is pushed in one cycle can be popped in the next.
module weft_fifo #(
    parameter int unsigned Width = 8,
    parameter int unsigned Depth = 4   // a power of two
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic             push_i,
    input  logic [Width-1:0] data_i,
    input  logic             pop_i,
    output logic             valid_o,
    output logic [Width-1:0] data_o
);
  `WEFT_REQUIRE(depth_fits, weft_math_pkg::is_depth(Depth), "Depth must be a power of two, from 2")

  localparam int unsigned AddressBits = $clog2(Depth);

  // One bit more than an address tells full from empty.
  logic [AddressBits:0] write_q, read_q, read_d;

  assign valid_o = write_q != read_q;
  assign read_d  = read_q + (AddressBits + 1)'(pop_i);

  weft_forwarding_ram #(.Width(Width), .Depth(Depth)) storage (
      .clk_i,
      .write_i        (push_i),
      .write_address_i(write_q[AddressBits-1:0]),
      .write_data_i   (data_i),
      .read_i         (pop_i || (push_i && !valid_o)),
      .read_address_i (read_d[AddressBits-1:0]),
      .read_data_o    (data_o)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      write_q <= '0;
      read_q  <= '0;
    end else begin
      write_q <= write_q + (AddressBits + 1)'(push_i);
      read_q  <= read_d;
    end
  end

  `WEFT_ASSERT(never_overflows, !push_i || write_q - read_d != (AddressBits + 1)'(Depth))
  `WEFT_ASSERT(never_underflows, !pop_i || valid_o)
endmodule
