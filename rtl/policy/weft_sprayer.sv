// Gives each packet the entropy that switches hash into a path.
module weft_sprayer
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_nic_pkg::*;
(
    input  logic                 clk_i,
    input  write_t               write_i,
    input  nic_settings_t        settings_i,
    input  path_memory_t         paths_i,
    input  logic [15:0]          own_entropy_i,
    input  logic                 choose_i,       // else it learns from ack_i
    input  header_t              ack_i,
    input  logic [StampBits-1:0] trip_i,
    output logic [15:0]          entropy_o,
    output path_memory_t         paths_o
);
  logic [31:0] random_q, random;
  logic [15:0] fresh, ant_entropy;
  path_memory_t after_choice, after_ack;

  assign random = xorshift(random_q);
  assign fresh = own_entropy_i +
      16'(scale(random, settings_i.entropies == '0 ? 32'h10000 : 32'(settings_i.entropies)));

  weft_ant_sprayer ant (
      .fresh_i       (fresh),
      .entropy_o     (ant_entropy),
      .after_choice_o(after_choice),
      .after_ack_o   (after_ack),
      .*
  );

  always_comb begin
    paths_o = paths_i;
    case (settings_i.spray)
      SPRAY_CODE_OBLIVIOUS: entropy_o = fresh;
      SPRAY_CODE_ANT: begin
        entropy_o = ant_entropy;
        paths_o   = choose_i ? after_choice : after_ack;
      end
      default: entropy_o = own_entropy_i;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (writes(write_i, REGISTER_SPRAY_SEED, '0)) random_q <= write_i.value[31:0];
    else if (choose_i) random_q <= random;
  end
endmodule
