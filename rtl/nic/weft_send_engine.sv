// Does one job a cycle, in two stages: choose it and read its connection, then carry it out.
// An acknowledgement that has come goes first, then one to be sent, then data.
module weft_send_engine
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_nic_pkg::*;
#(
    parameter int unsigned Ports       = 1,
    parameter int unsigned Lanes       = 2,
    parameter int unsigned Connections = 16
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [31:0]                 now_i,
    input  write_t                      write_i,
    input  nic_settings_t               settings_i,
    input  post_t                       post_i,
    input  logic [Ports-1:0]            post_ports_i,
    output logic                        stall_post_o,
    input  logic [Ports-1:0]            acks_due_i,
    input  header_t                     acks_i   [Ports],
    output logic [Ports-1:0]            take_ack_o,
    input  logic [Ports-1:0]            replies_valid_i,
    input  reply_t                      replies_i[Ports],
    output logic [Ports-1:0]            take_reply_o,
    input  logic [Lanes-1:0][Ports-1:0] open_ports_i,
    output logic [Ports-1:0]            push_o,
    output header_t                     packet_o,
    output sent_t                       sent_o,
    output logic                        active_o          // the next cycle has work
);
  typedef logic [index_bits(Ports)-1:0] port_t;
  typedef logic [index_bits(Connections)-1:0] connection_t;
  typedef enum logic [1:0] {JOB_NONE, JOB_TAKE_ACK, JOB_REPLY, JOB_EMIT} job_e;

  job_e job_d, job_q;
  member_t port_d, port_q, queued_port;
  logic [15:0] connection_d, connection_q, queued_connection;
  header_t header_d, header_q, emitted;
  logic [Ports-1:0] can_reply, ports_q;
  send_state_t state_q, state_d, opened;
  logic queued, ready, done, stepping, writing_back, opening;

  assign can_reply = replies_valid_i & open_ports_i[index_bits(Lanes)'(ack_lane(settings_i))];

  always_comb begin
    {job_d, port_d, connection_d, header_d} = {JOB_NONE, queued_port, queued_connection, header_q};
    {take_ack_o, take_reply_o} = '0;
    if (stall_post_o) begin
      // Leave the memory's write port free for the post in the next cycle.
    end else if (acks_due_i != '0) begin
      job_d        = JOB_TAKE_ACK;
      take_ack_o   = acks_due_i & -acks_due_i;
      header_d     = acks_i[port_t'(lowest(set_t'(acks_due_i)))];
      connection_d = header_d.connection;
    end else if (can_reply != '0) begin
      job_d        = JOB_REPLY;
      take_reply_o = can_reply & -can_reply;
      port_d       = lowest(set_t'(can_reply));
      header_d     = acknowledgement(replies_i[port_t'(port_d)], settings_i);
    end else if (queued) begin
      job_d = JOB_EMIT;
    end
  end

  weft_send_queue #(.Ports(Ports), .Lanes(Lanes), .Connections(Connections)) queue (
      .push_i      (opening || (stepping && ready)),
      .connection_i(opening ? post_i.connection : connection_q),
      .lane_i      (opening ? post_i.lane : state_q.lane),
      .ports_i     (opening ? post_ports_i : ports_q),
      .pop_i       (job_d == JOB_EMIT),
      .valid_o     (queued),
      .connection_o(queued_connection),
      .port_o      (queued_port),
      .*
  );

  always_comb begin
    opened                 = '0;
    opened.remaining       = post_i.bytes;
    opened.first_serial    = post_i.first_serial;
    opened.destination     = post_i.destination;
    opened.peer_connection = post_i.peer_connection;
    opened.entropy         = post_i.entropy;
    opened.message         = post_i.message;
    opened.lane            = post_i.lane;
  end

  weft_forwarding_ram #(.Width(Ports + $bits(send_state_t)), .Depth(Connections)) states (
      .clk_i,
      .write_i        (opening || writing_back),
      .write_address_i(connection_t'(opening ? post_i.connection : connection_q)),
      .write_data_i   (opening ? {post_ports_i, opened} : {ports_q, state_d}),
      .read_i         (job_d == JOB_TAKE_ACK || job_d == JOB_EMIT),
      .read_address_i (connection_t'(connection_d)),
      .read_data_o    ({ports_q, state_q})
  );

  weft_sender sender (
      .stamp_i     (now_i[StampBits-1:0]),
      .connection_i(connection_q),
      .state_i     (state_q),
      .emit_i      (job_q == JOB_EMIT),
      .ack_i       (header_q),
      .state_o     (state_d),
      .packet_o    (emitted),
      .ready_o     (ready),
      .done_o      (done),
      .*
  );

  assign stepping = job_q == JOB_EMIT || job_q == JOB_TAKE_ACK;
  // A finished message leaves nothing to write, so one-packet messages can follow each other closely.
  assign writing_back = stepping && !(job_q == JOB_EMIT && done);
  assign stall_post_o = post_i.valid && writing_back;
  assign opening      = post_i.valid && !writing_back;
  assign push_o       = Ports'(job_q == JOB_EMIT || job_q == JOB_REPLY) << port_q;
  assign packet_o     = job_q == JOB_EMIT ? emitted : header_q;
  assign active_o     = job_d != JOB_NONE || job_q != JOB_NONE;

  always_ff @(posedge clk_i) begin
    {port_q, connection_q, header_q} <= {port_d, connection_d, header_d};
    job_q  <= rst_ni ? job_d : JOB_NONE;
    sent_o <= rst_ni && stepping && done ? '{connection: connection_q, valid: 1'b1} : '0;
  end
endmodule
