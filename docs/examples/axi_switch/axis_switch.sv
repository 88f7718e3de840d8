// A small AXI4-Stream switch, as a user might bring it. It shares nothing with Weft's RTL: each
// input has one FIFO, and each output an arbiter that holds for a packet, and a register.
module axis_switch #(
    parameter  int PORTS = 4,
    parameter  int BYTES = 8,
    parameter  int DEPTH = 16,
    localparam int DEST  = $clog2(PORTS)
) (
    input  logic                     clk,
    input  logic                     rst,
    input  logic [PORTS-1:0]         in_valid,
    output logic [PORTS-1:0]         in_ready,
    input  logic [PORTS*BYTES*8-1:0] in_data,
    input  logic [PORTS*BYTES-1:0]   in_keep,
    input  logic [PORTS-1:0]         in_last,
    input  logic [PORTS-1:0]         in_error,
    input  logic [PORTS*DEST-1:0]    in_port,
    output logic [PORTS-1:0]         m_axis_tvalid,
    input  logic [PORTS-1:0]         m_axis_tready,
    output logic [PORTS*BYTES*8-1:0] m_axis_tdata,
    output logic [PORTS*BYTES-1:0]   m_axis_tkeep,
    output logic [PORTS-1:0]         m_axis_tlast,
    output logic [PORTS-1:0]         m_axis_tuser
);
  typedef struct packed {
    logic [DEST-1:0]    port;
    logic               error;
    logic               last;
    logic [BYTES-1:0]   keep;
    logic [BYTES*8-1:0] data;
  } beat_t;

  beat_t heads[PORTS];
  logic [PORTS-1:0] has_head;
  logic [PORTS-1:0] takes[PORTS];  // [output][input]

  for (genvar i = 0; i < PORTS; i++) begin : gen_input
    axis_fifo #(.WIDTH($bits(beat_t)), .DEPTH(DEPTH)) fifo (
        .clk,
        .rst,
        .in_valid (in_valid[i]),
        .in_ready (in_ready[i]),
        .in_data  ({in_port[i*DEST+:DEST], in_error[i], in_last[i], in_keep[i*BYTES+:BYTES],
                    in_data[i*BYTES*8+:BYTES*8]}),
        .out_valid(has_head[i]),
        .out_ready(takes[heads[i].port][i]),
        .out_data (heads[i])
    );
  end

  for (genvar o = 0; o < PORTS; o++) begin : gen_output
    logic [PORTS-1:0] request, grant, owner;
    logic has_room, moves;
    beat_t chosen;

    always_comb begin
      for (int i = 0; i < PORTS; i++) request[i] = has_head[i] && heads[i].port == DEST'(o);
      if (owner != '0) request &= owner;
    end

    round_robin #(.N(PORTS)) arbiter (.clk, .rst, .request, .grant, .advance(moves && chosen.last));

    always_comb begin
      chosen = '0;
      for (int i = 0; i < PORTS; i++) chosen |= grant[i] ? heads[i] : '0;
    end

    assign has_room = !m_axis_tvalid[o] || m_axis_tready[o];
    assign moves    = has_room && grant != '0;
    assign takes[o] = has_room ? grant : '0;

    always_ff @(posedge clk) begin
      if (has_room) begin
        m_axis_tvalid[o]                   <= moves;
        m_axis_tdata[o*BYTES*8+:BYTES*8]   <= chosen.data;
        m_axis_tkeep[o*BYTES+:BYTES]       <= chosen.keep;
        {m_axis_tlast[o], m_axis_tuser[o]} <= {chosen.last, chosen.error};
      end
      if (moves) owner <= chosen.last ? '0 : grant;
      if (rst) m_axis_tvalid[o] <= 1'b0;
      if (rst) owner <= '0;
    end

    assert property (@(posedge clk) disable iff (rst) !moves || chosen.port == DEST'(o));
  end
endmodule
