// The settings that every connection of a NIC shares.
module weft_nic_registers
  import weft_pkg::*;
  import weft_nic_pkg::*;
(
    input  logic          clk_i,
    input  logic          rst_ni,
    input  write_t        write_i,
    output nic_settings_t settings_o
);
  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      settings_o <= '0;
    end else if (write_i.valid) begin
      case (write_i.target)
        REGISTER_CONTROL_LANES: settings_o.control_lanes <= write_i.value[15:0];
        REGISTER_ADDED_CYCLES:  settings_o.added_cycles <= write_i.value[31:0];
        REGISTER_ADDRESS:       settings_o.address <= write_i.value[15:0];
        REGISTER_PAYLOAD:       settings_o.payload <= write_i.value[15:0];
        REGISTER_OVERHEAD:      settings_o.overhead <= write_i.value[15:0];
        REGISTER_WINDOW:        settings_o.window <= write_i.value[SequenceBits-1:0];
        REGISTER_ACK_EVERY:     settings_o.ack_every <= write_i.value[7:0];
        REGISTER_SPRAY:         settings_o.spray <= spray_code_e'(write_i.value[1:0]);
        REGISTER_ENTROPIES:     settings_o.entropies <= write_i.value[15:0];
        default:                ;
      endcase
    end
  end
endmodule
