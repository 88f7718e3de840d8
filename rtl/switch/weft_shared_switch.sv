`include "weft_assert.svh"

// The shared-memory switch. It has weft_switch's pins, and a beat is a cell. Parameters are maxima;
// registers choose what is used. See docs/shared-memory.md.
module weft_shared_switch
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
  import weft_shared_pkg::*;
#(
    parameter int unsigned Ports        = 4,
    parameter int unsigned Lanes        = 2,
    parameter int unsigned CellBytes    = 256,
    parameter int unsigned Banks        = 0,     // 0: three for each port
    parameter int unsigned BankCells    = 1024,
    parameter int unsigned Descriptors  = 8192,  // of each input
    parameter int unsigned StagingBeats = 64,
    parameter int unsigned Segments     = 8,
    parameter int unsigned RouteEntries = 1024,
    parameter int unsigned DelaySlots   = 1024,
    parameter int unsigned StateSlots   = 0,
    parameter int unsigned FlowEntries  = 0
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic [31:0]            now_i,
    output wake_t                  wake_o,
    input  write_t                 write_i,
    output port_counters_t         counters_o[Ports],
    input  framing_t               rx_i      [Ports],
    input  logic [CellBytes*8-1:0] rx_data_i [Ports],
    input  logic [31:0]            rx_speed_i[Ports],  // Mb/s of the packet that is arriving
    output routed_t                routed_o  [Ports],
    output credit_t                credit_o  [Ports],
    output framing_t               tx_o      [Ports],
    output logic [CellBytes*8-1:0] tx_data_o [Ports],
    input  logic                   tx_ready_i[Ports],
    input  logic [31:0]            tx_speed_i[Ports],  // Mb/s
    input  logic                   down_i    [Ports],  // the link is down
    input  credit_t                credit_i  [Ports]
);
  `WEFT_REQUIRE(ports_fit, Ports >= 1 && Ports <= MaxRtlPorts, "Ports must be 1 to 64")
  `WEFT_REQUIRE(lanes_fit, Lanes >= 1 && Lanes <= MaxLanes, "Lanes must be 1 to 16")
  `WEFT_REQUIRE(cell_fits, CellBytes >= HeaderBytes && CellBytes <= 8192, "CellBytes must be 32 to 8192")
  `WEFT_REQUIRE(bank_fits, BankCells >= 2 && BankCells < 1 << $bits(row_t), "BankCells must be from 2, and below 2^24")
  `WEFT_REQUIRE(descriptors_fit, Descriptors > Ports * Lanes, "Descriptors must be more than the queues of an input")
  `WEFT_REQUIRE(staging_fits, is_depth(StagingBeats), "StagingBeats must be a power of two, from 2")
  `WEFT_REQUIRE(segments_fit, Segments >= 1 && Segments <= 1 << (16 - SegmentBits), "Segments must be 1 to 512")
  `WEFT_REQUIRE(routes_fit, RouteEntries >= 1 && RouteEntries <= 1 << 16, "RouteEntries must be 1 to 65536")
  `WEFT_REQUIRE(delay_fits, is_depth(DelaySlots), "DelaySlots must be a power of two, from 2")
  `WEFT_REQUIRE(state_fits, StateSlots == 0 || is_depth(StateSlots), "StateSlots must be 0, or a power of two from 2")
  `WEFT_REQUIRE(flows_fit, FlowEntries == 0 || (is_depth(FlowEntries) && FlowEntries <= 1 << 16),
                "FlowEntries must be 0, or a power of two from 2 to 65536")

  localparam int unsigned AllBanks = Banks == 0 ? BanksPerPort * Ports : Banks;
  // An output takes its cells from a bank, or from an input's bypass.
  localparam int unsigned Feeds = AllBanks + Ports;
  // From a beat's arrival until the dynamic threshold has followed its queue.
  localparam int unsigned SettleCycles = 17;

  crossbar_settings_t written, settings;
  logic [Lanes-1:0] control_lanes;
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
  framing_t arriving[Ports];
  arrival_t arrivals[Ports];
  refusal_e trimmed[Ports], dropped[Ports];
  kept_t kept[Ports];
  release_t releases[Ports];
  // Scheduling.
  addition_t ready[Ports];
  logic [Lanes-1:0][Ports-1:0] waiting[Ports], asking[Ports], matched[Ports];
  hold_class_t [1:0] least_holds[Ports];
  logic [Lanes-1:0] open_lanes[Ports], unused_pops[Ports];
  logic [Ports-1:0] has_room;
  logic [1:0] promises[Ports];
  grant_t grants[Ports];
  queue_t sources[Ports];
  descriptor_t descriptors[Ports];
  charge_t charges[Ports], departures[Ports];
  // The banks.
  logic [Ports-1:0] starting, started, started_by[AllBanks];
  bank_t banks[Ports], bound_for[Ports];
  cell_write_t cell_writes[Ports];
  read_request_t requests[Ports];
  logic [CellBytes*8-1:0] write_data[Ports], feed_data[Feeds];
  framing_t feed_framing[Feeds];
  row_t rows[AllBanks], fills[AllBanks];
  // The wake-up.
  logic [Ports:0] active;
  logic [AllBanks-1:0] reading;
  wake_t [Ports+1:0] timers;

  weft_crossbar_registers #(.Ports(Ports), .Lanes(Lanes), .BeatBytes(CellBytes)) registers (
      .clk_i, .rst_ni, .write_i, .settings_o(written), .limits_o(limits), .places_o(places), .costs_o(costs)
  );

  // A descriptor crosses in one cycle, so no input is ever busy.
  always_comb begin
    settings = written;
    {settings.starvation_grace, settings.allocator} = {6'(NoTurns), ALLOCATOR_CODE_ISLIP};
  end

  assign control_lanes = settings.control_lanes[Lanes-1:0];

  weft_segment_table #(.Ports(Ports), .Segments(Segments), .Entries(RouteEntries)) segment_table (
      .clk_i, .rst_ni, .write_i, .addresses_i(destinations), .entries_o(entries), .found_o(found)
  );

  always_ff @(posedge clk_i) down_q <= {down_q[1], down};

  weft_queue_state #(
      .Ports(Ports), .Lanes(Lanes), .DelaySlots(StateSlots), .Samples(FlowEntries != 0)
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
      .wakes_o  (timers[Ports+:2])
  );

  weft_buffer_manager #(
      .Ports(Ports), .Lanes(Lanes), .CellBytes(CellBytes), .Banks(AllBanks), .BankCells(BankCells)
  ) buffer_manager (
      .clk_i,
      .rst_ni,
      .write_i,
      .settings_i     (settings.admission),
      .limits_i       (limits),
      .control_lanes_i(control_lanes),
      .arriving_i     (arriving),
      .arrivals_i     (arrivals),
      .trimmed_o      (trimmed),
      .dropped_o      (dropped),
      .banks_o        (banks),
      .kept_i         (kept),
      .releases_i     (releases),
      .pauses_o       (credit_o),
      .departures_i   (departures),
      .queued_o       (queued),
      .fills_i        (fills)
  );

  weft_scheduler #(.Ports(Ports), .Lanes(Lanes)) scheduler (
      .clk_i,
      .rst_ni,
      .write_i,
      .settings_i   (settings),
      .costs_i      (costs),
      .waiting_i    (waiting),
      .asking_i     (asking),
      .least_holds_i(least_holds),
      .frees_i      ('0),
      .rests_i      ('0),
      .matched_o    (matched),
      .pops_o       (unused_pops),
      .grants_o     (grants),
      .open_lanes_i (open_lanes),
      .has_room_i   (has_room),
      .charges_i    (charges),
      .promises_o   (promises),
      .sources_o    (sources)
  );

  weft_wake #(.Timers(Ports + 2), .SettleCycles(SettleCycles)) wake (
      .clk_i, .rst_ni, .now_i, .active_i(active != '0 || reading != '0), .timers_i(timers), .wake_o
  );

  // Banks and outputs choose their cells here. If each took all as a port, a simulator would copy them for each.
  for (genvar bank = 0; bank < AllBanks; bank++) begin : gen_bank
    member_t writer;

    weft_bank #(.Ports(Ports), .CellBytes(CellBytes), .Cells(BankCells)) memory (
        .clk_i,
        .rst_ni,
        .number_i   (bank_t'(bank)),
        .starting_i (starting),
        .bound_for_i(bound_for),
        .writer_o   (writer),
        .write_i    (cell_writes[index_bits(Ports)'(writer)]),
        .data_i     (write_data[index_bits(Ports)'(writer)]),
        .row_o      (rows[bank]),
        .fill_o     (fills[bank]),
        .requests_i (requests),
        .started_o  (started_by[bank]),
        .framing_o  (feed_framing[bank]),
        .data_o     (feed_data[bank]),
        .active_o   (reading[bank])
    );
  end

  always_comb begin
    started = '0;
    for (int bank = 0; bank < AllBanks; bank++) started |= started_by[bank];
  end

  for (genvar port = 0; port < Ports; port++) begin : gen_port
    header_t rx_header, tx_header;
    kept_t soon_kept;
    charge_t unused_misrouted;
    logic [index_bits(Feeds)-1:0] feed;
    logic is_queueing, is_pacing;

    assign {down[port], least_holds[port]} = {down_i[port], 4'b0};
    assign rx_header          = rx_data_i[port][$bits(header_t)-1:0];
    assign tx_header          = tx_data_o[port][$bits(header_t)-1:0];
    assign arrives[port]      = rx_i[port].valid && rx_i[port].first;
    assign sent[port] = '{length: tx_header.length, lane: tx_header.lane, valid: tx_o[port].first && tx_ready_i[port]};
    assign destinations[port] = rx_header.destination;
    assign starting[port]     = soon_kept.framing.first;
    assign active[port] = is_queueing || is_pacing || rx_i[port].valid || credit_i[port].valid ||
                          (tx_o[port].valid && tx_ready_i[port]);

    weft_intake #(
        .Ports(Ports), .Lanes(Lanes), .BeatBytes(CellBytes), .RouteEntries(RouteEntries), .FlowEntries(FlowEntries)
    ) intake (
        .clk_i,
        .rst_ni,
        .now_i,
        .write_i,
        .settings_i       (settings),
        .places_i         (places),
        .port_i           (member_t'(port)),
        .rx_i             (rx_i[port]),
        .rx_busy_i        (rx_i[port].valid),
        .rx_data_i        (rx_data_i[port]),
        .rx_speed_i       (rx_speed_i[port]),
        .entry_i          (entries[port]),
        .found_i          (found[port]),
        .routed_o         (routed_o[port]),
        .tx_speed_i,
        .down_i           (down_q[2]),
        .lighter_i        (lighter),
        .loads_i          (loads),
        .arriving_o       (arriving[port]),
        .arrival_o        (arrivals[port]),
        .trimmed_i        (trimmed[port]),
        .dropped_i        (dropped[port]),
        .bad_copy_leaves_i(1'b0),
        .soon_kept_o      (soon_kept),
        .kept_o           (kept[port]),
        .data_o           (write_data[port]),
        .misrouted_o      (unused_misrouted)
    );

    weft_shared_input #(
        .Ports(Ports), .Lanes(Lanes), .CellBytes(CellBytes), .Banks(AllBanks), .BankCells(BankCells),
        .Descriptors(Descriptors), .DelaySlots(DelaySlots)
    ) in (
        .clk_i,
        .rst_ni,
        .now_i,
        .delay_i     (settings.added_cycles),
        .bank_i      (banks[port]),
        .bound_for_o (bound_for[port]),
        .kept_i      (kept[port]),
        .write_o     (cell_writes[port]),
        .rows_i      (rows),
        .ready_o     (ready[port]),
        .waiting_o   (waiting[port]),
        .asking_o    (asking[port]),
        .matched_i   (matched[port]),
        .grant_i     (grants[port].target),
        .descriptor_o(descriptors[port]),
        .release_o   (releases[port]),
        .active_o    (is_queueing),
        .wake_o      (timers[port])
    );

    weft_bypass #(.CellBytes(CellBytes)) bypass (
        .clk_i,
        .rst_ni,
        .framing_i(kept[port].framing),
        .data_i   (write_data[port]),
        .framing_o(feed_framing[AllBanks+port]),
        .data_o   (feed_data[AllBanks+port])
    );

    weft_shared_output #(
        .Ports(Ports), .Lanes(Lanes), .CellBytes(CellBytes), .Banks(AllBanks), .StagingBeats(StagingBeats)
    ) out (
        .clk_i,
        .rst_ni,
        .write_i,
        .control_lanes_i(control_lanes),
        .port_i         (member_t'(port)),
        .ready_i        (ready),
        .staged_o       (staged[port]),
        .open_lanes_o   (open_lanes[port]),
        .has_room_o     (has_room[port]),
        .promise_i      (promises[port]),
        .source_i       (sources[port]),
        .descriptors_i  (descriptors),
        .charge_o       (charges[port]),
        .departure_o    (departures[port]),
        .request_o      (requests[port]),
        .started_i      (started[port]),
        .feed_o         (feed),
        .framing_i      (feed_framing[feed]),
        .data_i         (feed_data[feed]),
        .tx_o           (tx_o[port]),
        .tx_data_o      (tx_data_o[port]),
        .tx_ready_i     (tx_ready_i[port]),
        .credit_i       (credit_i[port]),
        .active_o       (is_pacing)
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

    `WEFT_ASSERT(gives_no_credit, !rx_i[port].valid || settings.admission.flow_control != FLOW_CONTROL_CREDIT)
    `WEFT_ASSERT(counts_its_cells, !kept[port].framing.first || 32'(kept[port].beats) * CellBytes <= 65535)
  end
endmodule
