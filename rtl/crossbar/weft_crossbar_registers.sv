// The settings that every port of a crossbar shares.
module weft_crossbar_registers
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned Ports     = 4,
    parameter int unsigned Lanes     = 2,
    parameter int unsigned BeatBytes = 64
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  write_t                 write_i,
    output crossbar_settings_t     settings_o,
    output logic [Lanes-1:0][31:0] limits_o,
    output place_t [Ports-1:0]     places_o,
    output logic [Lanes-1:0][15:0] costs_o
);

  logic [index_bits(Lanes)-1:0] lane;
  logic [31:0] word;

  assign lane = index_bits(Lanes)'(write_i.index);
  assign word = write_i.value[31:0];
  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      settings_o <= '0;
      costs_o    <= '0;
      for (int port = 0; port < Ports; port++) places_o[port] <= '0;
    end else if (write_i.valid) begin
      case (write_i.target)
        REGISTER_CONTROL_LANES:    settings_o.control_lanes <= word[15:0];
        REGISTER_ADDED_CYCLES:     settings_o.added_cycles <= word;
        REGISTER_CELL:             settings_o.cell_size <= write_i.value[63:32];
        REGISTER_CUT_THROUGH:      settings_o.cut_through <= word[0];
        REGISTER_HEADER_BEATS:     settings_o.header_beats <= word[15:0];
        REGISTER_HOP_LIMIT:        settings_o.hop_limit <= word[15:0];
        REGISTER_QUEUE_STATE_DELAY: settings_o.queue_state_delay <= word[15:0];
        REGISTER_FIFO:             settings_o.fifo <= word[0];
        REGISTER_ALLOCATOR:        settings_o.allocator <= allocator_code_e'(word[1:0]);
        REGISTER_ITERATIONS:       settings_o.iterations <= word[7:0];
        REGISTER_CYCLES_PER_BYTE:  settings_o.cycles_per_byte <= word;
        REGISTER_STAGED_LIMIT:     settings_o.staged_limit <= word;
        REGISTER_ADAPTIVE:         {settings_o.adaptive, settings_o.sampled, settings_o.flowlets} <= {
                                       word[1:0] != BALANCER_CODE_ECMP, word[1:0] >= BALANCER_CODE_PER_PACKET,
                                       word[1:0] == BALANCER_CODE_FLOWLET};
        REGISTER_SALT:             settings_o.salt <= word;
        REGISTER_STARVATION_GRACE: settings_o.starvation_grace <= word[5:0];
        REGISTER_RANKED_LANES:     settings_o.ranked <= word[0];
        REGISTER_CONTROL_COSTS:    settings_o.control_costs <= word;
        REGISTER_LANE_COST:        costs_o[lane] <= word[15:0];
        REGISTER_QUEUE_LIMIT:      limits_o[lane] <= word;
        REGISTER_FLOW_CONTROL:     settings_o.admission.flow_control <= flow_control_e'(word[1:0]);
        REGISTER_CONTROL_BUFFER:   settings_o.admission.control_buffer <= word;
        REGISTER_ALPHA:            settings_o.admission.alpha <= word[15:0];
        REGISTER_XOFF:             settings_o.admission.xoff <= word;
        REGISTER_XON:              settings_o.admission.xon <= word;
        REGISTER_HEADROOM:         settings_o.admission.headroom <= word;
        REGISTER_TRIMMED_LENGTH:   {settings_o.admission.trimmed_length, settings_o.admission.trimmed_beats} <=
                                       {word[15:0], beats_of(word[15:0], BeatBytes)};
        REGISTER_LOSS:             settings_o.admission.loss <= word;
        REGISTER_ALL_PATHS:        {settings_o.all_paths, settings_o.in_class} <= {word != '0, word[2], |word[2:1]};
        REGISTER_UGAL:             {settings_o.ugal, settings_o.ugal_bias} <= write_i.value[32:0];
        REGISTER_PLACE:            places_o[index_bits(Ports)'(write_i.index)] <=
                                       {1'b1, write_i.value[60:56], write_i.value[48], write_i.value[40:0]};
        default:                   ;
      endcase
    end
  end
endmodule
