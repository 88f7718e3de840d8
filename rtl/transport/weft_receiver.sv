// One step of a connection's receiving side.
//
// With no recovery each packet comes once, so a message is whole when its two ends have come and
// the count equals the distance between them. With recovery a tracker says how far it is whole, and
// a whole message is remembered, to acknowledge its duplicates.
module weft_receiver
  import weft_pkg::*;
  import weft_nic_pkg::*;
#(
    parameter int unsigned Connections = 16,
    parameter int unsigned Recoveries  = 15,
    parameter int unsigned Reach       = 32
) (
    input  logic           clk_i,
    input  nic_settings_t  settings_i,
    input  lookup_t        next_i,
    input  logic           accept_i,
    input  header_t        packet_i,
    input  receive_state_t state_i,
    output receive_state_t state_o,
    output logic           kept_o,
    output received_t      received_o,
    output logic           acknowledge_o,
    output reply_t         reply_o
);

  receive_state_t known, message;
  track_step_t step;
  placement_t placed;
  logic [7:0] age;
  logic reliable, is_data, alone, whole, asked;

  assign reliable = settings_i.recovery != RECOVERY_CODE_NONE;
  assign is_data  = packet_i.kind == KIND_DATA;
  // With no recovery, a message of one packet needs no state, so it may name any connection.
  assign alone    = packet_i.opens && packet_i.closes;
  assign age      = packet_i.message - state_i.message;

  always_comb begin
    step.fresh = !state_i.opened || signed'(age) > 0;
    step.place = accept_i && reliable && (step.fresh || age == '0);

    known         = step.fresh ? '0 : state_i;
    known.opened  = 1'b1;
    known.message = packet_i.message;
    if (is_data && packet_i.closes) begin
      known.closed    = 1'b1;
      known.span      = packet_i.serial + 1'b1 - count_t'(FirstPsn);
      known.shortfall = settings_i.payload - packet_i.payload;
    end
    step.offset = packet_i.serial - count_t'(FirstPsn) - known.packets;
    step.left   = known.closed ? known.span - known.packets : MaxWindow;
  end

  weft_tracker #(.Connections(Connections), .Recoveries(Recoveries), .Reach(Reach)) tracker (
      .step_i  (step),
      .placed_o(placed),
      .*
  );

  always_comb begin
    {message, state_o, whole} = {state_i, state_i, 1'b0};
    if (step.place) begin
      message = known;
      message.packets += count_t'(placed.advance);
      message.bytes += 48'(placed.advance) * 48'(settings_i.payload);
      whole   = placed.advance != '0 && count_t'(placed.advance) == step.left;
      state_o = message;
    end else if (!reliable && is_data) begin
      if (alone) message = '0;
      message.packets += 1'b1;
      message.bytes += 48'(packet_i.payload);
      if (packet_i.opens) message.span -= packet_i.serial;
      if (packet_i.closes) message.span += packet_i.serial + 1'b1;
      message.opened |= packet_i.opens;
      message.closed |= packet_i.closes;
      whole = message.opened && message.closed && message.packets == message.span;
      if (!alone) state_o = whole ? '0 : message;
    end
  end

  assign kept_o = placed.kept;
  assign asked = packet_i.ack_request || packet_i.marked || whole;
  assign acknowledge_o = !reliable ? settings_i.acknowledged && is_data && asked :
      placed.answer == ANSWER_IF_ASKED ? asked : placed.answer != ANSWER_NOTHING;

  assign received_o = '{
      bytes: message.bytes - 48'(message.shortfall),
      connection: packet_i.connection,
      source: packet_i.source,
      valid: whole
  };

  assign reply_o = '{
      stamp: packet_i.stamp,
      serial: placed.answer == ANSWER_HEADER ?
          packet_i.serial : count_t'(FirstPsn) + message.packets,
      destination: packet_i.source,
      connection: packet_i.reply_connection,
      reply_connection: placed.has_sack ? placed.sack : packet_i.connection,
      detail: placed.detail,
      entropy: packet_i.entropy,
      message: packet_i.message,
      retry: packet_i.retry,
      mark_echo: packet_i.marked,
      is_nak: placed.answer == ANSWER_NAK,
      is_header: placed.answer == ANSWER_HEADER
  };

endmodule
