`include "weft_assert.svh"

// The datapath of the switch and the router: buffered inputs, a scheduler and staged outputs.
module weft_crossbar
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned Ports        = 4,
    parameter int unsigned Lanes        = 2,
    parameter int unsigned BeatBytes    = 64,
    parameter int unsigned BufferBeats  = 64,
    parameter int unsigned StagingBeats = 16,
    parameter int unsigned Segments     = 8,
    parameter int unsigned RouteEntries = 256,
    parameter int unsigned Iterations   = 1,
    parameter int unsigned Queueings    = 3,
    parameter bit          AllPaths     = 1'b0
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic [31:0]            now_i,
    output wake_t                  wake_o,
    input  write_t                 write_i,
    output port_counters_t         counters_o[Ports],
    input  framing_t               rx_i      [Ports],
    input  logic [BeatBytes*8-1:0] rx_data_i [Ports],
    input  logic [31:0]            rx_speed_i[Ports],  // Mb/s of the packet that is arriving
    output routed_t                routed_o  [Ports],
    output credit_t                credit_o  [Ports],
    output framing_t               tx_o      [Ports],
    output logic [BeatBytes*8-1:0] tx_data_o [Ports],
    input  logic                   tx_ready_i[Ports],
    input  logic [31:0]            tx_speed_i[Ports],  // Mb/s
    input  logic                   down_i    [Ports],  // the link is down
    input  credit_t                credit_i  [Ports]
);
  `WEFT_REQUIRE(ports_fit, Ports >= 1 && Ports <= MaxRtlPorts, "Ports must be 1 to 64")
  `WEFT_REQUIRE(lanes_fit, Lanes >= 1 && Lanes <= MaxLanes, "Lanes must be 1 to 16")
  `WEFT_REQUIRE(beat_fits, BeatBytes >= HeaderBytes, "a beat must hold a header of 32 bytes")
  `WEFT_REQUIRE(buffer_fits, is_depth(BufferBeats), "BufferBeats must be a power of two, from 2")
  `WEFT_REQUIRE(staging_fits, is_depth(StagingBeats), "StagingBeats must be a power of two, from 2")
  `WEFT_REQUIRE(segments_fit, Segments >= 1 && Segments <= 1 << (16 - SegmentBits), "Segments must be 1 to 512")
  `WEFT_REQUIRE(routes_fit, RouteEntries >= 1 && RouteEntries <= 1 << 16, "RouteEntries must be 1 to 65536")
  `WEFT_REQUIRE(iterations_fit, Iterations >= 1 && Iterations <= 16, "Iterations must be 1 to 16")
  `WEFT_REQUIRE(has_queues, Queueings >= 1 && Queueings <= 3, "Queueings must be 1 to 3")

  crossbar_settings_t settings;
  logic [Lanes-1:0][31:0] limits;
  logic [Lanes-1:0][15:0] costs;
  logic [Ports-1:0][Lanes-1:0] waiting[Ports], open_lanes;
  logic [Ports-1:0] free_inputs, active_inputs, active_outputs, down;
  logic [Lanes-1:0][31:0] load_by_port[Ports], queued_by_port[Ports];
  logic [Ports-1:0][31:0] load_by_lane[Lanes], queued_by_lane[Lanes];
  place_t [Ports-1:0] places;
  logic [15:0] destinations[Ports];
  logic [index_bits(RouteEntries)-1:0] entries[Ports];
  logic [31:0] changes[Ports];
  queue_t admitted[Ports], ready[Ports], grants[Ports];
  logic [15:0] ready_lengths[Ports];
  claim_t claims[Ports];
  logic [Lanes-1:0][FlowBuckets-1:0] had_turn[Ports];
  charge_t charges[Ports];
  framing_t crossing[Ports];
  logic [BeatBytes*8-1:0] crossing_data[Ports];
  wake_t arrival_wakes[Ports], hold_wakes[Ports];
  logic [31:0] ticked_q;
  logic busy_q;

  weft_crossbar_registers #(.Ports(Ports), .Lanes(Lanes)) registers (
      .settings_o(settings),
      .limits_o  (limits),
      .places_o  (places),
      .costs_o   (costs),
      .*
  );

  weft_segment_table #(.Ports(Ports), .Segments(Segments), .Entries(RouteEntries)) segment_table (
      .addresses_i(destinations),
      .entries_o  (entries),
      .*
  );

  weft_scheduler #(.Ports(Ports), .Lanes(Lanes), .Iterations(Iterations)) scheduler (
      .settings_i   (settings),
      .costs_i      (costs),
      .charges_i    (charges),
      .waiting_i    (waiting),
      .free_inputs_i(free_inputs),
      .open_lanes_i (open_lanes),
      .grants_o     (grants),
      .*
  );

  for (genvar port = 0; port < Ports; port++) begin : gen_port
    header_t rx_header, arrived_header;
    logic arrived;

    assign down[port]         = down_i[port];
    assign rx_header          = rx_data_i[port][$bits(header_t)-1:0];
    assign destinations[port] = rx_header.destination;

    weft_crossbar_input #(
        .Ports(Ports), .Lanes(Lanes), .BeatBytes(BeatBytes), .BufferBeats(BufferBeats),
        .RouteEntries(RouteEntries), .Queueings(Queueings), .AllPaths(AllPaths)
    ) in (
        .settings_i     (settings),
        .port_i         (member_t'(port)),
        .rx_i           (rx_i[port]),
        .rx_data_i      (rx_data_i[port]),
        .entry_i        (entries[port]),
        .places_i       (places),
        .rx_speed_i     (rx_speed_i[port]),
        .credit_o       (credit_o[port]),
        .limits_i       (limits),
        .down_i         (down),
        .load_i         (load_by_lane),
        .queued_i       (queued_by_lane),
        .had_turn_i     (had_turn),
        .claim_o        (claims[port]),
        .arrived_o      (arrived),
        .header_o       (arrived_header),
        .routed_o       (routed_o[port]),
        .admitted_o     (admitted[port]),
        .change_o       (changes[port]),
        .ready_o        (ready[port]),
        .ready_length_o (ready_lengths[port]),
        .waiting_o      (waiting[port]),
        .free_o         (free_inputs[port]),
        .grant_i        (grants[port]),
        .crossing_o     (crossing[port]),
        .crossing_data_o(crossing_data[port]),
        .active_o       (active_inputs[port]),
        .arrival_wake_o (arrival_wakes[port]),
        .hold_wake_o    (hold_wakes[port]),
        .*
    );

    weft_crossbar_output #(
        .Ports(Ports), .Lanes(Lanes), .BeatBytes(BeatBytes), .StagingBeats(StagingBeats)
    ) out (
        .settings_i     (settings),
        .port_i         (member_t'(port)),
        .claims_i       (claims),
        .had_turn_o     (had_turn[port]),
        .admitted_i     (admitted),
        .changes_i      (changes),
        .ready_i        (ready),
        .ready_lengths_i(ready_lengths),
        .load_o         (load_by_port[port]),
        .queued_o       (queued_by_port[port]),
        .charge_o       (charges[port]),
        .grants_i       (grants),
        .free_inputs_i  (free_inputs),
        .crossing_i     (crossing),
        .crossing_data_i(crossing_data),
        .open_lanes_o   (open_lanes[port]),
        .tx_o           (tx_o[port]),
        .tx_data_o      (tx_data_o[port]),
        .tx_ready_i     (tx_ready_i[port]),
        .credit_i       (credit_i[port]),
        .active_o       (active_outputs[port]),
        .*
    );

    weft_traffic_counter counter (
        .rx_i       (arrived),
        .rx_header_i(arrived_header),
        .tx_i       (tx_o[port].first && tx_ready_i[port]),
        .tx_header_i(tx_data_o[port][$bits(header_t)-1:0]),
        .counters_o (counters_o[port]),
        .*
    );

    for (genvar lane = 0; lane < Lanes; lane++) begin : gen_load
      assign load_by_lane[lane][port]   = load_by_port[port][lane];
      assign queued_by_lane[lane][port] = queued_by_port[port][lane];
    end
  end

  always_ff @(posedge clk_i) begin
    ticked_q <= now_i;
    busy_q   <= rst_ni && (active_inputs != '0 || active_outputs != '0);
  end

  always_comb begin
    wake_o = '{cycle: '0, timed: 1'b0, busy: busy_q};
    for (int port = 0; port < Ports; port++) begin
      wake_o = sooner(wake_o, arrival_wakes[port], ticked_q);
      wake_o = sooner(wake_o, hold_wakes[port], ticked_q);
    end
    wake_o = wake_or_busy(wake_o);
  end
endmodule
