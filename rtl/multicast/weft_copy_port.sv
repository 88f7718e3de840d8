// One link of a switch with multicast. Packets from the crossbar and copies from a queue take
// turns on it. The link's credit is counted here, and the crossbar is paused on lanes that have none.
module weft_copy_port
  import weft_pkg::*;
  import weft_math_pkg::*;
#(
    parameter int unsigned Lanes     = 2,
    parameter int unsigned BeatBytes = 64,
    parameter int unsigned CopyBeats = 256
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  write_t                 write_i,
    input  member_t                port_i,
    // The crossbar's output.
    input  framing_t               unicast_i,
    input  logic [BeatBytes*8-1:0] unicast_data_i,
    output logic                   unicast_ready_o,
    output credit_t                pause_o,
    // A replicator.
    input  framing_t               copy_i,
    input  logic [BeatBytes*8-1:0] copy_data_i,
    output logic                   has_room_o,
    // The link.
    output framing_t               tx_o,
    output logic [BeatBytes*8-1:0] tx_data_o,
    input  logic                   tx_ready_i,
    input  credit_t                credit_i,
    output logic                   active_o
);
  typedef logic [$clog2(CopyBeats):0] count_t;
  typedef logic [index_bits(Lanes)-1:0] lane_t;

  framing_t copy;
  logic [BeatBytes*8-1:0] copy_data;
  header_t unicast_header, copy_header, header;
  logic [Lanes-1:0] control_lanes_q, open, told_q;
  count_t queued_q, limit_q;
  credit_t credit_q;  // a cycle late, or the quickest credit would be counted before its packet's charge
  logic [15:0] length_q;
  logic [3:0] lane_q;
  logic can_send_unicast, can_send_copy, starts, started_q, is_copy, was_copy_q, is_sending_q, sends;
  logic has_sent_q;  // until then the registers may be half written, so the crossbar is told nothing

  weft_staging #(.BeatBytes(BeatBytes), .Depth(CopyBeats)) copies (
      .clk_i,
      .rst_ni,
      .framing_i (copy_i),
      .data_i    (copy_data_i),
      .mark_i    (1'b0),
      .tx_o      (copy),
      .tx_data_o (copy_data),
      .tx_ready_i(sends && is_copy)
  );

  assign unicast_header   = unicast_data_i[$bits(header_t)-1:0];
  assign copy_header      = copy_data[$bits(header_t)-1:0];
  assign can_send_unicast = unicast_i.valid && open[lane_t'(unicast_header.lane)];
  assign can_send_copy    = copy.valid && open[lane_t'(copy_header.lane)];
  assign starts           = !is_sending_q && (can_send_unicast || can_send_copy);
  assign is_copy          = is_sending_q ? was_copy_q : can_send_copy && !(can_send_unicast && was_copy_q);
  assign header           = is_copy ? copy_header : unicast_header;

  assign tx_o            = !(starts || is_sending_q) ? '0 : is_copy ? copy : unicast_i;
  assign tx_data_o       = is_copy ? copy_data : unicast_data_i;
  assign sends           = tx_o.valid && tx_ready_i;
  assign unicast_ready_o = sends && !is_copy;
  assign has_room_o      = queued_q <= limit_q;
  assign pause_o         = open == told_q || !has_sent_q ? '0 : '{total: 24'(Lanes'(~open)), lane: '0, valid: 1'b1};
  assign active_o        = starts || sends || credit_i.valid || credit_q.valid || copy_i.valid;

  weft_credit_counter #(.Lanes(Lanes)) credits (
      .clk_i,
      .rst_ni,
      .write_i,
      .port_i,
      .control_lanes_i(control_lanes_q),
      .credit_i       (credit_q),
      .promise_i      (2'(starts) << control_lanes_q[lane_t'(header.lane)]),
      .charge_i       (started_q),
      .lane_i         (lane_q),
      .length_i       (length_q),
      .open_o         (open)
  );

  always_ff @(posedge clk_i) begin
    {started_q, lane_q, length_q} <= {starts, header.lane, header.length};
    credit_q <= rst_ni ? credit_i : '0;
    is_sending_q <= (starts || is_sending_q) && !(sends && tx_o.last);
    if (starts) was_copy_q <= is_copy;
    queued_q <= queued_q + count_t'(copy_i.valid) - count_t'(sends && is_copy);
    if (has_sent_q) told_q <= open;
    has_sent_q <= rst_ni && (has_sent_q || starts);
    if (writes(write_i, REGISTER_CONTROL_LANES, '0)) control_lanes_q <= write_i.value[Lanes-1:0];
    if (writes(write_i, REGISTER_COPY_LIMIT, '0)) limit_q <= count_t'(write_i.value);
    if (!rst_ni) {started_q, is_sending_q, was_copy_q, queued_q, limit_q, control_lanes_q} <= '0;
    if (!rst_ni) told_q <= '1;
  end
endmodule
