// An AXI4-Stream switch that routes by the top bits of TDEST, and has TKEEP only on its inputs.
module odd_switch (
    input  logic            clk,
    input  logic            rst,
    input  logic            chokes,   // on the last beat of a bad packet
    input  logic            babbles,  // in beats of no bytes, and forwards nothing
    input  logic [3:0]      s_tvalid,
    output logic [3:0]      s_tready,
    input  logic [127:0]    s_tdata,
    input  logic [15:0]     s_tkeep,
    input  logic [3:0]      s_tlast,
    input  logic [3:0]      s_tuser,
    input  logic [3:0][2:0] s_tdest,
    output logic [3:0]      m_tvalid,
    input  logic [3:0]      m_tready,
    output logic [127:0]    m_tdata,
    output logic [15:0]     keep,
    output logic [3:0]      m_tlast,
    output logic [3:0]      m_tuser
);
  logic [3:0] refused, ready, valid, last;
  logic [15:0] kept;

  assign refused  = chokes ? s_tvalid & s_tuser : '0;
  assign s_tready = ready & ~refused;
  assign {m_tvalid, m_tlast, keep} = babbles ? {{4{!rst}}, 20'b0} : {valid, last, kept};

  axis_switch #(.PORTS(4), .BYTES(4)) core (
      .clk, .rst, .in_valid(s_tvalid & ~refused), .in_ready(ready), .in_data(s_tdata), .in_keep(s_tkeep),
      .in_last(s_tlast), .in_error(s_tuser),
      .in_port({s_tdest[3][2:1], s_tdest[2][2:1], s_tdest[1][2:1], s_tdest[0][2:1]}),
      .m_axis_tvalid(valid), .m_axis_tready(babbles ? '0 : m_tready), .m_axis_tdata(m_tdata),
      .m_axis_tkeep(kept), .m_axis_tlast(last), .m_axis_tuser(m_tuser)
  );
endmodule
