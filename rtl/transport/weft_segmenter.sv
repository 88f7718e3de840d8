// Cuts a connection's next packet, new or resent, and charges it to the rate limit. In any other
// step it only takes over the recovery's ledger.
module weft_segmenter
  import weft_pkg::*;
  import weft_nic_pkg::*;
(
    input  logic [31:0]    now_i,
    input  nic_settings_t  settings_i,
    input  logic           tries_i,       // it has a packet, and its context is open
    output logic           cuts_o,        // and it is not early
    input  logic [15:0]    connection_i,
    input  send_state_t    state_i,
    input  logic [31:0]    pace_i,
    input  logic [47:0]    release_at_i,
    input  resend_result_t recovered_i,
    input  logic [15:0]    entropy_i,
    output send_state_t    state_o,
    output logic [47:0]    release_at_o,
    output header_t        packet_o,
    output logic           hold_o,        // the connection is to wait in the pacer
    output logic [31:0]    hold_until_o
);

  typedef struct packed {
    logic [47:0] release_at;
    logic [31:0] hold_until;
    logic        waits;
  } pacing_t;

  function automatic logic [47:0] gap_after(logic [15:0] payload);
    return 48'(wire_length(payload, settings_i.overhead)) * 48'(pace_i);
  endfunction

  // A packet that is less than one gap late keeps the schedule, so waiting behind another costs no
  // rate.
  function automatic pacing_t paced(logic [47:0] gap);
    pacing_t pacing;
    logic [31:0] late = now_i + PacerLeadCycles - release_at_i[47:PaceFractionBits];
    pacing.release_at = late > gap[47:PaceFractionBits] + PacerLeadCycles ?
        {now_i, PaceFractionBits'(0)} + gap : release_at_i + gap;
    pacing.hold_until = pacing.release_at[47:PaceFractionBits] - PacerLeadCycles;
    pacing.waits      = signed'(pacing.hold_until - now_i) > 0;
    return pacing;
  endfunction

  count_t serial;
  pacing_t pacing;
  logic [47:0] full_gap;
  logic [31:0] early_until, early_by;
  logic is_resend, is_early;

  // No packet's time is further off than a full gap, so one that is long past does not seem to be
  // ahead when the timer has wrapped.
  assign full_gap    = gap_after(settings_i.payload);
  assign early_until = release_at_i[47:PaceFractionBits] - PacerLeadCycles;
  assign early_by    = early_until - now_i;
  assign is_early    = early_by != '0 && early_by <= full_gap[47:PaceFractionBits];
  assign cuts_o      = tries_i && !is_early;

  assign is_resend = state_i.ledger.pending != '0;
  assign serial    = is_resend ? recovered_i.serial : state_i.ledger.high;

  always_comb begin
    state_o        = state_i;
    state_o.ledger = recovered_i.ledger;
    {packet_o, pacing} = '0;
    {release_at_o, hold_o, hold_until_o} = {release_at_i, tries_i && is_early, early_until};
    if (cuts_o) begin
      // Of the recovery's ledger a cut changes only this; the rest is late from other steps' logic.
      state_o.ledger       = state_i.ledger;
      state_o.ledger.cause = recovered_i.ledger.cause;
      if (is_resend) begin
        state_o.ledger.pending -= 1'b1;
      end else begin
        state_o.last_payload = state_i.remaining < 48'(settings_i.payload) ?
            state_i.remaining[15:0] : settings_i.payload;
        state_o.remaining -= 48'(state_o.last_payload);
        state_o.ledger.high += 1'b1;
        state_o.lapped |= is_backward(state_o.ledger.high - count_t'(FirstPsn));
      end
      if (settings_i.acknowledged) state_o.ledger.flight += 1'b1;
      else state_o.ledger.base = state_o.ledger.high;

      packet_o.destination      = state_i.destination;
      packet_o.source           = settings_i.address;
      packet_o.lane             = state_i.lane;
      packet_o.kind             = KIND_DATA;
      packet_o.opens            = serial == count_t'(FirstPsn) && !state_o.lapped;
      packet_o.closes           = state_o.remaining == '0 && serial + 1'b1 == state_o.ledger.high;
      packet_o.payload          = packet_o.closes ? state_o.last_payload : settings_i.payload;
      packet_o.length           = packet_o.closes ? wire_length(state_o.last_payload, settings_i.overhead) :
                                                    wire_length(settings_i.payload, settings_i.overhead);
      packet_o.entropy          = entropy_i;
      packet_o.connection       = state_i.peer_connection;
      packet_o.reply_connection = connection_i;
      packet_o.message          = state_i.message;
      packet_o.serial           = serial + state_i.serial_offset;
      packet_o.stamp            = now_i[StampBits-1:0];
      packet_o.cause            = is_resend ? state_o.ledger.cause : CAUSE_NONE;
      packet_o.retry            = recovered_i.retry;

      if (pace_i != '0) begin
        // Whether a resend is the last packet is known late, so both lengths are paced.
        pacing = packet_o.closes ? paced(gap_after(state_o.last_payload)) : paced(full_gap);
        {release_at_o, hold_until_o} = {pacing.release_at, pacing.hold_until};
        // A last packet does not keep its connection, unless it is a resend and so may well need
        // another. The next message then finds that it is early.
        hold_o = pacing.waits && (state_o.remaining != '0 || is_resend);
      end
    end
  end

endmodule
