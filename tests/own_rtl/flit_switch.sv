// A switch on flit links that has none of the optional pins, and no struct. Host n is on port n.
module flit_switch #(
    parameter int PORTS      = 3,
    parameter int PEER_CELL  = 64,  // bytes
    parameter int PEER_CELLS = 16
) (
    input  logic                   clock,
    input  logic                   raw_reset,
    input  logic                   lazy,  // to return credit
    input  logic [63:0]            lost,  // bits of a header's second eight bytes
    input  logic [PORTS-1:0]       rx_valid,
    input  logic [PORTS-1:0]       rx_first,
    input  logic [PORTS-1:0]       rx_last,
    input  logic [PORTS-1:0]       rx_bad,
    input  logic [511:0]           rx_data    [PORTS],
    output logic [PORTS-1:0]       freed_valid,
    output logic [PORTS-1:0][23:0] freed_total,
    output logic [PORTS-1:0]       tx_valid,
    output logic [PORTS-1:0]       tx_first,
    output logic [PORTS-1:0]       tx_last,
    output logic [PORTS-1:0]       tx_bad,
    output logic [PORTS*512-1:0]   tx_data,
    input  logic [PORTS-1:0]       tx_ready,
    input  logic [PORTS-1:0]       credit_valid,
    input  logic [PORTS-1:0][23:0] credit_total
);
  localparam int DEST = $clog2(PORTS);
  localparam logic [23:0] FIRST_TOTAL = 24'hffff00;

  logic [PORTS-1:0] in_valid, in_ready, in_last, in_error, out_valid, out_ready;
  logic [PORTS*512-1:0] in_data;
  logic [2:0] resets;
  logic [8:0] ticks;
  logic reset;
  logic [PORTS*DEST-1:0] in_port;
  logic [PORTS*64-1:0] unused_keep;

  assign reset = resets[2];

  always_ff @(posedge clock) {resets, ticks} <= {resets[1:0], raw_reset, ticks + 1'b1};

  axis_switch #(.PORTS(PORTS), .BYTES(64), .DEPTH(2)) core (
      .clk(clock), .rst(reset), .in_valid, .in_ready, .in_data, .in_keep('1), .in_last, .in_error, .in_port,
      .m_axis_tvalid(out_valid), .m_axis_tready(out_ready), .m_axis_tdata(tx_data),
      .m_axis_tkeep(unused_keep), .m_axis_tlast(tx_last), .m_axis_tuser(tx_bad)
  );

  for (genvar port = 0; port < PORTS; port++) begin : gen_port
    logic [DEST-1:0] held, wanted;
    logic [23:0] spent, heard, cells;
    logic unused_room, may_go;

    assign wanted = rx_first[port] ? rx_data[port][DEST-1:0] : held;

    axis_fifo #(.WIDTH(DEST + 514), .DEPTH(32)) buffer (
        .clk      (clock),
        .rst      (reset),
        .in_valid (rx_valid[port]),
        .in_ready (unused_room),
        .in_data  ({wanted, rx_bad[port], rx_last[port], rx_data[port] & ~(rx_first[port] ? 512'(lost) << 64 : '0)}),
        .out_valid(in_valid[port]),
        .out_ready(in_ready[port]),
        .out_data ({in_port[port*DEST+:DEST], in_error[port], in_last[port], in_data[port*512+:512]})
    );

    assign cells           = 24'((int'(tx_data[port*512+32+:16]) + PEER_CELL - 1) / PEER_CELL);
    assign may_go          = !tx_first[port] || spent - heard + cells <= 24'(PEER_CELLS);
    assign tx_valid[port]  = out_valid[port] && may_go;
    assign out_ready[port] = tx_ready[port] && may_go;

    always_ff @(posedge clock) begin
      if (rx_valid[port]) held <= wanted;
      freed_valid[port] <= lazy ? ticks == '0 : in_valid[port] && in_ready[port];
      if (in_valid[port] && in_ready[port]) freed_total[port] <= freed_total[port] + 1'b1;
      if (credit_valid[port]) heard <= credit_total[port];
      if (tx_valid[port] && tx_ready[port]) begin
        tx_first[port] <= tx_last[port];
        if (tx_first[port]) spent <= spent + cells;
      end
      if (reset) begin
        {freed_valid[port], tx_first[port]} <= 2'b01;
        {freed_total[port], spent, heard}   <= {3{FIRST_TOTAL}};
      end
    end
  end
endmodule
