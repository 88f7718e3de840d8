// A memory in which a word read as it is written gives its new value.
module weft_forwarding_ram #(
    parameter  int unsigned Width       = 8,
    parameter  int unsigned Depth       = 4,
    localparam int unsigned AddressBits = weft_math_pkg::index_bits(Depth)
) (
    input  logic                   clk_i,
    input  logic                   write_i,
    input  logic [AddressBits-1:0] write_address_i,
    input  logic [Width-1:0]       write_data_i,
    input  logic                   read_i,
    input  logic [AddressBits-1:0] read_address_i,
    output logic [Width-1:0]       read_data_o
);
  logic [Width-1:0] stored, forwarded_q;
  logic collided_q;

  weft_ram #(.Width(Width), .Depth(Depth)) ram (.read_data_o(stored), .*);

  always_ff @(posedge clk_i) begin
    if (read_i) begin
      collided_q <= write_i && write_address_i == read_address_i;
      if (write_i) forwarded_q <= write_data_i;
    end
  end

  assign read_data_o = collided_q ? forwarded_q : stored;
endmodule
