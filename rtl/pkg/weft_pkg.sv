// Everything that crosses a device's pins: the header, the pin bundles and the register map.
//
// This is the one definition for both languages. The build turns each constant, enum and struct
// here into C++, so keep to the forms below: one member a line, widths as numbers.
package weft_pkg;

  localparam int unsigned HeaderBytes = 32;
  localparam int unsigned MaxLanes = 16;
  localparam int unsigned MaxRtlPorts = 64;
  localparam int unsigned CreditBits = 24;
  localparam int unsigned SequenceBits = 24;
  localparam int unsigned StampBits = 24;
  localparam int unsigned CounterBits = 48;
  // Just short of the wrap, so that every run crosses it.
  localparam int unsigned FirstCreditTotal = 16776960;
  // Fraction bits of REGISTER_CYCLES_PER_BYTE.
  localparam int unsigned HoldFractionBits = 20;
  localparam int unsigned UbFlitBytes = 20;
  localparam int unsigned UbBlockFlits = 32;
  localparam int unsigned BlockCrcBits = 30;
  // The offset in an address.
  localparam int unsigned SegmentBits = 7;
  // A source route can steer RouteInstructions of a packet's first RoutedHops routers.
  localparam int unsigned RoutedHops = 12;
  localparam int unsigned RouteInstructions = 6;
  // In place of a source route's hop: it is a detour.
  localparam int unsigned DetourTag = 15;
  // Fraction bits of a detour's weight.
  localparam int unsigned WeightFractionBits = 4;
  // Source routes that one input holds for one destination.
  localparam int unsigned PathWays = 16;
  // From a sample of the ports' loads to the first packet that is routed by it.
  localparam int unsigned SampleToBand = 12;
  // An allocator knows beforehand if a packet holds the crossbar for fewer cycles than this.
  localparam int unsigned KnownHold = 4;
  // A longer hold is cut to what these bits can count.
  localparam int unsigned HoldBits = 20;
  // A shared memory has at least so many banks for each port: one to write to, and two to choose from.
  localparam int unsigned BanksPerPort = 3;
  localparam int unsigned MaxRtlBanks = 512;
  // Fraction bits of REGISTER_CYCLES_PER_PACKET.
  localparam int unsigned PacketFractionBits = 8;
  // The first state of the generator that turns the ring of free banks.
  localparam int unsigned BankSeed = 1463534242;
  // That turns by 1 or 2 places or, if it has more banks than this, by 3 or 4.
  localparam int unsigned ShortBankRing = 16;
  // The width of a NIC's port, unless its BeatBytes makes it wider.
  localparam int unsigned NicBeatBytes = 64;
  localparam int unsigned MaxNicBeatBytes = 4096;
  // A NIC port takes another packet once no more than this is left to send.
  localparam int unsigned NicStagedBeats = 12;
  localparam int unsigned NicAckSlots = 16;
  // From reading a connection's state to writing it back. Its next step waits for that.
  localparam int unsigned NicSendCycles = 4;
  localparam int unsigned NicReceiveCycles = 3;
  // A post that has waited so many cycles for the connections' memory holds new jobs back.
  localparam int unsigned NicPostPatience = 4;
  // A receiver trusts a time stamp that it has seen for 2^RecentBits cycles.
  localparam int unsigned RecentBits = 21;
  localparam int unsigned CachedEntropies = 8;
  // After a time-out, this many packets keep to paths that are known to work; twice as many each
  // time that new paths lead to another, up to MaxFreezes doublings.
  localparam int unsigned FrozenPackets = 128;
  localparam int unsigned MaxFreezes = 5;
  // Under `ant`, the most acknowledgements from one probe until the next is due. The mean is half.
  localparam int unsigned AntProbeGap = 64;
  // A path bitmap's size. A mark costs a path one turn, and a trim TrimPenalty.
  localparam int unsigned BitmapPaths = 64;
  localparam int unsigned TrimPenalty = 4;
  localparam int unsigned MaxPathPenalty = 15;
  // Of every message. It too is just short of the wrap.
  localparam int unsigned FirstPsn = 16777200;
  localparam int unsigned SackBits = 16;
  localparam int unsigned DcpCounters = 32;
  localparam int unsigned MaxRetries = 31;
  // Time-outs in a row double the wait so many times, and to no more than LongestTimeout cycles.
  localparam int unsigned MaxBackoff = 5;
  localparam int unsigned LongestTimeout = 1073741823;
  // An output tells this many groups of flows apart, to give them turns at a full queue.
  localparam int unsigned FlowBuckets = 64;
  // The starvation grace at which an output keeps no turns.
  localparam int unsigned NoTurns = 63;
  // A sender gives up once this many headers in a row have come back with no packet delivered.
  localparam int unsigned MaxFruitlessTrims = 65535;
  // Fraction bits of COMMAND_OP_PACE and of REGISTER_ALPHA.
  localparam int unsigned PaceFractionBits = 16;
  localparam int unsigned AlphaFractionBits = 8;
  // From a step to the first cycle in which the pacer or a timer can bring its connection round.
  localparam int unsigned PacerCycles = 3;
  // A packet that is no earlier than this goes now, since the pacer would make it late.
  localparam int unsigned PacerLeadCycles = 15;

  typedef enum logic [3:0] {
    KIND_DATA     = 0,
    KIND_TRIMMED  = 1,  // the header of a data packet, on its way to the receiver
    KIND_ACK      = 2,
    KIND_NAK      = 3,  // go-back-N has seen a gap
    KIND_RETURNED = 4,  // a trimmed header, on its way back
    // From one firmware to another.
    KIND_NOTIFY   = 5,
    KIND_REQUEST  = 6,
    KIND_GRANT    = 7,
    KIND_BAD      = 8   // inside a NIC: any packet that came with its tail marked
  } kind_e;

  // Why a packet is sent again.
  typedef enum logic [1:0] {
    CAUSE_NONE    = 0,
    CAUSE_GAP     = 1,
    CAUSE_TRIM    = 2,
    CAUSE_TIMEOUT = 3
  } cause_e;

  // The low 256 bits of a packet's first beat. docs/transport.md gives what replies put in
  // `payload` and `reply_connection`.
  typedef struct packed {
    logic [63:0] route;             // a source_route_t
    logic [3:0]  reserved_flags;
    logic [4:0]  retry;             // DCP: which attempt at its message the packet is part of
    cause_e      cause;
    logic [23:0] stamp;             // the sender's clock; an acknowledgement echoes it
    logic [23:0] serial;            // data: sequence number; acknowledgement: the first missing
    logic [7:0]  message;           // tells successive users of a connection apart
    logic [15:0] reply_connection;  // at the source
    logic [15:0] connection;        // at the destination
    logic [15:0] entropy;
    logic        mark_echo;
    logic        marked;
    logic        ack_request;
    logic        closes;            // the last packet of its message
    logic        opens;             // the first packet of its message
    kind_e       kind;
    logic [3:0]  lane;
    logic [15:0] payload;           // bytes of the message
    logic [15:0] length;            // bytes on the wire
    logic [15:0] source;
    logic [15:0] destination;
  } header_t;

  typedef enum logic [1:0] {
    TAIL_GOOD    = 0,
    TAIL_BAD     = 1,  // a link has damaged the packet, and replays it; this copy is to be dropped
    TAIL_DAMAGED = 2   // inside a router: by the link that it came on
  } tail_e;

  // What a link layer sends beside a packet's first beat.
  typedef struct packed {
    logic [23:0] serial;    // of that beat, among all on the link
    logic        last_try;  // the link is down: take the packet as lost, and ask for no replay
    logic        replay;
  } frame_t;

  // A link layer's answer.
  typedef struct packed {
    logic [23:0] serial;   // every beat before it has got through
    logic        refused;  // send again from there
    logic        valid;
  } receipt_t;

  typedef struct packed {
    tail_e tail;   // with the last beat
    logic  last;
    logic  first;
    logic  valid;
  } framing_t;

  typedef struct packed {
    logic [23:0] total;  // cells freed on this lane, ever; under PFC, a bit for each paused lane
    logic [3:0]  lane;
    logic        valid;
  } credit_t;

  // Why a switch does not keep a packet.
  typedef enum logic [2:0] {
    REFUSAL_NONE         = 0,
    REFUSAL_QUEUE_LIMIT  = 1,
    REFUSAL_QUEUE_SHARE  = 2,
    REFUSAL_BUFFER_FULL  = 3,
    REFUSAL_HEADROOM     = 4,
    REFUSAL_CONTROL_FULL = 5,
    REFUSAL_INJECTED     = 6,
    REFUSAL_DAMAGED      = 7   // told after the last beat, of a packet that was stored whole
  } refusal_e;

  // Why a switch can send a packet nowhere. It drops it, and gives back any credit.
  typedef enum logic [1:0] {
    MISROUTE_NONE       = 0,
    MISROUTE_UNROUTABLE = 1,
    MISROUTE_HOP_LIMIT  = 2
  } misroute_e;

  // What an input has done with its next packet.
  typedef struct packed {
    logic [63:0] route;  // these two as it is to leave
    logic [3:0]  lane;
    misroute_e   misrouted;  // if so, the other fields are zero
    logic [13:0] port;   // its output
    refusal_e    dropped;
    refusal_e    trimmed;
    logic        valid;
  } routed_t;

  // The next cycle that the core needs if no input changes.
  typedef struct packed {
    logic [31:0] cycle;
    logic        timed;  // `cycle` holds a deadline
    logic        busy;   // the very next cycle
  } wake_t;

  // A host's request to send one message.
  typedef struct packed {
    logic [63:0] ports;          // if any, they replace those of the destination's route
    logic [47:0] bytes;
    logic [23:0] serial_offset;  // added to its serial numbers; zero with any recovery
    logic [15:0] entropy;
    logic [7:0]  message;
    logic [3:0]  lane;
    logic [15:0] peer_connection;
    logic [15:0] connection;
    logic [15:0] destination;
    logic        valid;
  } post_t;

  // A message has left, has been acknowledged whole, or is given up: its connection is free.
  typedef struct packed {
    logic        abandoned;
    logic [15:0] connection;
    logic        valid;
  } sent_t;

  // With recovery: what became of the oldest data packet that a port has received.
  typedef struct packed {
    logic [5:0] port;
    logic       kept;
    logic       valid;
  } taken_t;

  // A message has arrived whole.
  typedef struct packed {
    logic [47:0] bytes;
    logic [15:0] connection;
    logic [15:0] source;
    logic        valid;
  } received_t;

  typedef enum logic [3:0] {
    EVENT_KIND_OPENED    = 0,
    EVENT_KIND_CUT       = 1,  // value: the packet's length
    EVENT_KIND_ACKED     = 2,  // value: packets newly known to have arrived
    EVENT_KIND_LOST      = 3,  // a NAK, or a returned header
    EVENT_KIND_TIMEOUT   = 4,
    EVENT_KIND_MARKED    = 5,  // at the receiver
    // A packet from another firmware; value: what it carries.
    EVENT_KIND_NOTIFIED  = 6,
    EVENT_KIND_REQUESTED = 7,
    EVENT_KIND_GRANTED   = 8,
    // The receiver has dropped a packet. These are always told.
    EVENT_KIND_LATE      = 9,   // it is of a message so old that its number has come round again
    EVENT_KIND_STRAY     = 10   // it names a connection that does not exist
  } event_kind_e;

  // From the NIC to its firmware. The first three are for the sender's own events: two of the
  // connection's, and the packets that all connections of its context have in flight.
  typedef struct packed {
    logic [47:0] remaining;  // bytes never yet sent
    logic [23:0] pending;    // packets to send again
    logic [23:0] flight;
    logic [23:0] trip;       // cycles
    logic [23:0] value;
    logic [15:0] entropy;
    logic [15:0] peer_connection;
    logic [15:0] peer;
    logic [15:0] connection;
    logic [7:0]  message;
    logic [3:0]  lane;       // of the connection's data
    logic        marked;
    event_kind_e kind;
    logic        valid;
  } event_t;

  typedef enum logic [2:0] {
    COMMAND_OP_WINDOW  = 0,  // the context's, in packets
    COMMAND_OP_PACE    = 1,  // the context's, in cycles a byte; 0 is no limit
    COMMAND_OP_ALLOW   = 2,  // more packets of the message
    COMMAND_OP_SEND    = 3,  // a packet of `kind` that carries `value`, by one of `ports`
    COMMAND_OP_ABORT   = 4,  // give the message up
    COMMAND_OP_REROUTE = 5,  // go on by `ports`; if `value` is 1, also time out now
    COMMAND_OP_GRANT   = 6   // more packets of the context
  } command_op_e;

  // From the firmware to its NIC.
  typedef struct packed {
    logic [63:0] ports;
    logic [31:0] value;
    logic [15:0] entropy;
    logic [15:0] peer_connection;
    logic [15:0] peer;
    logic [15:0] connection;
    logic [7:0]  message;
    logic [3:0]  lane;
    kind_e       kind;
    command_op_e op;
    logic        valid;
  } command_t;

  // The addresses of weft_axi_lite. Before a register's write, INDEX takes its index and, from bit 16,
  // its part, and HIGH takes the upper half of its value. Both then go back to zero.
  typedef enum logic [7:0] {
    WINDOW_INDEX       = 0,
    WINDOW_HIGH        = 1,
    WINDOW_QUEUED      = 2,  // bytes, for all outputs together
    WINDOW_QUEUED_PEAK = 3   // the most of that; a write starts it afresh
  } window_e;

  localparam int unsigned RegistersAddress = 1024;
  localparam int unsigned CountersAddress = 16384;
  localparam int unsigned PortCountersBytes = 256;

  // Each port's. A read of the low word keeps the high one, which is 4 B on, for the next read.
  typedef enum logic [4:0] {
    COUNTER_RX_PACKETS  = 0,
    COUNTER_RX_BYTES    = 1,
    COUNTER_TX_PACKETS  = 2,
    COUNTER_TX_BYTES    = 3,
    COUNTER_TX_MARKED   = 4,  // packets that leave with a mark
    COUNTER_DROPS       = 5,  // of the packets that come in here, for want of room
    COUNTER_TRIMS       = 6,
    COUNTER_MISROUTES   = 7,  // unroutable, or past the hop limit
    COUNTER_PAUSES      = 8,  // the times that this input has paused a lane
    COUNTER_QUEUED      = 9,  // bytes, for this output
    COUNTER_QUEUED_PEAK = 10  // the most of that; a write starts it afresh
  } counter_e;

  typedef enum logic [7:0] {
    // Every device.
    REGISTER_ROUTE                = 0,   // index: a NIC's destination, or a switch's entry
    REGISTER_CONTROL_LANES        = 1,
    REGISTER_ADDED_CYCLES         = 2,
    REGISTER_RANKED_LANES         = 3,
    REGISTER_LANE_COST            = 4,   // index: lane
    REGISTER_COUNTERS             = 5,
    // Every device; index: port. They describe the buffer at the far end of the link.
    REGISTER_PEER_CELL            = 8,
    REGISTER_PEER_RESERVE         = 9,
    REGISTER_PEER_SHARED          = 10,
    REGISTER_PEER_CONTROL_LIMIT   = 11,
    REGISTER_PEER_FLOW_CONTROL    = 12,
    REGISTER_PEER_OWN             = 13,
    REGISTER_PEER_CONTROL_PACKET  = 14,
    // Switch and router.
    REGISTER_ROUTE_BY_INPUT       = 16,  // index: entry
    REGISTER_CELL                 = 17,
    REGISTER_CUT_THROUGH          = 18,
    REGISTER_HEADER_BEATS         = 19,
    REGISTER_FIFO                 = 20,
    REGISTER_ALLOCATOR            = 21,
    REGISTER_ITERATIONS           = 22,
    REGISTER_CYCLES_PER_BYTE      = 23,
    REGISTER_STAGED_LIMIT         = 24,
    REGISTER_ADAPTIVE             = 25,  // a balancer_code_e
    REGISTER_SALT                 = 26,
    REGISTER_MARK_FROM            = 27,  // these three: index: lane; part: 1 + port, or 0 for all
    REGISTER_MARK_TO              = 28,
    REGISTER_MARK_SPAN            = 29,
    REGISTER_MARK_SEED            = 30,  // index: port
    REGISTER_GRANT_SEED           = 31,  // index: port
    REGISTER_ACCEPT_SEED          = 32,  // index: port
    REGISTER_FLOW_CONTROL         = 33,
    REGISTER_BUFFER               = 34,
    REGISTER_CONTROL_BUFFER       = 35,
    REGISTER_QUEUE_LIMIT          = 36,  // index: lane
    REGISTER_ALPHA                = 37,
    REGISTER_XOFF                 = 38,
    REGISTER_XON                  = 39,
    REGISTER_HEADROOM             = 40,
    REGISTER_TRIMMED_LENGTH       = 41,
    REGISTER_CONTROL_COSTS        = 42,
    REGISTER_LOSS                 = 43,
    REGISTER_LOSS_SEED            = 44,  // index: port
    REGISTER_STARVATION_GRACE     = 45,
    REGISTER_SEGMENT              = 46,  // index: segment
    REGISTER_HOP_LIMIT            = 47,
    REGISTER_QUEUE_STATE_DELAY    = 48,
    // Shared-memory switch.
    REGISTER_BANKS                = 49,
    REGISTER_BANK_LIMIT           = 50,
    REGISTER_DESCRIPTORS          = 51,
    REGISTER_RESERVE              = 52,
    REGISTER_HEADROOM_POOL        = 53,
    REGISTER_CYCLES_PER_PACKET    = 54,
    // Router.
    REGISTER_UGAL                 = 55,
    REGISTER_ALL_PATHS            = 56,
    REGISTER_PLACE                = 57,  // index: port
    REGISTER_PATH                 = 58,  // index: entry; part: port and way
    REGISTER_RETRIES_ON_LINK      = 59,  // index: port
    REGISTER_RETRY_LIMIT          = 60,
    // Switch with multicast.
    REGISTER_GROUP                = 61,  // index: address
    REGISTER_COPY_LIMIT           = 62,
    REGISTER_COPY_SPEED           = 63,
    // NIC.
    REGISTER_ADDRESS              = 64,
    REGISTER_PAYLOAD              = 65,
    REGISTER_OVERHEAD             = 66,
    REGISTER_WINDOW               = 67,
    REGISTER_ACK_EVERY            = 68,
    REGISTER_SPRAY                = 69,
    REGISTER_ENTROPIES            = 70,
    REGISTER_SPRAY_SEED           = 71,
    REGISTER_CLEAR_RECEIVE        = 72,  // index: connection
    REGISTER_ACKNOWLEDGED         = 73,
    REGISTER_RECOVERY             = 74,
    REGISTER_REACH                = 75,
    REGISTER_TOLERANCE            = 76,
    REGISTER_DCP_SHIFT            = 77,
    REGISTER_TIMEOUT              = 78,
    REGISTER_RETRIES              = 79,
    REGISTER_ALLOWANCE            = 80,
    REGISTER_EVENTS               = 81,
    REGISTER_CONTEXT              = 82,  // index: connection
    REGISTER_UNGRANTED            = 83,
    REGISTER_REORDER_WAIT         = 84,
    REGISTER_CONNECTIONS          = 85,
    REGISTER_CONTEXT_CACHE        = 86,
    REGISTER_CONTEXT_MISS         = 87,
    // Switch and router, with FlowEntries.
    REGISTER_SAMPLING             = 88,
    REGISTER_BAND_STEP            = 89,  // index: port
    REGISTER_FLOWLETS             = 90,
    REGISTER_CLEAR_FLOWLET        = 91   // index: entry
  } register_e;

  typedef struct packed {
    logic [9:0]  part;
    logic [63:0] value;
    logic [15:0] index;
    register_e   target;
    logic        valid;
  } write_t;

  typedef enum logic [1:0] {
    ALLOCATOR_CODE_ISLIP = 0,
    ALLOCATOR_CODE_OTHER = 1
  } allocator_code_e;

  typedef enum logic [1:0] {
    BALANCER_CODE_ECMP       = 0,
    BALANCER_CODE_ADAPTIVE   = 1,
    BALANCER_CODE_PER_PACKET = 2,
    BALANCER_CODE_FLOWLET    = 3
  } balancer_code_e;

  typedef enum logic [2:0] {
    SPRAY_CODE_NONE      = 0,
    SPRAY_CODE_OBLIVIOUS = 1,
    SPRAY_CODE_ANT       = 2,
    SPRAY_CODE_REPS      = 3,
    SPRAY_CODE_BITMAP    = 4,
    SPRAY_CODE_MIXED     = 5
  } spray_code_e;

  typedef enum logic [1:0] {
    RECOVERY_CODE_NONE      = 0,
    RECOVERY_CODE_GO_BACK_N = 1,
    RECOVERY_CODE_SELECTIVE = 2,
    RECOVERY_CODE_DCP       = 3
  } recovery_code_e;

  typedef enum logic [1:0] {
    FLOW_CONTROL_CREDIT = 0,
    FLOW_CONTROL_PFC    = 1,
    FLOW_CONTROL_DROP   = 2,
    FLOW_CONTROL_TRIM   = 3
  } flow_control_e;

  typedef struct packed {
    logic [47:0] tx_marked;
    logic [47:0] tx_bytes;
    logic [47:0] tx_packets;
    logic [47:0] rx_bytes;
    logic [47:0] rx_packets;
  } port_counters_t;

  // A beat of a data packet, as a NIC names it to its host's send buffer.
  typedef struct packed {
    logic [9:0]  beat;
    logic [23:0] serial;
    logic [7:0]  message;
    logic [15:0] connection;
    logic        valid;
  } fetch_t;

  // The host's receive buffer has room for another packet of this lane.
  typedef struct packed {
    logic [3:0] lane;
    logic       valid;
  } drained_t;

endpackage
