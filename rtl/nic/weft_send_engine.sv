// Starts one job a cycle, for all ports together. A job is chosen, finds its context's number, waits
// until that context is at hand, takes a step of four cycles, and gives its packet to a port.
module weft_send_engine
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_nic_pkg::*;
#(
    parameter int unsigned Ports        = 1,
    parameter int unsigned Lanes        = 2,
    parameter int unsigned Connections  = 16,
    parameter int unsigned Recoveries   = 15,
    parameter int unsigned Reach        = 32,
    parameter int unsigned PacerSlots   = 16,
    parameter int unsigned CacheEntries = 0
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [31:0]                 now_i,
    input  write_t                      write_i,
    input  nic_settings_t               settings_i,
    input  logic [Lanes-1:0][15:0]      costs_i,
    // The host and the firmware.
    input  post_t                       post_i,           // with the ports that it is to use
    input  logic [15:0]                 first_length_i,   // of its first packet
    output logic                        take_post_o,
    output sent_t                       sent_o,
    input  command_t                    command_i,
    output logic                        command_ready_o,
    output event_t                      event_o,
    // What has come.
    input  logic [Ports-1:0]            acks_due_i,
    input  header_t                     acks_i   [Ports],
    output logic [Ports-1:0]            take_ack_o,
    input  logic [Ports-1:0]            replies_valid_i,
    input  reply_t                      replies_i[Ports],
    output logic [Ports-1:0]            take_reply_o,
    // The ports. A packet is promised as its job is chosen, and each promise is later settled.
    input  logic [Lanes-1:0][Ports-1:0] open_ports_i,
    input  logic [Ports-1:0]            down_i,
    output logic [1:0]                  promises_o[Ports],  // a control packet, or data
    output logic [15:0]                 data_length_o,      // that is promised
    output logic [Ports-1:0]            settles_o,
    output logic [15:0]                 promised_o,
    output logic                        has_packet_o,
    output header_t                     packet_o,
    output logic                        active_o,
    output wake_t [2:0]                 timers_o
);
  typedef logic [index_bits(Connections)-1:0] connection_t;

  // A job, by the stage that it is in.
  job_t emit, chosen, finding_q, waiting_q, starting, ending, ended_q;
  command_t command_q;
  lookup_t timer, paced, next;
  connection_t number, waiting_number, ending_number;
  logic [Ports-1:0] takes_ack, takes_reply, stored_ports, ports;
  logic [NicSendCycles:2][Ports-1:0] ports_q;
  logic [Lanes-1:0] rivals;
  logic [$clog2(NicPostPatience):0] post_waited_q;
  send_state_t state, next_state, opened;
  context_t shared, next_shared;
  event_t stepped, told;
  sent_t sent;
  logic [31:0] hold_until, hold_until_q;
  logic [15:0] next_waiter, last_waiter, held, held_q;
  logic stall, chooses, takes_command, can_emit, reads, is_stepping, writes_back, rerouted, ready, append;
  logic hold, hold_q, time_it, time_it_q, timers_active, pacer_active;

  assign chooses = !stall && 32'(post_waited_q) < NicPostPatience;

  weft_send_queue #(.Ports(Ports), .Lanes(Lanes), .Connections(Connections)) send_queue (
      .clk_i,
      .rst_ni,
      .ranked_i     (settings_i.ranked),
      .costs_i,
      .charge_i     (has_packet_o && ended_q.kind == JOB_EMIT),
      .charge_lane_i(packet_o.lane),
      .charged_i    (packet_o.length),
      .rivals_i     (Lanes'(ended_q.rivals)),
      .push_i       (take_post_o || ready),
      .connection_i (take_post_o ? post_i.connection : ending.connection),
      .lane_i       (take_post_o ? post_i.lane : next_state.lane),
      .ports_i      (take_post_o ? Ports'(post_i.ports) : ports),
      .length_i     (take_post_o ? first_length_i : settings_i.full_length),
      .open_ports_i,
      .down_i,
      .pop_i        (chooses && chosen.kind == JOB_EMIT),
      .valid_o      (can_emit),
      .connection_o (emit.connection),
      .port_o       (emit.port),
      .length_o     (emit.promised),
      .rivals_o     (rivals),
      .passes_o     (emit.passes)
  );

  assign {emit.header, emit.ports, emit.value, emit.message} = '0;
  assign {emit.op, emit.rivals, emit.kind} = {COMMAND_OP_WINDOW, MaxLanes'(rivals), can_emit ? JOB_EMIT : JOB_NONE};

  weft_job_choice #(.Ports(Ports)) choice (
      .settings_i,
      .command_i      (command_q),
      .acks_due_i,
      .acks_i,
      .timer_i        (timer),
      .paced_i        (paced),
      .replies_valid_i,
      .replies_i,
      .control_open_i (open_ports_i[index_bits(Lanes)'(control_lane(settings_i))]),
      .down_i,
      .emit_i         (emit),
      .job_o          (chosen),
      .takes_command_o(takes_command),
      .takes_ack_o    (takes_ack),
      .takes_reply_o  (takes_reply)
  );

  assign {take_ack_o, take_reply_o} = chooses ? {takes_ack, takes_reply} : '0;
  assign data_length_o = emit.promised;

  // A turn that is passed leaves its port open for the next connection.
  for (genvar port = 0; port < Ports; port++) begin : gen_port
    assign promises_o[port] = chooses && chosen.port == member_t'(port) ?
        {chosen.kind == JOB_REPLY, chosen.kind == JOB_EMIT && !chosen.passes} : '0;
  end

  weft_timers #(.Connections(Connections)) timers (
      .clk_i,
      .rst_ni,
      .now_i,
      .timeout_i   (settings_i.timeout),
      .connection_i(ended_q.connection),
      .checked_i   (ended_q.kind == JOB_CHECK_TIMER),
      .start_i     (time_it_q),
      .pop_i       (chooses && chosen.kind == JOB_CHECK_TIMER),
      .due_o       (timer.valid),
      .connection_o(timer.connection),
      .active_o    (timers_active),
      .wake_o      (timers_o[0])
  );

  weft_pacer #(.Slots(PacerSlots)) pacer (
      .clk_i,
      .rst_ni,
      .now_i,
      .push_i      (hold_q),
      .connection_i(held_q),
      .until_i     (hold_until_q),
      .pop_i       (chooses && chosen.kind == JOB_RELEASE),
      .due_o       (paced.valid),
      .connection_o(paced.connection),
      .active_o    (pacer_active),
      .wake_o      (timers_o[1])
  );

  weft_context_access #(
      .Contexts(Connections), .StepCycles(NicSendCycles), .CacheEntries(CacheEntries)
  ) access (
      .clk_i,
      .rst_ni,
      .now_i,
      .settings_i,
      .enter_i  (is_step(finding_q.kind)),
      .number_i (number),
      .stall_o  (stall),
      .go_o     (reads),
      .number_o (waiting_number),
      .written_o(ending_number),
      .wake_o   (timers_o[2])
  );

  assign next = '{connection: waiting_q.connection, valid: reads};

  always_comb begin
    starting = waiting_q;
    if (stall) starting.kind = JOB_NONE;
  end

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
      .write_i        (take_post_o || writes_back),
      .write_address_i(connection_t'(writes_back ? ending.connection : post_i.connection)),
      .write_data_i   (writes_back ? {ports, next_state} : {Ports'(post_i.ports), opened}),
      .read_i         (next.valid),
      .read_address_i (connection_t'(next.connection)),
      .read_data_o    ({stored_ports, state})
  );

  weft_contexts #(.Connections(Connections)) contexts (
      .clk_i,
      .rst_ni,
      .write_i,
      .settings_i,
      .chosen_i       ('{connection: chosen.connection, valid: !stall}),
      .number_o       (number),
      .next_i         (next),
      .next_number_i  (waiting_number),
      .context_o      (shared),
      .next_waiter_o  (next_waiter),
      .store_i        (is_step(ending.kind)),
      .stored_number_i(ending_number),
      .context_i      (next_shared),
      .append_i       (append),
      .last_waiter_i  (last_waiter),
      .connection_i   (ending.connection)
  );

  weft_sender #(.Connections(Connections), .Recoveries(Recoveries), .Reach(Reach)) sender (
      .clk_i,
      .rst_ni,
      .now_i,
      .write_i,
      .settings_i,
      .job_i        (starting),
      .next_i       (next),
      .state_i      (state),
      .ports_i      (set_t'(stored_ports)),
      .context_i    (shared),
      .next_waiter_i(next_waiter),
      .posted_i     (post_i.connection),
      .is_stepping_o(is_stepping),
      .job_o        (ending),
      .writes_o     (writes_back),
      .open_i       (take_post_o),
      .state_o      (next_state),
      .context_o    (next_shared),
      .rerouted_o   (rerouted),
      .ready_o      (ready),
      .append_o     (append),
      .last_waiter_o(last_waiter),
      .hold_o       (hold),
      .held_o       (held),
      .hold_until_o (hold_until),
      .time_it_o    (time_it),
      .event_o      (stepped),
      .sent_o       (sent),
      .has_packet_o,
      .packet_o
  );

  // A post shares the memory's write port and the event's pins with the jobs.
  assign take_post_o = post_i.valid && !writes_back && ending.kind != JOB_TELL && !is_stepping;
  assign told        = take_post_o ? event_of(EVENT_KIND_OPENED, post_i.connection, opened, '0) : stepped;
  assign ports       = rerouted ? Ports'(ending.ports) : ports_q[NicSendCycles];

  assign command_ready_o = !command_q.valid;
  assign settles_o       = Ports'(ended_q.kind == JOB_REPLY || (ended_q.kind == JOB_EMIT && !ended_q.passes)) << ended_q.port;
  assign promised_o      = ended_q.promised;
  assign active_o = (chooses && chosen.kind != JOB_NONE) || starting.kind != JOB_NONE || post_i.valid ||
      command_i.valid || timers_active || pacer_active || timers_o[2].busy;

  always_ff @(posedge clk_i) begin
    if (!stall) {waiting_q, finding_q} <= {finding_q, chosen};
    if (!stall && !chooses) finding_q.kind <= JOB_NONE;
    ports_q <= {ports_q[NicSendCycles-1:2], stored_ports};
    {ended_q, hold_q, held_q, hold_until_q, time_it_q} <= {ending, hold, held, hold_until, time_it};

    if (!post_i.valid || take_post_o) post_waited_q <= '0;
    else if (32'(post_waited_q) < NicPostPatience) post_waited_q <= post_waited_q + 1'b1;
    if (command_ready_o) command_q <= command_i;
    else if (chooses && takes_command) command_q.valid <= 1'b0;
    sent_o  <= sent;
    event_o <= told.valid && settings_i.events[told.kind] ? told : '0;
    if (!rst_ni) begin
      {finding_q.kind, waiting_q.kind, ended_q.kind} <= {3{JOB_NONE}};
      {hold_q, time_it_q, post_waited_q, command_q.valid, sent_o, event_o} <= '0;
    end
  end
endmodule
