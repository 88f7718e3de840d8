// The hash of a packet's flow, four cycles after its header. It is MurmurHash3's finaliser twice, with
// a multiplication in each cycle. A CRC is smaller, but it is linear, so a salt would not make two
// switches choose independently.
module weft_flow_hash
  import weft_pkg::*;
(
    input  logic        clk_i,
    input  logic [31:0] salt_i,
    input  logic        by_packet_i,  // the serial number counts too
    input  header_t     header_i,
    output logic [15:0] flow_o,       // two cycles sooner, and never by the serial number
    output logic [31:0] hash_o
);
  localparam logic [31:0] FirstFactor = 32'h85ebca6b;
  localparam logic [31:0] SecondFactor = 32'hc2b2ae35;

  function automatic logic [31:0] folded(logic [31:0] value, int by);
    return value ^ (value >> by);
  endfunction

  logic [3:0][31:0] rounds_q;
  logic [1:0][31:0] entropy_q;
  logic [15:0] flow_entropy_q;

  assign flow_o = rounds_q[1][15:0] ^ rounds_q[1][31:16] ^ flow_entropy_q;
  assign hash_o = folded(rounds_q[3], 16);

  always_ff @(posedge clk_i) begin
    entropy_q   <= {folded(entropy_q[0], 16), by_packet_i ? header_i.serial[15:0] : 16'b0, header_i.entropy};
    flow_entropy_q <= entropy_q[0][15:0];
    rounds_q[0] <= folded({header_i.source, header_i.destination} ^ salt_i, 16) * FirstFactor;
    rounds_q[1] <= folded(rounds_q[0], 13) * SecondFactor;
    // The fold that ends the first finaliser and the one that begins the second cancel.
    rounds_q[2] <= (rounds_q[1] ^ entropy_q[1]) * FirstFactor;
    rounds_q[3] <= folded(rounds_q[2], 13) * SecondFactor;
  end
endmodule
