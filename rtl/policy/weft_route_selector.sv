// Chooses one of the ports that a route allows: by the input, by a hash of the flow, or by load.
module weft_route_selector
  import weft_pkg::*;
  import weft_math_pkg::*;
#(
    parameter int unsigned Ports = 4
) (
    input  logic                   enable_i,
    input  logic                   adaptive_i,
    input  logic [31:0]            salt_i,
    input  header_t                header_i,
    input  member_t                input_i,
    input  logic [Ports-1:0]       allowed_i,
    input  logic                   by_input_i,
    input  logic [Ports-1:0][31:0] load_i,     // bytes ahead of this packet at each output
    output member_t                output_o
);
  logic [31:0] hash, least;
  set_t lightest;

  always_comb begin
    output_o = '0;
    hash     = '0;
    least    = '1;
    lightest = set_t'(allowed_i);
    if (enable_i && by_input_i) begin
      output_o = nth(lightest, 6'(7'(input_i) % 7'($countones(allowed_i))));
    end else if (enable_i) begin
      hash = mix({header_i.source, header_i.destination} ^ salt_i) ^ 32'(header_i.entropy);
      if (adaptive_i) begin
        // The serial number makes ties fall differently for each packet.
        hash ^= {header_i.serial[15:0], 16'b0};
        for (int port = 0; port < Ports; port++) begin
          if (allowed_i[port] && load_i[port] < least) least = load_i[port];
        end
        for (int port = 0; port < Ports; port++) begin
          if (load_i[port] != least) lightest[port] = 1'b0;
        end
      end
      output_o = pick_at_random(lightest, mix(hash));
    end
  end
endmodule
