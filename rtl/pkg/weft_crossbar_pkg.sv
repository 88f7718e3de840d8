// Types inside the switches and the router.
package weft_crossbar_pkg;
  import weft_pkg::*;
  import weft_math_pkg::*;

  // Bits of the parameter Queueings, for the modes that are built.
  localparam int unsigned QueueingVoq = 0;
  localparam int unsigned QueueingFifo = 1;
  // Likewise, of Allocators.
  localparam int unsigned AllocatorIslip = 0;
  localparam int unsigned AllocatorOther = 1;

  // A packet's cycles on the crossbar, up to KnownHold, less one.
  typedef logic [1:0] hold_class_t;

  typedef struct packed {
    logic [31:0] from;
    logic [31:0] to;
    logic [31:0] span;  // (to - from) / the probability at `to`
  } marking_t;

  // How an input that gives no credit spends its buffer. Sizes are in bytes, and a packet takes whole beats.
  typedef struct packed {
    logic [31:0]   control_buffer;
    logic [31:0]   xoff;
    logic [31:0]   xon;
    logic [31:0]   headroom;
    logic [31:0]   loss;            // a random word up to this is an injected loss
    logic [15:0]   alpha;           // 0: no dynamic threshold
    logic [15:0]   trimmed_length;
    logic [11:0]   trimmed_beats;
    flow_control_e flow_control;
  } admission_t;

  typedef struct packed {
    logic [7:0]  top_band;
    logic [4:0]  queue_weight;  // these two are sixteenths
    logic [4:0]  sent_weight;
    logic [3:0]  exponent;
    logic [31:0] interval;
  } sampling_t;

  typedef struct packed {
    admission_t          admission;
    logic [1:0][15:0]    control_costs;  // of the control lane, then of data
    cell_size_t          cell_size;
    logic [31:0]         salt;
    logic [31:0]         ugal_bias;
    logic [31:0]         staged_limit;
    logic [31:0]         cycles_per_byte;
    logic [31:0]         added_cycles;
    logic [15:0]         header_beats;
    logic [15:0]         hop_limit;      // 0: hops are not counted
    logic [15:0]         queue_state_delay;
    logic [MaxLanes-1:0] control_lanes;
    logic [7:0]          iterations;
    logic [5:0]          starvation_grace;
    allocator_code_e     allocator;
    logic                all_paths;
    logic [1:0]          in_class;       // the bits of a lane's number that change on the way
    logic                ugal;
    logic                ranked;
    logic                adaptive;       // ports are chosen by load
    logic                sampled;        // and that is sampled
    logic                flowlets;
    logic                fifo;
    logic                cut_through;
  } crossbar_settings_t;

  typedef struct packed {
    logic [RouteInstructions-1:0][7:0] neighbours;   // for each routed hop in turn
    logic [RoutedHops-1:0]             routed_hops;  // the others go by the table
    logic [3:0]                        hop;
  } source_route_t;

  // A source route whose `hop` is DetourTag: so many hops by the tables' route to another address.
  // Only the first router has the top three fields.
  typedef struct packed {
    logic [7:0]            weight;        // its length over the minimal path's; 0 if it must be taken
    logic [7:0]            minimal_port;
    logic [7:0]            port;
    logic [7:0]            reserved;
    logic [15:0]           waypoint;
    logic [RoutedHops-1:0] hops;
    logic [3:0]            tag;
  } detour_t;

  function automatic logic is_detour(logic [3:0] hop);
    return hop == 4'(DetourTag);
  endfunction

  // A packet that has its output.
  typedef struct packed {
    source_route_t                  route;  // as it is to leave
    logic [31:0]                    speed;
    logic [15:0]                    length;
    logic [11:0]                    beats;
    logic [$clog2(FlowBuckets)-1:0] bucket;
    member_t                        port;
    logic [3:0]                     lane;   // that it leaves on
    logic [3:0]                     arrival_lane;
    misroute_e                      misrouted;
  } arrival_t;

  // Where a port stands in all-path routing.
  typedef struct packed {
    logic        is_used;
    logic [4:0]  dimension;  // of a torus
    logic        is_host;
    logic [8:0]  neighbour;  // the same for links to the same device
    logic [15:0] out_rank;
    logic [15:0] in_rank;
  } place_t;

  // A packet whose header is crossing to an output.
  typedef struct packed {
    logic [15:0] length;
    logic [3:0]  lane;
    logic        valid;
  } charge_t;

  // A packet that leaves its input's accounts.
  typedef struct packed {
    logic [16:0] stored;  // its bytes in whole beats
    logic [3:0]  lane;
    logic        valid;
  } release_t;

  // One virtual output queue of an input.
  typedef struct packed {
    member_t    port;
    logic [3:0] lane;
    logic       valid;
  } queue_t;

  // An input's match, in the cycle after it is made.
  typedef struct packed {
    hold_class_t least_hold;
    queue_t      target;
  } grant_t;

  // Bytes that join one output's queue or, if negative, are taken back.
  typedef struct packed {
    logic signed [16:0] bytes;
    queue_t             target;
  } addition_t;

  // What is stored beside each beat.
  typedef struct packed {
    logic [HoldBits-1:0] hold;          // these three with a first beat
    logic                rests;         // its input owes the crossbar's pace a cycle
    logic [1:0]          changed_lane;  // the bits in which it differs from its arrival lane
    tail_e               tail;
    logic                last;
    logic                first;
  } sideband_t;

  // A beat that an input keeps, with what is known of its packet.
  typedef struct packed {
    logic [15:0] length;
    logic [11:0] beats;
    logic [1:0]  changed_lane;
    logic        forwardable;  // with this beat, enough of it has come
    logic        scrap;        // in place of a beat: it is taken back
    queue_t      target;
    framing_t    framing;
  } kept_t;

  // The space in which an input keeps its data, as admission sees it. Sizes are in bytes.
  typedef struct packed {
    logic [39:0] threshold;   // the dynamic one, with the reserve
    logic [31:0] free;
    logic [31:0] reserve;     // of each account, which needs nothing free
    logic [31:0] headroom;    // what is free of it, over all lanes and inputs
    logic        has_bank;    // if not, no packet can be stored
    logic        is_crowded;  // the input has all the packets that it may have
  } room_t;

  // Where a packet would stand in a queue that drops or trims.
  typedef enum logic [1:0] {QUEUE_PLACE_LOWER, QUEUE_PLACE_LAST, QUEUE_PLACE_BEYOND} queue_place_e;

  // A packet that counts in such a queue's turns.
  typedef struct packed {
    queue_t                         target;
    logic [$clog2(FlowBuckets)-1:0] bucket;
    queue_place_e                   place;
  } claim_t;

  // An alpha of 0 sets none.
  function automatic logic [39:0] threshold_of(logic [31:0] free, logic [15:0] alpha);
    return alpha == '0 ? {1'b0, {39{1'b1}}} : 40'((48'(free) * 48'(alpha)) >> AlphaFractionBits);
  endfunction

  function automatic hold_class_t class_of(logic [HoldBits-1:0] hold);
    return hold >= HoldBits'(KnownHold) ? '1 : hold_class_t'(hold) - 1'b1;
  endfunction

endpackage
