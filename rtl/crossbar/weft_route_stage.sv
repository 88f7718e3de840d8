`include "weft_assert.svh"

// Finds a packet's output in five cycles, from the tables, links and loads as they were when its
// header came. Under all-path routing it also gives the packet its next lane and source route.
//
//   0  the tables are read            3  the least loaded of those are kept
//   1  they answer                    4  the hash picks one
//   2  the live ports are found       5  the lane follows from the port
module weft_route_stage
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter  int unsigned Ports       = 4,
    parameter  int unsigned Lanes       = 2,
    parameter  int unsigned BeatBytes   = 64,
    parameter  int unsigned Entries     = 16,
    parameter  int unsigned FlowEntries = 0,
    parameter  bit          AllPaths    = 1'b0,
    localparam int unsigned EntryBits   = index_bits(Entries)
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [31:0]                 now_i,
    input  write_t                      write_i,
    input  crossbar_settings_t          settings_i,
    input  place_t [Ports-1:0]          places_i,
    input  member_t                     port_i,
    // Cycle 0.
    input  framing_t                    rx_i,
    input  logic                        look_up_i,         // a header may be there
    input  header_t                     header_i,
    input  logic [31:0]                 speed_i,
    input  logic [EntryBits-1:0]        entry_i,           // of its destination
    input  logic                        found_i,           // it has one
    // Cycles 2 and 3.
    input  logic [Ports-1:0]            down_i,
    input  logic [Ports-1:0][Ports-1:0] lighter_i[Lanes],
    input  logic [Ports-1:0][31:0]      loads_i,
    // Cycle 5.
    output framing_t                    framing_o,
    output arrival_t                    arrival_o          // with a first beat
);
  framing_t [5:1] framing_q;
  arrival_t arrival_q[1:5];
  source_route_t route, next_route;
  logic [Ports-1:0] in_table, in_table_q, named, allowed_q;
  logic [31:0] hash;
  logic [15:0] flow;
  logic [3:0] lane;
  member_t best, selected, chosen;
  logic found_q, by_input, names, is_over;
  logic [3:2] by_input_q;
  logic detours, starts_detour;  // in cycle 2: it has a detour, and that comes from this input's table
  logic [5:3] detours_q, starts_q;
  logic goes_minimal;            // in cycle 4: it does without that

  assign framing_o = framing_q[5];

  weft_ram #(.Width(Ports + 1), .Depth(Entries)) routes (
      .clk_i,
      .write_i        (write_i.valid && (write_i.target == REGISTER_ROUTE ||
                                         write_i.target == REGISTER_ROUTE_BY_INPUT)),
      .write_address_i(EntryBits'(write_i.index)),
      .write_data_i   ({write_i.target == REGISTER_ROUTE_BY_INPUT, write_i.value[Ports-1:0]}),
      .read_i         (look_up_i),
      .read_address_i (entry_i),
      .read_data_o    ({by_input, in_table})
  );

  weft_flow_hash flow_hash (
      .clk_i,
      .salt_i     (settings_i.salt),
      .by_packet_i(settings_i.adaptive),  // so that ties of load fall differently for each
      .header_i,
      .flow_o     (flow),
      .hash_o     (hash)
  );

  if (AllPaths) begin : gen_all_paths
    weft_source_router #(.Ports(Ports), .Entries(Entries)) source_router (
        .clk_i,
        .write_i,
        .port_i,
        .places_i,
        .enable_i (settings_i.all_paths),
        .in_class_i(settings_i.in_class),
        .look_up_i,
        .entry_i,
        .entropy_i(header_i.entropy),
        .route_i  (arrival_q[2].route),
        .found_i  (in_table_q != '0),
        .names_o  (names),
        .named_o  (named),
        .route_o  (route),
        .output_i (chosen),
        .detours_i(detours_q[5]),
        .lane_i   (arrival_q[5].arrival_lane),
        .lane_o   (lane)
    );
  end else begin : gen_tables_only
    logic unused;

    assign unused = ^{places_i, detours_q[5]};
    assign {names, named, route, lane} = {1'b0, Ports'(0), arrival_q[2].route, arrival_q[5].arrival_lane};
  end

  if (AllPaths && Lanes >= 4) begin : gen_detours
    member_t first_output, first_output_q;
    logic is_taken;

    assign detours       = settings_i.in_class[1] && is_detour(route.hop);
    assign starts_detour = detours && places_i[index_bits(Ports)'(port_i)].is_host;
    assign goes_minimal  = starts_q[4] && !is_taken;
    assign chosen        = starts_q[5] ? first_output_q : selected;

    weft_ugal #(.Ports(Ports)) ugal (
        .clk_i,
        .enable_i  (settings_i.ugal),
        .bias_i    (settings_i.ugal_bias),
        .detour_i  (route),
        .down_i,
        .loads_i,
        .is_taken_o(is_taken),
        .output_o  (first_output)
    );

    always_ff @(posedge clk_i) first_output_q <= first_output;
  end else begin : gen_no_detours
    logic unused;

    assign unused = ^{loads_i, starts_q[5]};
    assign {detours, starts_detour, goes_minimal, chosen} = {3'b0, selected};
  end

  weft_hop_counter hop_counter (
      .follows_i(AllPaths && settings_i.all_paths),
      .detours_i(detours_q[3]),
      .limit_i  (settings_i.hop_limit),
      .route_i  (arrival_q[3].route),
      .route_o  (next_route),
      .is_over_o(is_over)
  );

  weft_route_selector #(.Ports(Ports)) selector (
      .clk_i,
      .input_i   (port_i),
      .adaptive_i(settings_i.adaptive),
      .enable_i  (framing_q[3].first),
      .allowed_i (allowed_q),
      .by_input_i(by_input_q[3]),
      .lighter_i (lighter_i[index_bits(Lanes)'(arrival_q[3].arrival_lane)]),
      .hash_i    (hash),
      .output_o  (best)
  );

  if (FlowEntries != 0) begin : gen_flowlets
    weft_flow_table #(.Ports(Ports), .Entries(FlowEntries)) flow_table (
        .clk_i,
        .rst_ni,
        .now_i,
        .write_i,
        .look_up_i(framing_q[2].first),
        .flow_i   (flow),
        .chooses_i(settings_i.flowlets && framing_q[3].first && !by_input_q[3] && !starts_q[3] && !is_over &&
                   (allowed_q & (allowed_q - 1'b1)) != '0),
        .allowed_i(allowed_q),
        .best_i   (best),
        .output_o (selected)
    );
  end else begin : gen_no_flowlets
    logic unused;

    assign unused   = ^{now_i, flow};
    assign selected = best;
  end

  always_comb begin
    arrival_o = arrival_q[5];
    {arrival_o.port, arrival_o.lane} = {chosen, lane};
  end

  always_ff @(posedge clk_i) begin
    framing_q <= rst_ni ? {framing_q[4:1], rx_i.valid ? rx_i : framing_t'(0)} : '0;
    found_q   <= found_i;
    for (int cycle = 2; cycle <= 5; cycle++) arrival_q[cycle] <= arrival_q[cycle-1];

    arrival_q[1] <= '{
        route: header_i.route, speed: speed_i, length: header_i.length, arrival_lane: header_i.lane,
        bucket: 6'(header_i.source ^ header_i.source >> 6 ^ header_i.source >> 12),
        misrouted: MISROUTE_NONE, default: '0
    };

    arrival_q[2].beats <= beats_of(arrival_q[1].length, BeatBytes);
    {by_input_q[2], in_table_q} <= {by_input, found_q ? in_table : Ports'(0)};

    arrival_q[3].route <= starts_detour ? {24'b0, route[39:0]} : route;
    by_input_q[3] <= by_input_q[2] && !names;
    allowed_q <= Ports'(alive(names ? set_t'(named) : set_t'(in_table_q), set_t'(down_i)));

    arrival_q[4].route <= next_route;
    arrival_q[4].misrouted <= allowed_q == '0 ? MISROUTE_UNROUTABLE : is_over ? MISROUTE_HOP_LIMIT : MISROUTE_NONE;

    starts_q  <= {starts_q[4:3], starts_detour};
    detours_q <= {detours_q[4] && !goes_minimal, detours_q[3], detours};
    if (goes_minimal) arrival_q[5].route[47:0] <= '0;
  end

  `WEFT_ASSERT(lane_exists, !(rx_i.valid && rx_i.first) || 32'(header_i.lane) < Lanes)
  `WEFT_ASSERT(holds_a_header, !(rx_i.valid && rx_i.first) || 32'(header_i.length) >= HeaderBytes)
endmodule
