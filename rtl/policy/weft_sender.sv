// One step of a connection's sending side: cut its next packet, or take an acknowledgement.
module weft_sender
  import weft_pkg::*;
  import weft_nic_pkg::*;
(
    input  logic                 clk_i,
    input  write_t               write_i,
    input  nic_settings_t        settings_i,
    input  logic [StampBits-1:0] stamp_i,
    input  logic [15:0]          connection_i,
    input  send_state_t          state_i,
    input  logic                 emit_i,       // else it takes ack_i
    input  header_t              ack_i,
    output send_state_t          state_o,
    output header_t              packet_o,
    output logic                 ready_o,      // the connection joins the send queue
    output logic                 done_o
);
  typedef logic [SequenceBits-1:0] count_t;

  logic [15:0] entropy;
  path_memory_t paths;
  count_t in_flight, news;
  logic windowed;

  weft_sprayer sprayer (
      .paths_i      (state_i.paths),
      .own_entropy_i(state_i.entropy),
      .choose_i     (emit_i),
      .trip_i       (stamp_i - ack_i.stamp),
      .entropy_o    (entropy),
      .paths_o      (paths),
      .*
  );

  assign windowed  = settings_i.window != '0;
  assign in_flight = state_i.sent - state_i.acknowledged;
  assign news      = ack_i.serial - state_i.acknowledged;

  always_comb begin
    state_o = state_i;
    {packet_o, ready_o, done_o} = '0;
    if (emit_i) begin
      packet_o.destination      = state_i.destination;
      packet_o.source           = settings_i.address;
      packet_o.lane             = state_i.lane;
      packet_o.kind             = KIND_DATA;
      packet_o.opens            = !state_i.started;
      packet_o.closes           = state_i.remaining <= 48'(settings_i.payload);
      packet_o.payload          = packet_o.closes ? state_i.remaining[15:0] : settings_i.payload;
      packet_o.length           = wire_length(packet_o.payload, settings_i.overhead);
      packet_o.entropy          = entropy;
      packet_o.connection       = state_i.peer_connection;
      packet_o.reply_connection = connection_i;
      packet_o.message          = state_i.message;
      packet_o.serial           = state_i.first_serial + state_i.sent;
      packet_o.stamp            = stamp_i;

      state_o.paths     = paths;
      state_o.started   = 1'b1;
      state_o.remaining = state_i.remaining - 48'(packet_o.payload);
      state_o.sent      = state_i.sent + 1'b1;
      state_o.parked    = windowed && !packet_o.closes && in_flight + 1'b1 >= settings_i.window;
      // The packet that fills the window must ask, or nothing would open it again.
      packet_o.ack_request = windowed &&
          (state_o.parked || state_i.unrequested + 8'd1 >= settings_i.ack_every);
      state_o.unrequested = packet_o.ack_request ? '0 : state_i.unrequested + 8'd1;

      ready_o = !packet_o.closes && !state_o.parked;
      done_o  = packet_o.closes && !windowed;
    end else if (ack_i.message == state_i.message) begin
      state_o.paths = paths;
      // An overtaken acknowledgement still tells of its path, but its total is old.
      if (news != '0 && news <= in_flight) begin
        state_o.acknowledged = ack_i.serial;
        state_o.parked       = 1'b0;
        ready_o              = state_i.parked;
        done_o               = state_i.remaining == '0 && news == in_flight;
      end
    end
  end
endmodule
