// All-path routing at one input. A packet from a host is given a source route; each hop that the
// route names overrides the table; and a packet changes lanes by its links' levels and dimensions.
// The cycles are those of weft_route_stage.
module weft_source_router
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter  int unsigned Ports     = 4,
    parameter  int unsigned Entries   = 256,
    localparam int unsigned EntryBits = index_bits(Entries)
) (
    input  logic                 clk_i,
    input  write_t               write_i,
    input  member_t              port_i,
    input  place_t [Ports-1:0]   places_i,
    input  logic                 enable_i,
    input  logic [1:0]           in_class_i,
    // Cycle 0.
    input  logic                 look_up_i,
    input  logic [EntryBits-1:0] entry_i,
    input  logic [15:0]          entropy_i,
    // Cycle 2.
    input  source_route_t        route_i,    // that it came with
    input  logic                 found_i,    // the table has a route to its destination
    output logic                 names_o,    // the route names this hop
    output logic [Ports-1:0]     named_o,    // the ports that lead there
    output source_route_t        route_o,    // before this hop
    // Cycle 5.
    input  member_t              output_i,
    input  logic                 detours_i,  // this hop leads to its waypoint
    input  logic [3:0]           lane_i,
    output logic [3:0]           lane_o
);
  localparam int unsigned WayBits = $clog2(PathWays);
  typedef logic [index_bits(Ports)-1:0] port_t;

  place_t own, far;
  source_route_t installed, installed_q;
  logic [RoutedHops-1:0] behind;
  logic [7:0] neighbour;
  logic [1:0] next_lane;
  logic goes_on;

  assign own = places_i[port_t'(port_i)];
  assign far = places_i[port_t'(output_i)];

  weft_ram #(.Width($bits(source_route_t)), .Depth(Entries * PathWays)) paths (
      .clk_i,
      .write_i        (write_i.valid && write_i.target == REGISTER_PATH &&
                       write_i.part[9:WayBits] == port_i),
      .write_address_i({EntryBits'(write_i.index), write_i.part[WayBits-1:0]}),
      .write_data_i   (write_i.value),
      .read_i         (look_up_i && own.is_host),
      .read_address_i ({entry_i, entropy_i[WayBits-1:0]}),
      .read_data_o    (installed)
  );

  always_ff @(posedge clk_i) installed_q <= installed;

  always_comb begin
    route_o = !(enable_i && own.is_host) ? route_i : found_i ? installed_q : '0;
    names_o = enable_i && 1'(route_o.routed_hops >> route_o.hop);
    {named_o, behind, neighbour} = '0;
    if (names_o) begin
      behind    = route_o.routed_hops & ~({RoutedHops{1'b1}} << route_o.hop);
      neighbour = route_o.neighbours[3'($countones(behind))];
      for (int port = 0; port < Ports; port++) begin
        named_o[port] = places_i[port].is_used && places_i[port].neighbour == 9'(neighbour);
      end
    end
  end

  // It starts again on the lower lane of a pair in each dimension, and after its waypoint. A host
  // always drains, so it needs only the first lane.
  assign goes_on   = (lane_i[1] && in_class_i[1]) == detours_i && far.dimension == own.dimension;
  assign next_lane = far.is_host ? '0 : {detours_i, goes_on && (lane_i[0] || far.out_rank <= own.in_rank)};
  assign lane_o    = {lane_i[3:2], (lane_i[1:0] & ~in_class_i) | (next_lane & in_class_i)};
endmodule
