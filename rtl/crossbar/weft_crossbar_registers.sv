// The settings that every port of a crossbar shares.
module weft_crossbar_registers
  import weft_pkg::*;
  import weft_crossbar_pkg::*;
(
    input  logic               clk_i,
    input  logic               rst_ni,
    input  write_t             write_i,
    output crossbar_settings_t settings_o
);
  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      settings_o <= '0;
    end else if (write_i.valid) begin
      case (write_i.target)
        REGISTER_CONTROL_LANES:   settings_o.control_lanes <= write_i.value[15:0];
        REGISTER_ADDED_CYCLES:    settings_o.added_cycles <= write_i.value[31:0];
        REGISTER_CELL:            settings_o.cell_size <= write_i.value;
        REGISTER_CUT_THROUGH:     settings_o.cut_through <= write_i.value[0];
        REGISTER_HEADER_BEATS:    settings_o.header_beats <= write_i.value[15:0];
        REGISTER_FIFO:            settings_o.fifo <= write_i.value[0];
        REGISTER_ALLOCATOR:       settings_o.allocator <= allocator_code_e'(write_i.value[1:0]);
        REGISTER_ITERATIONS:      settings_o.iterations <= write_i.value[7:0];
        REGISTER_CYCLES_PER_BYTE: settings_o.cycles_per_byte <= write_i.value[31:0];
        REGISTER_STAGED_LIMIT:    settings_o.staged_limit <= write_i.value[31:0];
        REGISTER_ADAPTIVE:        settings_o.adaptive <= write_i.value[0];
        REGISTER_SALT:            settings_o.salt <= write_i.value[31:0];
        REGISTER_MARK_FROM:       settings_o.marking.from <= write_i.value[31:0];
        REGISTER_MARK_TO:         settings_o.marking.to <= write_i.value[31:0];
        REGISTER_MARK_SPAN:       settings_o.marking.span <= write_i.value[31:0];
        default:                  ;
      endcase
    end
  end
endmodule
