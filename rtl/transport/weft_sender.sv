// One step of a connection's sending side, in four cycles. A new one can start in each.
//
//   1  its state comes from the memories, and is looked at
//   2  it is decided whether a packet is cut, or a time-out is due
//   3  the state changes
//   4  it is found what the connection does next, and the state is written back
module weft_sender
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_nic_pkg::*;
#(
    parameter int unsigned Connections = 16,
    parameter int unsigned Recoveries  = 15,
    parameter int unsigned Reach       = 32
) (
    input  logic          clk_i,
    input  logic          rst_ni,
    input  logic [31:0]   now_i,
    input  write_t        write_i,
    input  nic_settings_t settings_i,
    // The cycle before, in which the memories are read.
    input  job_t          job_i,
    input  lookup_t       next_i,
    // Cycle 1.
    input  send_state_t   state_i,
    input  set_t          ports_i,            // that the connection may use
    input  context_t      context_i,
    input  logic [15:0]   next_waiter_i,
    input  logic [15:0]   posted_i,
    output logic          is_stepping_o,      // that connection is in cycle 1, 2 or 3
    // Cycle 4.
    output job_t          job_o,
    output logic          writes_o,           // the connection's state has changed
    input  logic          open_i,             // otherwise: `posted_i` gets a new message
    output send_state_t   state_o,
    output context_t      context_o,
    output logic          rerouted_o,         // the job's ports are now the connection's
    output logic          ready_o,            // the connection joins the send queue
    output logic          append_o,           // or follows another in its context's list
    output logic [15:0]   last_waiter_o,
    output logic          hold_o,             // it, or the first of that list, joins the pacer
    output logic [15:0]   held_o,
    output logic [31:0]   hold_until_o,
    output logic          time_it_o,          // it has a deadline to be checked
    output event_t        event_o,
    output sent_t         sent_o,
    // The cycle after.
    output logic          has_packet_o,       // data or a reply
    output header_t       packet_o
);
  typedef struct packed {
    job_t                 job;
    send_state_t          state;
    context_t             shared;
    logic [31:0]          now;              // of cycle 4
    logic [StampBits-1:0] trip;
    logic [15:0]          next_waiter;
    logic                 is_first_waiter;
    logic                 hears;
    logic                 obeys;
    logic                 sets_context;
    logic                 expires;
    logic                 awaits_nothing;
    logic                 has_port;         // a new route has not taken away the one that it queued for
    logic                 has_new;          // it has bytes never sent, and the reach for them
    // From cycle 2 on.
    logic                 is_overdue;
    logic                 times_out;
    logic                 is_early;
    logic                 cuts;
  } step_t;

  job_t job_q;
  logic [31:0] now_q;
  step_t looked, decided, changed, step_q[2:4];
  logic reliable, is_context_op;

  assign reliable = settings_i.recovery != RECOVERY_CODE_NONE;

  // Cycle 1.

  logic [36:0] backed_off;
  logic [31:0] timeout_q;
  logic [15:0] last_length, last_payload;
  logic active, forgets_q;

  assign active        = state_i.phase == PHASE_ACTIVE;
  assign is_context_op = job_q.op inside {COMMAND_OP_WINDOW, COMMAND_OP_PACE, COMMAND_OP_GRANT};
  assign backed_off    = 37'(settings_i.timeout) << step_q[2].state.backoff;
  assign is_stepping_o = (is_step(job_q.kind) && job_q.connection == posted_i) ||
      (is_step(step_q[2].job.kind) && step_q[2].job.connection == posted_i) ||
      (is_step(step_q[3].job.kind) && step_q[3].job.connection == posted_i);

  always_comb begin
    looked = '0;
    {looked.job, looked.state, looked.shared} = {job_q, state_i, context_i};
    {looked.now, looked.next_waiter} = {now_q, next_waiter_i};
    looked.trip            = now_q[StampBits-1:0] - job_q.header.stamp;
    looked.is_first_waiter = context_i.has_waiters && context_i.first_waiter == job_q.connection;
    looked.hears           = job_q.kind == JOB_HEAR && active && job_q.header.message == state_i.message;
    looked.sets_context    = job_q.kind == JOB_OBEY && is_context_op;
    looked.obeys           = job_q.kind == JOB_OBEY && !is_context_op && active && job_q.message == state_i.message;
    looked.expires         = job_q.kind == JOB_CHECK_TIMER && active && state_i.timing && reached(now_q, state_i.deadline);
    looked.awaits_nothing  = state_i.ledger.flight <= count_t'(state_i.unrequested);
    looked.has_port        = ports_i[job_q.port];
    looked.has_new         = has_new_packet(state_i, settings_i);
    if (looked.sets_context && job_q.op == COMMAND_OP_WINDOW) looked.shared.window = count_t'(job_q.value);
  end

  // Cycle 2.

  logic was_open, is_early, has_asked, hurried, tries;

  assign has_asked = !(step_q[2].awaits_nothing && (step_q[2].state.ledger.pending != '0 || step_q[2].has_new));
  assign hurried   = step_q[2].obeys && step_q[2].job.op == COMMAND_OP_REROUTE && step_q[2].job.value[0] &&
      step_q[2].state.timing && has_asked;
  assign tries     = step_q[2].job.kind == JOB_EMIT && !step_q[2].job.passes && step_q[2].has_port && was_open &&
      wants_to_send(step_q[2].state, step_q[2].has_new, settings_i) && !step_q[2].shared.is_held &&
      (!settings_i.needs_grants || step_q[2].shared.granted != '0);

  always_comb begin
    decided = step_q[2];
    decided.is_overdue = decided.expires && has_asked;
    decided.times_out  = (decided.is_overdue || hurried) && decided.state.ledger.retries != settings_i.retries;
    {decided.is_early, decided.cuts} = {tries && is_early, tries && !is_early};
    if (forgets_q) begin
      {decided.shared.paths, decided.shared.longest_trip} = '0;
      decided.shared.destination = decided.state.destination;
    end
  end

  // Cycle 3.

  resend_result_t recovered;
  send_state_t cut;
  header_t packet, packet_q;
  path_memory_t paths;
  count_t arrived_q;
  logic is_resend, cut_has_room, cut_has_new, asks, is_whole_q, may_pace_q;

  assign cut_has_new = has_new_packet(cut, settings_i);
  // The last packet before a wait must ask, or nothing would end the wait.
  assign asks = settings_i.acknowledged &&
      (!wants_to_send(cut, cut_has_new, settings_i) || !cut_has_room || is_resend ||
       (settings_i.needs_grants && step_q[3].shared.granted == 1) || cut.unrequested + 8'd1 >= settings_i.ack_every);

  always_comb begin
    changed = step_q[3];
    changed.shared.paths = paths;
    changed.state.ledger = recovered.ledger;
    changed.has_new = has_new_packet(changed.state, settings_i);

    if (changed.cuts) begin
      {changed.state, changed.has_new} = {cut, cut_has_new};
      changed.state.ledger.cause = recovered.ledger.cause;
      changed.state.unrequested = asks || !settings_i.acknowledged ? '0 : cut.unrequested + 8'd1;
      if (reliable && (!cut.timing || changed.awaits_nothing)) begin
        {changed.state.timing, changed.state.deadline} = {1'b1, changed.now + timeout_q};
      end
      if (settings_i.needs_grants) changed.shared.granted = step_q[3].shared.granted - 1'b1;
    end

    if (changed.hears) begin
      if (changed.trip > step_q[3].shared.longest_trip) changed.shared.longest_trip = changed.trip;
      if (reliable && recovered.is_news) begin
        changed.state.timing   = recovered.ledger.high != recovered.ledger.base;
        changed.state.deadline = changed.now + settings_i.timeout;
        changed.state.backoff  = '0;
      end
      // Headers alone can fill a link, and would then go round for ever.
      if (changed.job.header.kind == KIND_ACK) changed.state.fruitless_trims = '0;
      if (changed.job.header.kind == KIND_RETURNED) begin
        changed.state.fruitless_trims = step_q[3].state.fruitless_trims + 1'b1;
        if (step_q[3].state.fruitless_trims == 16'(MaxFruitlessTrims - 1)) changed.state.phase = PHASE_ABANDONED;
      end
    end

    if (changed.sets_context && changed.job.op == COMMAND_OP_GRANT) begin
      changed.shared.granted = step_q[3].shared.granted + count_t'(changed.job.value);
    end
    if (changed.obeys && changed.job.op == COMMAND_OP_ALLOW) begin
      changed.state.allowance = step_q[3].state.allowance + count_t'(changed.job.value);
    end
    if (changed.obeys && changed.job.op == COMMAND_OP_ABORT) changed.state.phase = PHASE_ABANDONED;

    // The next packet starts the timer again, so a sender that is held back spends no retries.
    if (changed.expires || changed.times_out) changed.state.timing = 1'b0;
    if (changed.is_overdue && !changed.times_out) changed.state.phase = PHASE_ABANDONED;
    if (changed.times_out) changed.state.unrequested = '0;
    if (changed.times_out && step_q[3].state.backoff != 3'(MaxBackoff))
      changed.state.backoff = step_q[3].state.backoff + 1'b1;
    // The old path's silence says nothing of the new one.
    if (changed.obeys && changed.job.op == COMMAND_OP_REROUTE) changed.state.backoff = '0;
  end

  // Cycle 4.

  step_t step;
  send_state_t ended;
  context_t settled;
  in_flight_t flight;
  header_t leaving_q;
  count_t packets;
  logic [47:0] release_at, full_gap;
  logic [31:0] pace, paced_until;
  logic [15:0] entropy;
  logic settles, ends, waits, paces, paces_cut, is_open, scheduled, wakes;

  assign step  = step_q[4];
  assign job_o = step.job;
  // The connection that names a context may hold no message.
  assign settles = step.hears || step.obeys || (step.sets_context && step.is_first_waiter) ||
      step.job.kind inside {JOB_EMIT, JOB_CHECK_TIMER, JOB_RELEASE};
  assign ends      = settles && step.state.phase == PHASE_ACTIVE && is_whole_q;
  assign paces_cut = waits && may_pace_q;
  assign paces     = paces_cut || step.is_early;
  // Where nothing can come back for it, a finished message leaves nothing to write, so one-packet
  // messages can follow each other closely.
  assign writes_o      = is_step(step.job.kind) && !(settings_i.control_lanes == '0 && step.cuts && is_whole_q);
  assign rerouted_o    = step.obeys && step.job.op == COMMAND_OP_REROUTE;
  assign last_waiter_o = step.shared.last_waiter;

  always_comb begin
    {ended, settled} = {step.state, step.shared};
    {settled.flight, settled.pace, settled.full_gap, settled.release_at} = {flight, pace, full_gap, release_at};
    if (paces_cut) ended.unrequested = '0;
    if (step.job.kind == JOB_EMIT) {ended.scheduled, settled.is_held} = {paces, step.shared.is_held || paces};
    if (step.job.kind == JOB_RELEASE) {ended.scheduled, settled.is_held} = {step.is_first_waiter, 1'b0};
    if (ends) ended.phase = PHASE_FINISHED;
  end

  weft_context_turn turn (
      .can_go_i     (is_open && !settled.is_held && (!settings_i.needs_grants || settled.granted != '0)),
      .settles_i    (settles),
      .sets_i       (step.sets_context),
      .cuts_i       (step.cuts),
      .connection_i (step.job.connection),
      .next_waiter_i(step.next_waiter),
      .wants_i      (wants_to_send(ended, step.has_new, settings_i)),
      .scheduled_i  (ended.scheduled),
      .context_i    (settled),
      .context_o,
      .scheduled_o  (scheduled),
      .ready_o,
      .append_o,
      .wake_o       (wakes)
  );

  // Only a connection's own step has its lane and ports, so the pacer brings it round at once.
  assign hold_o       = paces || wakes;
  assign held_o       = paces ? step.job.connection : context_o.first_waiter;
  assign hold_until_o = paces ? paced_until : step.now + PacerCycles;

  always_comb begin
    state_o = ended;
    state_o.scheduled = scheduled;
    {time_it_o, sent_o} = '0;
    if (settles && ended.phase == PHASE_ACTIVE) begin
      time_it_o = ended.timing;
    end else if (settles && ended.phase != PHASE_FREE && !scheduled) begin
      sent_o = '{abandoned: ended.phase == PHASE_ABANDONED, connection: step.job.connection, valid: 1'b1};
      state_o.phase = PHASE_FREE;
    end
  end

  always_comb begin
    event_o = '0;
    if (step.cuts) begin
      event_o       = event_of(EVENT_KIND_CUT, step.job.connection, step.state, packets);
      event_o.value = count_t'(packet_q.length);
    end else if (step.hears) begin
      event_o = event_of(step.job.header.kind == KIND_ACK ? EVENT_KIND_ACKED : EVENT_KIND_LOST,
                         step.job.connection, step.state, packets);
      {event_o.value, event_o.trip, event_o.marked} = {arrived_q, step.trip, step.job.header.mark_echo};
    end else if (step.times_out) begin
      event_o = event_of(EVENT_KIND_TIMEOUT, step.job.connection, step.state, packets);
    end else if (step.job.kind == JOB_TELL && step.job.header.kind != KIND_BAD) begin
      event_o = event_for(step.job.header.kind == KIND_NOTIFY  ? EVENT_KIND_NOTIFIED :
                          step.job.header.kind == KIND_REQUEST ? EVENT_KIND_REQUESTED : EVENT_KIND_GRANTED,
                          step.job.header);
    end
  end

  logic is_data_q;

  always_comb begin
    packet_o = leaving_q;
    if (is_data_q) packet_o.entropy = entropy;
  end

  always_ff @(posedge clk_i) begin
    {job_q, now_q} <= {job_i, now_i + NicSendCycles};
    step_q[2] <= looked;
    forgets_q <= job_q.kind == JOB_EMIT && context_i.destination != state_i.destination;
    step_q[3] <= decided;
    timeout_q <= backed_off < 37'(LongestTimeout) ? backed_off[31:0] : LongestTimeout;

    {step_q[4], arrived_q} <= {changed, recovered.arrived};
    is_whole_q <= changed.state.remaining == '0 && changed.state.ledger.high == changed.state.ledger.base;
    // A last packet does not keep its connection, unless it is a resend and so may well need another.
    // The next message then finds that it is early.
    may_pace_q <= cut.remaining != '0 || is_resend;
    packet_q <= packet;
    {packet_q.reply_connection, packet_q.stamp} <= {step_q[3].job.connection, step_q[3].now[StampBits-1:0]};
    {packet_q.ack_request, packet_q.retry} <= {asks, recovered.retry};
    packet_q.cause <= is_resend ? recovered.ledger.cause : CAUSE_NONE;

    {has_packet_o, is_data_q} <= {step.cuts || step.job.kind == JOB_REPLY, step.cuts};
    leaving_q <= step.cuts ? packet_q : step.job.header;
    if (!step.cuts && step.job.kind != JOB_REPLY) leaving_q.length <= '0;
    if (paces_cut && settings_i.acknowledged) leaving_q.ack_request <= 1'b1;

    if (!rst_ni) begin
      {job_q.kind, has_packet_o} <= {JOB_NONE, 1'b0};
      for (int cycle = 2; cycle <= 4; cycle++) begin
        step_q[cycle].job.kind <= JOB_NONE;
        {step_q[cycle].hears, step_q[cycle].obeys, step_q[cycle].sets_context, step_q[cycle].expires} <= '0;
        {step_q[cycle].is_overdue, step_q[cycle].times_out, step_q[cycle].is_early, step_q[cycle].cuts} <= '0;
      end
    end
  end

  weft_segmenter segmenter (
      .clk_i,
      .settings_i,
      .state_i,
      .last_length_o  (last_length),
      .last_payload_o (last_payload),
      .resend_offset_i(recovered.resend_offset),
      .cut_o          (cut),
      .is_resend_o    (is_resend),
      .packet_o       (packet)
  );

  weft_window window (
      .clk_i,
      .settings_i,
      .counts_i      (!looked.sets_context),
      .state_i,
      .flight_i      (context_i.flight),
      .window_i      (looked.shared.window),
      .last_payload_i(last_payload),
      .was_open_o    (was_open),
      .cut_i         (cut),
      .cut_has_room_o(cut_has_room),
      .stepped_i     (step.state),
      .ends_i        (ends),
      .asks_i        (paces_cut),
      .is_open_o     (is_open),
      .packets_o     (packets),
      .flight_o      (flight)
  );

  weft_rate_limit rate_limit (
      .clk_i,
      .settings_i,
      .now_i        (now_q),
      .context_i,
      .sets_i       (job_q.kind == JOB_OBEY && job_q.op == COMMAND_OP_PACE),
      .pace_i       (job_q.value),
      .last_length_i(last_length),
      .is_early_o   (is_early),
      .cuts_i       (step_q[3].cuts),
      .closes_i     (packet.closes),
      .pace_o       (pace),
      .full_gap_o   (full_gap),
      .release_at_o (release_at),
      .waits_o      (waits),
      .until_o      (paced_until)
  );

  weft_resender #(.Connections(Connections), .Recoveries(Recoveries), .Reach(Reach)) resender (
      .clk_i,
      .settings_i,
      .next_i,
      .connection_i  (job_q.connection),
      .ledger_i      (state_i.ledger),
      .reply_i       (job_q.header),
      .timer_i       (now_q[StampBits-1:0]),
      .longest_trip_i(context_i.longest_trip),
      .hear_i        (step_q[2].hears),
      .time_out_i    (decided.times_out),
      .take_i        (step_q[3].cuts && is_resend),
      .result_o      (recovered),
      .store_i       ('{connection: open_i ? posted_i : step.job.connection,
                        valid: open_i || step.hears || step.times_out || step.cuts}),
      .open_i
  );

  weft_sprayer sprayer (
      .clk_i,
      .write_i,
      .settings_i,
      .paths_i      (step_q[3].shared.paths),
      .own_entropy_i(step_q[3].state.entropy),
      .choose_i     (step_q[3].cuts),
      .learn_i      (step_q[3].hears && step_q[3].job.header.kind == KIND_ACK),
      .trimmed_i    (step_q[3].hears && step_q[3].job.header.kind == KIND_RETURNED),
      .time_out_i   (step_q[3].times_out),
      .ack_i        (step_q[3].job.header),
      .trip_i       (step_q[3].trip),
      .paths_o      (paths),
      .entropy_o    (entropy)
  );
endmodule
