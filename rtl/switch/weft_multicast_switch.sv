// The crossbar switch, with replicators for multicast. It has the same pins. See docs/in-switch.md.
module weft_multicast_switch
  import weft_pkg::*;
  import weft_math_pkg::*;
#(
    parameter  int unsigned Ports         = 4,
    parameter  int unsigned Lanes         = 2,
    parameter  int unsigned FlitBytes     = 64,
    parameter  int unsigned FlitsPerCycle = 1,
    parameter  int unsigned BufferBeats   = 8192,
    parameter  int unsigned StagingBeats  = 512,
    parameter  int unsigned Segments      = 8,
    parameter  int unsigned RouteEntries  = 1024,
    parameter  int unsigned Iterations    = 1,
    parameter  int unsigned Queueings     = 3,  // a bit for each that is built: VOQ, FIFO
    parameter  int unsigned Allocators    = 1,  // likewise: iSLIP, the other
    parameter  int unsigned DelaySlots    = 1024,
    parameter  int unsigned StateSlots    = 0,
    parameter  int unsigned FlowEntries   = 0,
    parameter  int unsigned Replicators   = 1,
    parameter  int unsigned Groups        = 256,
    parameter  int unsigned CopyBeats     = 256,
    localparam int unsigned BeatBytes     = FlitBytes * FlitsPerCycle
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
  localparam int unsigned Inner = Ports + Replicators;

  // The crossbar's pins.
  write_t write;
  port_counters_t unused_counters[Inner];
  framing_t rx[Inner], tx[Inner];
  logic [BeatBytes*8-1:0] rx_data[Inner], tx_data[Inner];
  logic [31:0] rx_speed[Inner], tx_speed[Inner], fastest_q;
  logic [Inner-1:0] rx_busy;
  routed_t routed[Inner];
  credit_t credit[Inner], pause[Inner];
  logic tx_ready[Inner], down[Inner], is_copying;

  // To the crossbar, the far end of each link is one that pauses.
  always_comb begin
    write = write_i;
    if (write_i.target == REGISTER_PEER_FLOW_CONTROL) write.value = 64'(FLOW_CONTROL_PFC);
  end

  always_ff @(posedge clk_i) begin
    if (writes(write_i, REGISTER_COPY_SPEED, '0)) fastest_q <= write_i.value[31:0];
  end

  for (genvar port = 0; port < Ports; port++) begin : gen_port
    assign {rx[port], rx_busy[port], rx_data[port]}     = {rx_i[port], rx_i[port].valid, rx_data_i[port]};
    assign {rx_speed[port], tx_speed[port], down[port]} = {rx_speed_i[port], tx_speed_i[port], down_i[port]};
    assign {routed_o[port], credit_o[port]}             = {routed[port], credit[port]};

    weft_traffic_counter counter (
        .clk_i,
        .rst_ni,
        .write_i,
        .rx_i       (rx_i[port].valid && rx_i[port].first),
        .rx_header_i(rx_data_i[port][$bits(header_t)-1:0]),
        .tx_i       (tx_o[port].first && tx_ready_i[port]),
        .tx_header_i(tx_data_o[port][$bits(header_t)-1:0]),
        .counters_o (counters_o[port])
    );
  end

  // No beat comes to a replicator's port. In a simulator it keeps the crossbar's clock going.
  for (genvar port = Ports; port < Inner; port++) begin : gen_replicator
    assign {rx[port], rx_data[port], rx_speed[port], down[port]} = '0;
    assign {rx_busy[port], tx_speed[port]} = {is_copying && SimulationAids, fastest_q};
  end

  weft_crossbar #(
      .Ports(Inner), .Lanes(Lanes), .BeatBytes(BeatBytes), .BufferBeats(BufferBeats),
      .StagingBeats(StagingBeats), .Segments(Segments), .RouteEntries(RouteEntries),
      .Iterations(Iterations), .Queueings(Queueings), .Allocators(Allocators),
      .DelaySlots(DelaySlots), .StateSlots(StateSlots), .FlowEntries(FlowEntries)
  ) crossbar (
      .clk_i,
      .rst_ni,
      .now_i,
      .wake_o,
      .write_i   (write),
      .counters_o(unused_counters),
      .rx_i      (rx),
      .rx_busy_i (rx_busy),
      .rx_data_i (rx_data),
      .rx_speed_i(rx_speed),
      .routed_o  (routed),
      .credit_o  (credit),
      .tx_o      (tx),
      .tx_data_o (tx_data),
      .tx_ready_i(tx_ready),
      .tx_speed_i(tx_speed),
      .down_i    (down),
      .credit_i  (pause)
  );

  weft_multicast #(
      .Ports(Ports), .Replicators(Replicators), .Lanes(Lanes), .BeatBytes(BeatBytes), .Groups(Groups),
      .CopyBeats(CopyBeats)
  ) multicast (
      .clk_i,
      .rst_ni,
      .write_i,
      .framing_i(tx),
      .data_i   (tx_data),
      .ready_o  (tx_ready),
      .pause_o  (pause),
      .tx_o,
      .tx_data_o,
      .tx_ready_i,
      .credit_i,
      .active_o (is_copying)
  );
endmodule
