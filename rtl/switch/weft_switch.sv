// The switch. Parameters are maxima; registers choose what is used. See docs/switch.md.
module weft_switch
  import weft_pkg::*;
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
  logic [Ports-1:0] rx_busy;

  always_comb begin
    for (int port = 0; port < Ports; port++) rx_busy[port] = rx_i[port].valid;
  end

  weft_crossbar #(
      .Ports(Ports), .Lanes(Lanes), .BeatBytes(BeatBytes), .BufferBeats(BufferBeats),
      .StagingBeats(StagingBeats), .Segments(Segments), .RouteEntries(RouteEntries),
      .Iterations(Iterations), .Queueings(Queueings), .Allocators(Allocators),
      .DelaySlots(DelaySlots), .StateSlots(StateSlots), .FlowEntries(FlowEntries)
  ) crossbar (.rx_busy_i(rx_busy), .*);
endmodule
