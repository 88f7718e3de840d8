// Moves a source route on by a hop. One that names no further hop has no use for its last two bytes,
// which then count the hops that follow, so that a packet in a loop can be dropped.
module weft_hop_counter
  import weft_crossbar_pkg::*;
(
    input  logic          follows_i,  // this device heeds source routes
    input  logic          detours_i,  // the route is a detour
    input  logic [15:0]   limit_i,    // 0: hops are not counted
    input  source_route_t route_i,
    output source_route_t route_o,
    output logic          is_over_o
);
  logic [$bits(route_i.routed_hops)-1:0] ahead;
  logic [15:0] hops;

  assign ahead     = route_i.routed_hops >> route_i.hop;
  assign hops      = route_i.neighbours[5:4];
  assign is_over_o = limit_i != '0 && ahead == '0 && hops >= limit_i;

  always_comb begin
    route_o = route_i;
    if (follows_i && ahead != '0) route_o.hop += 4'd1;
    if (limit_i != '0 && follows_i && ahead == 1) route_o.neighbours[5:4] = '0;
    if (limit_i != '0 && ahead == '0) route_o.neighbours[5:4] = hops + 16'd1;
    // In a detour, the map's bits count the hops that are left to its waypoint.
    if (detours_i) route_o.routed_hops = route_i.routed_hops - 1'b1;
    if (detours_i && route_i.routed_hops <= 1) route_o[47:0] = '0;
  end
endmodule
