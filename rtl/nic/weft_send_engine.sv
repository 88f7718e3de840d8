// Does one job a cycle, in two stages: choose it and read its connection, then carry it out.
// In order: the firmware's setting, a packet that has come, a timer, the pacer, a reply, the
// firmware's packet, data.
module weft_send_engine
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_nic_pkg::*;
#(
    parameter int unsigned Ports       = 1,
    parameter int unsigned Lanes       = 2,
    parameter int unsigned Connections = 16,
    parameter int unsigned Recoveries  = 15,
    parameter int unsigned Reach       = 32,
    parameter int unsigned PacerSlots  = 16
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [31:0]                 now_i,
    input  write_t                      write_i,
    input  nic_settings_t               settings_i,
    input  logic [Lanes-1:0][15:0]      costs_i,
    input  post_t                       post_i,
    input  logic [Ports-1:0]            post_ports_i,
    output logic                        stall_post_o,
    input  command_t                    command_i,
    output logic                        command_ready_o,
    output event_t                      event_o,
    input  logic [Ports-1:0]            acks_due_i,
    input  header_t                     acks_i   [Ports],
    output logic [Ports-1:0]            take_ack_o,
    input  logic [Ports-1:0]            replies_valid_i,
    input  reply_t                      replies_i[Ports],
    output logic [Ports-1:0]            take_reply_o,
    input  logic [Lanes-1:0][Ports-1:0] open_ports_i,
    input  logic [Ports-1:0]            down_i,
    output logic [Ports-1:0]            push_o,
    output header_t                     packet_o,
    output sent_t                       sent_o,
    output logic                        active_o,         // the next cycle has work
    output wake_t                       timer_wake_o,
    output wake_t                       pacer_wake_o
);

  typedef logic [index_bits(Ports)-1:0] port_t;
  typedef logic [index_bits(Connections)-1:0] connection_t;

  job_e job_d, job_q;
  member_t port_d, port_q, queued_port;
  logic [15:0] connection_d, connection_q, queued_connection, timer_connection, paced_connection;
  header_t header_d, header_q, emitted;
  command_t command_q;
  logic [Ports-1:0] control_open, can_reply, can_notify, ports_q, ports_d;
  send_state_t state_q, state_d, opened;
  context_t context_q, context_d;
  event_t stepped, told;
  sent_t sent;
  logic [31:0] hold_until;
  logic [15:0] held, next_waiter;
  logic queued, timer_due, pacer_due, take_command, rerouted, cuts, ready, append, hold, time_it;
  logic reading, stepping, writing_back, opening, passes_d, passes_q;

  assign control_open = open_ports_i[index_bits(Lanes)'(control_lane(settings_i))];
  assign can_reply    = control_open & replies_valid_i;
  assign can_notify   = control_open & Ports'(alive(command_q.ports, set_t'(down_i)));

  always_comb begin
    {job_d, port_d, connection_d, header_d} = {JOB_NONE, queued_port, queued_connection, header_q};
    {take_ack_o, take_reply_o, take_command} = '0;
    if (stall_post_o) begin
      // Leave the memory's write port free for the post in the next cycle.
    end else if (command_q.valid && command_q.op != COMMAND_OP_SEND) begin
      job_d        = JOB_OBEY;
      take_command = 1'b1;
      connection_d = command_q.connection;
    end else if (acks_due_i != '0) begin
      job_d        = JOB_HEAR;
      take_ack_o   = acks_due_i & -acks_due_i;
      header_d     = acks_i[port_t'(lowest(set_t'(acks_due_i)))];
      connection_d = header_d.connection;
    end else if (timer_due) begin
      job_d        = JOB_CHECK_TIMER;
      connection_d = timer_connection;
    end else if (pacer_due) begin
      job_d        = JOB_RELEASE;
      connection_d = paced_connection;
    end else if (can_reply != '0) begin
      job_d        = JOB_REPLY;
      take_reply_o = can_reply & -can_reply;
      port_d       = lowest(set_t'(can_reply));
      header_d     = reply_packet(replies_i[port_t'(port_d)], settings_i);
    end else if (command_q.valid && can_notify != '0) begin
      job_d        = JOB_REPLY;
      take_command = 1'b1;
      port_d       = lowest(set_t'(can_notify));
      header_d     = notice(command_q, settings_i);
    end else if (queued) begin
      job_d = JOB_EMIT;
    end
  end

  weft_send_queue #(.Ports(Ports), .Lanes(Lanes), .Connections(Connections)) queue (
      .ranked_i     (settings_i.ranked),
      .charge_i     (cuts),
      .charge_lane_i(emitted.lane),
      .length_i     (emitted.length),
      .push_i       (opening || ready),
      .connection_i (opening ? post_i.connection : connection_q),
      .lane_i       (opening ? post_i.lane : state_q.lane),
      .ports_i      (opening ? post_ports_i : ports_d),
      .pop_i        (job_d == JOB_EMIT),
      .valid_o      (queued),
      .connection_o (queued_connection),
      .port_o       (queued_port),
      .passes_o     (passes_d),
      .*
  );

  weft_timers #(.Connections(Connections)) timers (
      .timeout_i   (settings_i.timeout),
      .connection_i(connection_q),
      .checked_i   (job_q == JOB_CHECK_TIMER),
      .start_i     (time_it),
      .pop_i       (job_d == JOB_CHECK_TIMER),
      .due_o       (timer_due),
      .connection_o(timer_connection),
      .wake_o      (timer_wake_o),
      .*
  );

  weft_pacer #(.Slots(PacerSlots)) pacer (
      .push_i      (hold),
      .connection_i(held),
      .until_i     (hold_until),
      .pop_i       (job_d == JOB_RELEASE),
      .due_o       (pacer_due),
      .connection_o(paced_connection),
      .wake_o      (pacer_wake_o),
      .*
  );

  always_comb begin
    opened                 = '0;
    opened.ledger.base     = count_t'(FirstPsn);
    opened.ledger.high     = count_t'(FirstPsn);
    opened.remaining       = post_i.bytes;
    opened.allowance       = settings_i.allowance;
    opened.serial_offset   = post_i.serial_offset;
    opened.destination     = post_i.destination;
    opened.peer_connection = post_i.peer_connection;
    opened.entropy         = post_i.entropy;
    opened.message         = post_i.message;
    opened.lane            = post_i.lane;
    opened.phase           = PHASE_ACTIVE;
    opened.scheduled       = 1'b1;
  end

  weft_forwarding_ram #(.Width(Ports + $bits(send_state_t)), .Depth(Connections)) states (
      .clk_i,
      .write_i        (opening || writing_back),
      .write_address_i(connection_t'(opening ? post_i.connection : connection_q)),
      .write_data_i   (opening ? {post_ports_i, opened} : {ports_d, state_d}),
      .read_i         (reading),
      .read_address_i (connection_t'(connection_d)),
      .read_data_o    ({ports_q, state_q})
  );

  weft_contexts #(.Connections(Connections)) contexts (
      .next_i       ('{connection: connection_d, valid: reading}),
      .context_o    (context_q),
      .next_waiter_o(next_waiter),
      .store_i      (stepping),
      .context_i    (context_d),
      .append_i     (append),
      .connection_i (connection_q),
      .*
  );

  weft_sender #(.Connections(Connections), .Recoveries(Recoveries), .Reach(Reach)) sender (
      .next_i      ('{connection: connection_d, valid: reading}),
      .open_i      (post_i.valid && !stepping),
      .opened_i    (post_i.connection),
      .job_i       (job_q),
      .passes_i    (passes_q),
      .connection_i(connection_q),
      .state_i     (state_q),
      .context_i   (context_q),
      .next_waiter_i(next_waiter),
      .header_i    (header_q),
      .command_i   (command_q),
      .state_o     (state_d),
      .context_o   (context_d),
      .rerouted_o  (rerouted),
      .cuts_o      (cuts),
      .packet_o    (emitted),
      .ready_o     (ready),
      .append_o    (append),
      .hold_o      (hold),
      .held_o      (held),
      .hold_until_o(hold_until),
      .time_it_o   (time_it),
      .event_o     (stepped),
      .sent_o      (sent),
      .*
  );

  assign ports_d  = rerouted ? Ports'(command_q.ports) : ports_q;
  assign reading  = job_d != JOB_NONE && job_d != JOB_REPLY;
  assign stepping = job_q != JOB_NONE && job_q != JOB_REPLY;
  // Where nothing can come back for it, a finished message leaves nothing to write, so one-packet
  // messages can follow each other closely.
  assign writing_back = stepping && (settings_i.control_lanes != '0 || !sent.valid);
  assign stall_post_o = post_i.valid && writing_back;
  assign opening      = post_i.valid && !writing_back;

  assign told            = opening ? event_of(EVENT_KIND_OPENED, post_i.connection, opened, '0) : stepped;
  assign command_ready_o = !command_q.valid;
  assign push_o          = Ports'(cuts || job_q == JOB_REPLY) << port_q;
  assign packet_o        = job_q == JOB_EMIT ? emitted : header_q;
  assign active_o        = job_d != JOB_NONE || job_q != JOB_NONE || command_i.valid;

  always_ff @(posedge clk_i) begin
    {job_q, port_q, connection_q, header_q} <= {job_d, port_d, connection_d, header_d};
    passes_q <= passes_d;
    // The rest of a command that is taken stays for its second stage.
    if (take_command) command_q.valid <= 1'b0;
    if (command_i.valid && command_ready_o) command_q <= command_i;
    sent_o  <= sent;
    event_o <= told.valid && settings_i.events[told.kind] ? told : '0;
    if (!rst_ni) {job_q, command_q.valid, sent_o, event_o} <= '0;
  end

endmodule
