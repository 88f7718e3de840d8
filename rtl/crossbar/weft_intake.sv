// The pipeline from a link to where its packets are stored. It routes each packet, has it admitted,
// and passes on the beats that are kept. Their bytes wait in a small memory meanwhile.
//
//   0 to 5  it is routed               7  it is trimmed
//   6       it is admitted             8  it is on `kept_o`, with its new header
module weft_intake
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned Ports        = 4,
    parameter int unsigned Lanes        = 2,
    parameter int unsigned BeatBytes    = 64,
    parameter int unsigned RouteEntries = 16,
    parameter int unsigned FlowEntries  = 0,
    parameter bit          AllPaths     = 1'b0
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [31:0]                 now_i,
    input  write_t                      write_i,
    input  crossbar_settings_t          settings_i,
    input  place_t [Ports-1:0]          places_i,
    input  member_t                     port_i,
    // The link.
    input  framing_t                    rx_i,
    input  logic                        rx_busy_i,         // it has a beat, which its CRC may yet refuse
    input  logic [BeatBytes*8-1:0]      rx_data_i,
    input  logic [31:0]                 rx_speed_i,
    input  logic [index_bits(RouteEntries)-1:0] entry_i,
    input  logic                        found_i,
    output routed_t                     routed_o,
    // The outputs.
    input  logic [31:0]                 tx_speed_i[Ports],
    input  logic [Ports-1:0]            down_i,
    input  logic [Ports-1:0][Ports-1:0] lighter_i [Lanes],
    input  logic [Ports-1:0][31:0]      loads_i,
    // Admission, which is asked in cycle 5.
    output framing_t                    arriving_o,
    output arrival_t                    arrival_o,
    input  refusal_e                    trimmed_i,
    input  refusal_e                    dropped_i,
    // What is kept.
    input  logic                        bad_copy_leaves_i,
    output kept_t                       soon_kept_o,       // its length and framing, a cycle ahead
    output kept_t                       kept_o,
    output logic [BeatBytes*8-1:0]      data_o,
    output charge_t                     misrouted_o        // such a packet has ended
);
  framing_t kept_framing;
  framing_t [7:6] framing_q;
  arrival_t arrival_q[6:7];  // these stay until the next packet's
  source_route_t route_q;
  refusal_e trimmed_q, dropped_q;
  header_t header;
  logic [BeatBytes*8-1:0] data;
  logic [3:0] control_lane;
  logic [2:0] slot_q;
  logic whole_q, holds_bad_copy_q, is_trimmed, is_trimmed_q, is_misrouted, forwardable, scrap;

  weft_ram #(.Width(BeatBytes * 8), .Depth(8)) in_flight (
      .clk_i,
      .write_i        (rx_busy_i),
      .write_address_i(slot_q),
      .write_data_i   (rx_data_i),
      .read_i         (framing_q[7].valid),
      .read_address_i (slot_q + 3'd1),
      .read_data_o    (data)
  );

  weft_route_stage #(
      .Ports(Ports), .Lanes(Lanes), .BeatBytes(BeatBytes), .Entries(RouteEntries), .FlowEntries(FlowEntries), .AllPaths(AllPaths)
  ) route_stage (
      .clk_i,
      .rst_ni,
      .now_i,
      .write_i,
      .settings_i,
      .places_i,
      .port_i,
      .rx_i,
      .look_up_i(rx_busy_i),
      .header_i (rx_data_i[$bits(header_t)-1:0]),
      .speed_i  (rx_speed_i),
      .entry_i,
      .found_i,
      .down_i,
      .lighter_i,
      .loads_i,
      .framing_o(arriving_o),
      .arrival_o
  );

  // There is room for one bad copy, so while that is here packets are stored whole.
  weft_trimmer trimmer (
      .clk_i,
      .header_beats_i (settings_i.header_beats),
      .trimmed_beats_i(settings_i.admission.trimmed_beats),
      .framing_i      (framing_q[7]),
      .whole_i        (whole_q || holds_bad_copy_q),
      .trim_i         (is_trimmed),
      .drop_i         (dropped_q != REFUSAL_NONE || is_misrouted),
      .framing_o      (kept_framing),
      .forwardable_o  (forwardable),
      .scrap_o        (scrap)
  );

  assign is_misrouted = arrival_q[7].misrouted != MISROUTE_NONE;
  assign is_trimmed   = trimmed_q != REFUSAL_NONE;
  assign control_lane = 4'(lowest(set_t'(settings_i.control_lanes))) | {2'b0, settings_i.in_class & arrival_q[7].lane[1:0]};

  assign soon_kept_o  = '{
      length: arrival_q[7].length, beats: arrival_q[7].beats,
      changed_lane: is_trimmed ? 2'b0 : arrival_q[7].lane[1:0] ^ arrival_q[7].arrival_lane[1:0],
      forwardable: forwardable, scrap: scrap, framing: kept_framing,
      target: '{port: arrival_q[7].port, lane: is_trimmed ? control_lane : arrival_q[7].lane, valid: kept_framing.valid}
  };

  always_comb begin
    routed_o = '0;
    routed_o.valid = framing_q[7].first || scrap;
    if (scrap) begin
      routed_o.dropped = REFUSAL_DAMAGED;
    end else if (framing_q[7].first && is_misrouted) begin
      routed_o.misrouted = arrival_q[7].misrouted;
    end else if (framing_q[7].first) begin
      {routed_o.route, routed_o.lane, routed_o.port} = {arrival_q[7].route, arrival_q[7].lane, 14'(arrival_q[7].port)};
      {routed_o.dropped, routed_o.trimmed} = {dropped_q, trimmed_q};
    end
  end

  always_ff @(posedge clk_i) begin
    framing_q <= {framing_q[6], arriving_o};
    slot_q    <= slot_q + 3'd1;
    if (arriving_o.first) arrival_q[6] <= arrival_o;

    if (framing_q[6].first) begin
      arrival_q[7] <= arrival_q[6];
      if (trimmed_i != REFUSAL_NONE) begin
        arrival_q[7].length <= settings_i.admission.trimmed_length;
        arrival_q[7].beats  <= settings_i.admission.trimmed_beats;
      end
      {trimmed_q, dropped_q} <= {trimmed_i, dropped_i};
      // Cut through to a faster link, the packet would run dry.
      whole_q <= !settings_i.cut_through || arrival_q[6].speed < tx_speed_i[index_bits(Ports)'(arrival_q[6].port)];
    end

    {kept_o, route_q, is_trimmed_q} <= {soon_kept_o, arrival_q[7].route, is_trimmed};
    misrouted_o <= '{
        length: arrival_q[7].length, lane: arrival_q[7].arrival_lane,
        valid: framing_q[7].last && is_misrouted && framing_q[7].tail != TAIL_DAMAGED
    };
    if (bad_copy_leaves_i) holds_bad_copy_q <= 1'b0;
    if (kept_framing.tail == TAIL_DAMAGED && !scrap) holds_bad_copy_q <= 1'b1;

    if (!rst_ni) begin
      {framing_q, slot_q, holds_bad_copy_q, misrouted_o.valid} <= '0;
      {kept_o.framing, kept_o.target.valid, kept_o.forwardable, kept_o.scrap} <= '0;
    end
  end

  always_comb begin
    header = data[$bits(header_t)-1:0];
    {header.lane, header.route, header.length} = {kept_o.target.lane, route_q, kept_o.length};
    if (is_trimmed_q) header.kind = KIND_TRIMMED;
    data_o = data;
    if (kept_o.framing.first) data_o[$bits(header_t)-1:0] = header;
  end
endmodule
