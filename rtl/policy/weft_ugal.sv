// UGAL's choice at a packet's first router: a detour, or the minimal path. Each path's delay is taken
// to be its hops times the load of its first port. The cycles are those of weft_route_stage.
module weft_ugal
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned Ports = 4
) (
    input  logic                   clk_i,
    input  logic                   enable_i,  // otherwise every detour is taken
    input  logic [31:0]            bias_i,    // added to each load
    // Cycle 2.
    input  detour_t                detour_i,
    input  logic [Ports-1:0]       down_i,
    input  logic [Ports-1:0][31:0] loads_i,
    // Cycle 4.
    output logic                   is_taken_o,
    output member_t                output_o
);
  typedef logic [index_bits(Ports)-1:0] port_t;

  typedef struct packed {
    port_t port;
    port_t minimal_port;
    logic  must;
    logic  may;
  } choice_t;

  choice_t [4:3] choice_q;
  port_t port, minimal_port;
  logic [32:0] load_q;
  logic [4:3][32:0] minimal_load_q;
  logic [7:0] weight_q;
  logic [40:0] delay_q;
  logic unused;

  assign unused = ^detour_i;
  assign {port, minimal_port} = {port_t'(detour_i.port), port_t'(detour_i.minimal_port)};
  assign is_taken_o = choice_q[4].must ||
                      (choice_q[4].may && 41'(minimal_load_q[4]) << WeightFractionBits > delay_q);
  assign output_o = is_taken_o ? member_t'(choice_q[4].port) : member_t'(choice_q[4].minimal_port);

  always_ff @(posedge clk_i) begin
    choice_q[3] <= '{
        port: port, minimal_port: minimal_port, may: !down_i[port],
        must: !enable_i || detour_i.weight == '0 || (down_i[minimal_port] && !down_i[port])
    };
    load_q            <= 33'(loads_i[port]) + 33'(bias_i);
    minimal_load_q[3] <= 33'(loads_i[minimal_port]) + 33'(bias_i);
    weight_q          <= detour_i.weight;

    {choice_q[4], minimal_load_q[4]} <= {choice_q[3], minimal_load_q[3]};
    delay_q <= 41'(load_q) * 41'(weight_q);
  end
endmodule
