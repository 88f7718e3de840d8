// One input: routes, buffers and delays packets, reads them out when granted, and returns credit.
module weft_crossbar_input
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned Ports        = 4,
    parameter int unsigned Lanes        = 2,
    parameter int unsigned BeatBytes    = 64,
    parameter int unsigned BufferBeats  = 64,
    parameter int unsigned Destinations = 16
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [31:0]                 now_i,
    input  write_t                      write_i,
    input  crossbar_settings_t          settings_i,
    input  member_t                     port_i,
    // The link.
    input  framing_t                    rx_i,
    input  logic [BeatBytes*8-1:0]      rx_data_i,
    input  logic [31:0]                 rx_speed_i,
    output credit_t                     credit_o,
    // Routing.
    input  logic [31:0]                 tx_speed_i[Ports],
    input  logic [Ports-1:0][31:0]      load_i    [Lanes],
    output queue_t                      routed_o,          // once a packet
    output header_t                     routed_header_o,
    // Scheduling.
    output logic [Ports-1:0][Lanes-1:0] waiting_o,
    output logic                        free_o,
    input  queue_t                      grant_i,
    // The crossing.
    output framing_t                    crossing_o,
    output logic [BeatBytes*8-1:0]      crossing_data_o,
    output logic                        active_o,          // the next cycle has work
    output wake_t                       arrival_wake_o,
    output wake_t                       hold_wake_o
);
  localparam int unsigned QueueBits = $clog2(Ports * Lanes);

  function automatic logic [QueueBits-1:0] index_of(queue_t queue);
    return QueueBits'(32'(queue.port) * Lanes + 32'(queue.lane));
  endfunction

  framing_t framing;
  logic [BeatBytes*8-1:0] data;
  queue_t queue, delayed, connected;
  header_t crossing_header;
  logic [15:0] length;
  logic forwardable, due, reading, popping, ending, popped, popped_first, popped_last;

  weft_route_stage #(
      .Ports(Ports), .Lanes(Lanes), .BeatBytes(BeatBytes), .Destinations(Destinations)
  ) route_stage (
      .framing_o    (framing),
      .data_o       (data),
      .queue_o      (queue),
      .forwardable_o(forwardable),
      .*
  );

  assign routed_o = '{port: queue.port, lane: queue.lane, valid: framing.valid && framing.first};
  assign routed_header_o = data[$bits(header_t)-1:0];

  weft_packet_buffer #(
      .Width(BeatBytes * 8 + 2), .Depth(BufferBeats), .Queues(Ports * Lanes)
  ) buffer (
      .clk_i,
      .rst_ni,
      .push_i      (framing.valid),
      .push_queue_i(index_of(queue)),
      .data_i      ({framing.last, framing.first, data}),
      .pop_i       (grant_i.valid || reading),
      .pop_queue_i (index_of(grant_i.valid ? grant_i : connected)),
      .popping_o   (popping),
      .valid_o     (popped),
      .data_o      ({popped_last, popped_first, crossing_data_o})
  );

  assign crossing_o      = '{last: popped_last, first: popped_first, valid: popped};
  assign crossing_header = crossing_data_o[$bits(header_t)-1:0];

  weft_delay_queue #(.Width($bits(queue_t)), .Depth(BufferBeats)) arrivals (
      .delay_i(settings_i.added_cycles),
      .push_i (forwardable),
      .data_i (queue),
      .pop_i  (due),
      .due_o  (due),
      .data_o (delayed),
      .wake_o (arrival_wake_o),
      .*
  );

  weft_waiting_list #(.Ports(Ports), .Lanes(Lanes), .Packets(BufferBeats)) waiting_list (
      .fifo_i  (settings_i.fifo),
      .add_i   (due ? delayed : '0),
      .remove_i(grant_i),
      .*
  );

  weft_connection connection (
      .cycles_per_byte_i(settings_i.cycles_per_byte),
      .crossing_i       (crossing_o),
      .length_i         (crossing_header.length),
      .queue_o          (connected),
      .length_o         (length),
      .reading_o        (reading),
      .ending_o         (ending),
      .wake_o           (hold_wake_o),
      .*
  );

  weft_credit_returner #(.Lanes(Lanes)) credit_returner (
      .free_i (ending),
      .lane_i (connected.lane),
      .cells_i(cells_of(length, settings_i.cell_size)),
      .*
  );

  assign free_o   = !connected.valid || ending;
  assign active_o = rx_i.valid || framing.valid || due || popping || ending;
endmodule
