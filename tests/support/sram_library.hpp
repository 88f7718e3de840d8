#pragma once

namespace weft::test {

/// One RAM of 128 words of 32 bits, with an access time of 2 ns and a set-up time of 0.5 ns.
inline constexpr const char* kSramLibrary = R"(/* made up */
library (rams) {
  time_unit : "1ps";
  vil : VDD / 3;
  cell ("ram128x32") {
    area : 1000/* no semicolon */
    memory () { type : ram; address_width : 7; word_width : 32; }
    pin (clk) { direction : input; min_period : 1000; }
    bus (q) {
      memory_read () { address : ra; }
      pin (q[31:0]) { timing () {
        timing_type : rising_edge;
        cell_rise (t) { values ("1000, 2000, 9000"); }
        cell_fall (t) { values ("900, 1000", \
                                "1100, 8000"); }
      } }
    }
    bus (d) {
      memory_write () { address : wa; }
      timing () { timing_type : setup_rising; rise_constraint (scalar) { values ("500"); } }
      timing () { timing_type : hold_rising; rise_constraint (scalar) { values ("700"); } }
    }
  }
}
)";

}  // namespace weft::test
