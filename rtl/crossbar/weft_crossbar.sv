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
    parameter int unsigned Allocators   = 1,
    parameter int unsigned DelaySlots   = 16,
    parameter int unsigned StateSlots   = 0,
    parameter int unsigned FlowEntries  = 0,
    parameter bit          AllPaths     = 1'b0
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic [31:0]            now_i,
    output wake_t                  wake_o,
    input  write_t                 write_i,
    output port_counters_t         counters_o[Ports],
    input  framing_t               rx_i      [Ports],
    input  logic [Ports-1:0]       rx_busy_i,          // a beat has come, which may not be on rx_i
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
  `WEFT_REQUIRE(buffer_fits, BufferBeats > (Queueings[QueueingVoq] ? Ports * Lanes : Lanes),
                "BufferBeats must be more than the queues of an input")
  `WEFT_REQUIRE(staging_fits, is_depth(StagingBeats), "StagingBeats must be a power of two, from 2")
  `WEFT_REQUIRE(segments_fit, Segments >= 1 && Segments <= 1 << (16 - SegmentBits), "Segments must be 1 to 512")
  `WEFT_REQUIRE(routes_fit, RouteEntries >= 1 && RouteEntries <= 1 << 16, "RouteEntries must be 1 to 65536")
  `WEFT_REQUIRE(iterations_fit, Iterations >= 1 && Iterations <= 16, "Iterations must be 1 to 16")
  `WEFT_REQUIRE(has_queues, Queueings >= 1 && Queueings <= 3, "Queueings must be 1 to 3")
  `WEFT_REQUIRE(has_allocators, Allocators >= 1 && Allocators <= 3, "Allocators must be 1 to 3")
  `WEFT_REQUIRE(delay_fits, is_depth(DelaySlots), "DelaySlots must be a power of two, from 2")
  `WEFT_REQUIRE(state_fits, StateSlots == 0 || is_depth(StateSlots), "StateSlots must be 0, or a power of two from 2")
  `WEFT_REQUIRE(flows_fit, FlowEntries == 0 || (is_depth(FlowEntries) && FlowEntries <= 1 << 16),
                "FlowEntries must be 0, or a power of two from 2 to 65536")

  // From a beat's arrival until its queue's load has reached every input.
  localparam int unsigned SettleCycles = 14;
  localparam bit Detours = AllPaths && Lanes >= 4;

  crossbar_settings_t settings;
  logic [Lanes-1:0][31:0] limits, queued[Ports];
  logic [Lanes-1:0][15:0] costs;
  place_t [Ports-1:0] places;
  // Routing and admission.
  logic [15:0] destinations[Ports];
  logic [index_bits(RouteEntries)-1:0] entries[Ports];
  logic [Ports-1:0] found, down;
  logic [2:1][Ports-1:0] down_q;
  logic [31:0] staged[Ports];
  logic [Ports-1:0][Ports-1:0] lighter[Lanes];
  logic [Ports-1:0][31:0] loads;
  logic [Ports-1:0] arrives;
  charge_t sent[Ports];
  addition_t admitted[Ports], ready[Ports];
  claim_t claims[Ports];
  logic [Lanes-1:0][FlowBuckets-1:0] had_turn[Ports];
  // Scheduling and the crossing.
  logic [Lanes-1:0][Ports-1:0] waiting[Ports], asking[Ports], matched[Ports];
  logic [Lanes-1:0] pops[Ports];
  hold_class_t [1:0] least_holds[Ports];
  logic [Lanes-1:0] open_lanes[Ports];
  logic [Ports-1:0] frees, rests, has_room;
  logic [1:0] promises[Ports];
  grant_t grants[Ports];
  queue_t sources[Ports];
  charge_t charges[Ports];
  framing_t crossing[Ports];
  logic [BeatBytes*8-1:0] crossing_data[Ports];
  // The wake-up.
  logic [Ports:0] active;
  wake_t [2*Ports+1:0] timers;

  weft_crossbar_registers #(.Ports(Ports), .Lanes(Lanes), .BeatBytes(BeatBytes)) registers (
      .clk_i, .rst_ni, .write_i, .settings_o(settings), .limits_o(limits), .places_o(places), .costs_o(costs)
  );

  weft_segment_table #(.Ports(Ports), .Segments(Segments), .Entries(RouteEntries)) segment_table (
      .clk_i, .rst_ni, .write_i, .addresses_i(destinations), .entries_o(entries), .found_o(found)
  );

  always_ff @(posedge clk_i) down_q <= {down_q[1], down};

  weft_queue_state #(
      .Ports(Ports), .Lanes(Lanes), .DelaySlots(StateSlots), .Totals(Detours), .Samples(FlowEntries != 0)
  ) queue_state (
      .clk_i,
      .rst_ni,
      .now_i,
      .write_i,
      .settings_i(settings),
      .arrives_i(arrives),
      .sent_i   (sent),
      .waiting_i(queued),
      .staged_i (staged),
      .lighter_o(lighter),
      .totals_o (loads),
      .active_o (active[Ports]),
      .wakes_o  (timers[2*Ports+:2])
  );

  weft_scheduler #(.Ports(Ports), .Lanes(Lanes), .Iterations(Iterations), .Allocators(Allocators)) scheduler (
      .clk_i,
      .rst_ni,
      .write_i,
      .settings_i   (settings),
      .costs_i      (costs),
      .waiting_i    (waiting),
      .asking_i     (asking),
      .least_holds_i(least_holds),
      .frees_i      (frees),
      .rests_i      (rests),
      .matched_o    (matched),
      .pops_o       (pops),
      .grants_o     (grants),
      .open_lanes_i (open_lanes),
      .has_room_i   (has_room),
      .charges_i    (charges),
      .promises_o   (promises),
      .sources_o    (sources)
  );

  weft_wake #(.Timers(2 * Ports + 2), .SettleCycles(SettleCycles)) wake (
      .clk_i, .rst_ni, .now_i, .active_i(active != '0), .timers_i(timers), .wake_o
  );

  for (genvar port = 0; port < Ports; port++) begin : gen_port
    header_t rx_header, tx_header;
    detour_t detour;
    credit_t credit, pause;
    framing_t arriving;
    arrival_t arrival;
    refusal_e trimmed, dropped;
    room_t room;
    kept_t soon_kept, kept;
    charge_t misrouted;
    release_t released;
    logic [BeatBytes*8-1:0] data;
    logic [Lanes-1:0][31:0] unused_pooled, unused_in_headroom;
    logic [16:0] stored, from_pool;
    logic to_pool, unused_to_headroom, bad_copy_leaves, is_active;

    assign down[port]         = down_i[port];
    assign rx_header          = rx_data_i[port][$bits(header_t)-1:0];
    assign detour             = rx_header.route;
    assign tx_header          = tx_data_o[port][$bits(header_t)-1:0];
    assign arrives[port]      = rx_i[port].valid && rx_i[port].first;
    assign sent[port] = '{length: tx_header.length, lane: tx_header.lane, valid: tx_o[port].first && tx_ready_i[port]};
    assign destinations[port] = Detours && settings.in_class[1] && !places[port].is_host && is_detour(detour.tag) ?
        detour.waypoint : rx_header.destination;
    assign credit_o[port]     = credit.valid ? credit : pause;
    assign active[port] = is_active || rx_busy_i[port] || credit_i[port].valid || (tx_o[port].valid && tx_ready_i[port]);

    weft_intake #(
        .Ports(Ports), .Lanes(Lanes), .BeatBytes(BeatBytes), .RouteEntries(RouteEntries), .FlowEntries(FlowEntries),
        .AllPaths(AllPaths)
    ) intake (
        .clk_i,
        .rst_ni,
        .now_i,
        .write_i,
        .settings_i       (settings),
        .places_i         (places),
        .port_i           (member_t'(port)),
        .rx_i             (rx_i[port]),
        .rx_busy_i        (rx_busy_i[port]),
        .rx_data_i        (rx_data_i[port]),
        .rx_speed_i       (rx_speed_i[port]),
        .entry_i          (entries[port]),
        .found_i          (found[port]),
        .routed_o         (routed_o[port]),
        .tx_speed_i,
        .down_i           (down_q[2]),
        .lighter_i        (lighter),
        .loads_i          (loads),
        .arriving_o       (arriving),
        .arrival_o        (arrival),
        .trimmed_i        (trimmed),
        .dropped_i        (dropped),
        .bad_copy_leaves_i(bad_copy_leaves),
        .soon_kept_o      (soon_kept),
        .kept_o           (kept),
        .data_o           (data),
        .misrouted_o      (misrouted)
    );

    weft_admission #(.Ports(Ports), .Lanes(Lanes), .BeatBytes(BeatBytes)) admission (
        .clk_i,
        .rst_ni,
        .write_i,
        .port_i         (member_t'(port)),
        .settings_i     (settings.admission),
        .limits_i       (limits),
        .control_lanes_i(settings.control_lanes[Lanes-1:0]),
        .arrives_i      (arriving.first),
        .arrival_i      (arrival),
        .queued_i       (queued),
        .had_turn_i     (had_turn),
        .room_i         (room),
        .trimmed_o      (trimmed),
        .dropped_o      (dropped),
        .to_pool_o      (to_pool),
        .to_headroom_o  (unused_to_headroom),
        .stored_o       (stored),
        .claim_o        (claims[port]),
        .release_i      (released),
        .from_pool_o    (from_pool),
        .pooled_o       (unused_pooled),
        .in_headroom_o  (unused_in_headroom),
        .pause_o        (pause)
    );

    weft_input_space space (
        .clk_i, .write_i, .alpha_i(settings.admission.alpha), .takes_i(to_pool), .taken_i(stored),
        .freed_i(from_pool), .room_o(room)
    );

    weft_crossbar_input #(
        .Ports(Ports), .Lanes(Lanes), .BeatBytes(BeatBytes), .BufferBeats(BufferBeats),
        .DelaySlots(DelaySlots), .Queueings(Queueings)
    ) in (
        .clk_i,
        .rst_ni,
        .now_i,
        .settings_i       (settings),
        .soon_kept_i      (soon_kept),
        .kept_i           (kept),
        .data_i           (data),
        .misrouted_i      (misrouted),
        .bad_copy_leaves_o(bad_copy_leaves),
        .release_o        (released),
        .credit_o         (credit),
        .admitted_o       (admitted[port]),
        .ready_o          (ready[port]),
        .waiting_o        (waiting[port]),
        .asking_o         (asking[port]),
        .least_holds_o    (least_holds[port]),
        .matched_i        (matched[port]),
        .pops_i           (pops[port]),
        .grant_i          (grants[port]),
        .frees_o          (frees[port]),
        .rests_o          (rests[port]),
        .crossing_o       (crossing[port]),
        .crossing_data_o  (crossing_data[port]),
        .active_o         (is_active),
        .timers_o         (timers[2*port+:2])
    );

    weft_queue_account #(.Ports(Ports), .Lanes(Lanes)) queues (
        .clk_i,
        .rst_ni,
        .port_i     (member_t'(port)),
        .admitted_i (admitted),
        .claims_i   (claims),
        .departure_i(charges[port]),
        .queued_o   (queued[port]),
        .had_turn_o (had_turn[port])
    );

    weft_crossbar_output #(
        .Ports(Ports), .Lanes(Lanes), .BeatBytes(BeatBytes), .StagingBeats(StagingBeats)
    ) out (
        .clk_i,
        .rst_ni,
        .write_i,
        .settings_i     (settings),
        .port_i         (member_t'(port)),
        .ready_i        (ready),
        .staged_o       (staged[port]),
        .open_lanes_o   (open_lanes[port]),
        .has_room_o     (has_room[port]),
        .promise_i      (promises[port]),
        .source_i       (sources[port]),
        .crossing_i     (crossing),
        .crossing_data_i(crossing_data),
        .charge_o       (charges[port]),
        .tx_o           (tx_o[port]),
        .tx_data_o      (tx_data_o[port]),
        .tx_ready_i     (tx_ready_i[port]),
        .credit_i       (credit_i[port])
    );

    weft_traffic_counter counter (
        .clk_i,
        .rst_ni,
        .write_i,
        .rx_i       (arrives[port]),
        .rx_header_i(rx_header),
        .tx_i       (sent[port].valid),
        .tx_header_i(tx_header),
        .counters_o (counters_o[port])
    );
  end
endmodule
