// One step of a connection's receiving side. Packets come in any order, each once, so a message
// is whole when its two ends have come and the count equals the distance between them.
module weft_receiver
  import weft_pkg::*;
  import weft_nic_pkg::*;
(
    input  nic_settings_t  settings_i,
    input  header_t        packet_i,
    input  receive_state_t state_i,
    output receive_state_t state_o,
    output received_t      received_o,
    output logic           acknowledge_o,
    output reply_t         reply_o
);
  receive_state_t message;
  logic alone, whole;

  always_comb begin
    // A message of one packet needs no state, so it may name any connection.
    alone   = packet_i.opens && packet_i.closes;
    message = alone ? '0 : state_i;
    message.packets += 1'b1;
    message.bytes += 48'(packet_i.payload);
    if (packet_i.opens) message.span -= packet_i.serial;
    if (packet_i.closes) message.span += packet_i.serial + 1'b1;
    message.opened |= packet_i.opens;
    message.closed |= packet_i.closes;
    whole   = message.opened && message.closed && message.packets == message.span;
    state_o = alone ? state_i : whole ? '0 : message;

    received_o = '{
        bytes: message.bytes, connection: packet_i.connection, source: packet_i.source, valid: whole
    };

    acknowledge_o = settings_i.window != '0 && (packet_i.ack_request || packet_i.marked || whole);
    reply_o = '{
        stamp: packet_i.stamp,
        packets: message.packets,
        destination: packet_i.source,
        connection: packet_i.reply_connection,
        reply_connection: packet_i.connection,
        entropy: packet_i.entropy,
        message: packet_i.message,
        mark_echo: packet_i.marked
    };
  end
endmodule
