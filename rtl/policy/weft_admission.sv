// The buffer accounts of an input that gives no credit, in bytes: whether each arriving packet is
// kept, trimmed or dropped, and which lanes are paused. An arrival counts before a departure.
module weft_admission
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned Lanes = 2
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  write_t           write_i,
    input  member_t          port_i,
    input  admission_t       settings_i,
    input  logic [Lanes-1:0] control_lanes_i,
    // An arrival.
    input  logic             admit_i,
    input  logic [3:0]       lane_i,
    input  logic [15:0]      length_i,
    input  logic [31:0]      queued_i,          // for its output, on its lane
    input  logic [31:0]      limit_i,
    input  logic             has_had_turn_i,    // its flow, at that queue's last place
    output logic             claims_o,          // it counts in that queue's turns
    output queue_place_e     place_o,
    output refusal_e         trimmed_o,
    output refusal_e         dropped_o,
    // A departure.
    input  logic             release_i,
    input  logic [3:0]       release_lane_i,
    input  logic [15:0]      release_length_i,
    output credit_t          pause_o
);

  typedef logic [index_bits(Lanes)-1:0] lane_t;

  typedef struct packed {
    logic [Lanes-1:0][31:0] pooled;
    logic [Lanes-1:0][31:0] in_headroom;
    logic [31:0]            used;  // all lanes' `pooled`
    logic [31:0]            control;
    logic [Lanes-1:0]       paused;
  } accounts_t;

  // The dynamic threshold (Choudhury and Hahne, 1998).
  function automatic logic [47:0] share_of(logic [31:0] free);
    return settings_i.alpha == '0 ? '1 : (48'(free) * 48'(settings_i.alpha)) >> AlphaFractionBits;
  endfunction

  function automatic refusal_e refusal_behind(logic [32:0] ahead, logic [47:0] share);
    if (34'(ahead) + 34'(length_i) > 34'(limit_i)) return REFUSAL_QUEUE_LIMIT;
    return 48'(ahead) > share ? REFUSAL_QUEUE_SHARE : REFUSAL_NONE;
  endfunction

  refusal_e of_this, of_next;
  accounts_t accounts_q, admitted, accounts_d;
  logic [31:0] random_q, random_d, length, free, control_length, from_headroom, from_pool;
  lane_t lane, left;
  logic enabled, injects_loss;

  assign injects_loss = SimulationAids && settings_i.loss != '0;

  assign enabled = settings_i.flow_control != FLOW_CONTROL_CREDIT;
  assign lane    = lane_t'(lane_i);
  assign left    = lane_t'(release_lane_i);
  assign length  = 32'(length_i);
  assign free    = settings_i.buffer - accounts_q.used;

  always_comb begin
    {admitted, random_d, control_length} = {accounts_q, random_q, 32'b0};
    {trimmed_o, dropped_o} = {REFUSAL_NONE, REFUSAL_NONE};
    {of_this, of_next, claims_o, place_o} = {REFUSAL_NONE, REFUSAL_NONE, 1'b0, QUEUE_PLACE_LOWER};
    if (enabled && admit_i) begin
      if (control_lanes_i[lane]) begin
        control_length = length;
      end else if (settings_i.flow_control == FLOW_CONTROL_PFC) begin
        if (!admitted.paused[lane] && length <= free &&
            admitted.pooled[lane] + length <= settings_i.xoff &&
            48'(admitted.pooled[lane]) <= share_of(free)) begin
          admitted.pooled[lane] += length;
          admitted.used += length;
        end else begin
          if (admitted.in_headroom[lane] + length > settings_i.headroom) begin
            dropped_o = REFUSAL_HEADROOM;
          end else begin
            admitted.in_headroom[lane] += length;
          end
          // Only a departure ends a pause, so a lane with nothing to depart starts none.
          admitted.paused[lane] |= (admitted.pooled[lane] | admitted.in_headroom[lane]) != '0;
        end
      end else begin
        if (injects_loss) random_d = xorshift(random_q);
        of_this = refusal_behind(33'(queued_i), share_of(free));
        of_next = refusal_behind(33'(queued_i) + 33'(length), share_of(free));
        // An empty queue is always low, or with a limit of one packet no round would end.
        if (of_this != REFUSAL_NONE) place_o = QUEUE_PLACE_BEYOND;
        else if (of_next != REFUSAL_NONE && queued_i != '0) place_o = QUEUE_PLACE_LAST;

        if (injects_loss && random_d <= settings_i.loss) dropped_o = REFUSAL_INJECTED;
        else if (of_this != REFUSAL_QUEUE_LIMIT && length > free) dropped_o = REFUSAL_BUFFER_FULL;
        else if (place_o == QUEUE_PLACE_LAST && has_had_turn_i) dropped_o = of_next;
        else {dropped_o, claims_o} = {of_this, 1'b1};

        if (dropped_o == REFUSAL_NONE) begin
          admitted.pooled[lane] += length;
          admitted.used += length;
        end else if (settings_i.flow_control == FLOW_CONTROL_TRIM) begin
          trimmed_o      = dropped_o;
          dropped_o      = REFUSAL_NONE;
          control_length = 32'(settings_i.trimmed_length);
        end
      end

      if (admitted.control + control_length > settings_i.control_buffer) begin
        dropped_o = REFUSAL_CONTROL_FULL;
      end else begin
        admitted.control += control_length;
      end
    end
  end

  always_comb begin
    accounts_d = admitted;
    {from_headroom, from_pool} = '0;
    if (enabled && release_i && control_lanes_i[left]) begin
      accounts_d.control -= 32'(release_length_i);
    end else if (enabled && release_i) begin
      // Headroom empties first, so that all of it is there for the next pause.
      from_headroom = admitted.in_headroom[left] < 32'(release_length_i) ?
          admitted.in_headroom[left] : 32'(release_length_i);
      from_pool = 32'(release_length_i) - from_headroom;
      accounts_d.in_headroom[left] -= from_headroom;
      accounts_d.pooled[left] -= from_pool;
      accounts_d.used -= from_pool;
      if (accounts_d.in_headroom[left] == '0 &&
          (accounts_d.pooled[left] == '0 ||
           (accounts_d.pooled[left] <= settings_i.xon &&
            48'(accounts_d.pooled[left]) + 48'(settings_i.xoff) - 48'(settings_i.xon) <=
                share_of(settings_i.buffer - accounts_d.used)))) begin
        accounts_d.paused[left] = 1'b0;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    accounts_q <= rst_ni ? accounts_d : '0;
    random_q   <= writes(write_i, REGISTER_LOSS_SEED, 16'(port_i)) ? write_i.value[31:0] : random_d;
    pause_o    <= '0;
    if (rst_ni && accounts_d.paused != accounts_q.paused) begin
      pause_o <= '{total: CreditBits'(accounts_d.paused), lane: '0, valid: 1'b1};
    end
  end

endmodule
