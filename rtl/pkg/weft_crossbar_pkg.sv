// Types inside the crossbar.
package weft_crossbar_pkg;
  import weft_pkg::*;
  import weft_math_pkg::*;

  typedef struct packed {
    logic [31:0] from;
    logic [31:0] to;
    logic [31:0] span;  // (to - from) / the probability at `to`
  } marking_t;

  typedef struct packed {
    marking_t            marking;
    cell_size_t          cell_size;
    logic [31:0]         salt;
    logic [31:0]         staged_limit;
    logic [31:0]         cycles_per_byte;
    logic [31:0]         added_cycles;
    logic [15:0]         header_beats;
    logic [MaxLanes-1:0] control_lanes;
    logic [7:0]          iterations;
    allocator_code_e     allocator;
    logic                adaptive;
    logic                fifo;
    logic                cut_through;
  } crossbar_settings_t;

  // One virtual output queue of an input.
  typedef struct packed {
    member_t    port;
    logic [3:0] lane;
    logic       valid;
  } queue_t;

endpackage
