// The one memory cell: a write port, a read port and a registered read. Replace it with an SRAM.
// The read data holds until the next read. A word read as it is written gives its old value.
module weft_ram #(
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
  logic [Width-1:0] words[Depth];

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_address_i] <= write_data_i;
    if (read_i) read_data_o <= words[read_address_i];
  end
endmodule
