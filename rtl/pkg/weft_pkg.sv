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
  // Just short of the wrap, so that every run crosses it.
  localparam int unsigned FirstCreditTotal = 16776960;
  // Fraction bits of REGISTER_CYCLES_PER_BYTE.
  localparam int unsigned HoldFractionBits = 20;
  localparam int unsigned UbFlitBytes = 20;
  localparam int unsigned NicBeatBytes = 64;
  // A NIC port takes another packet once no more than this is left to send.
  localparam int unsigned NicStagedBytes = 192;
  localparam int unsigned NicAckSlots = 4;
  localparam int unsigned AntTrails = 8;

  typedef enum logic [3:0] {
    KIND_DATA = 0,
    KIND_ACK  = 1
  } kind_e;

  // The low 256 bits of a packet's first beat.
  typedef struct packed {
    logic [63:0] reserved_route;
    logic [10:0] reserved_flags;
    logic [23:0] stamp;             // the sender's clock; an acknowledgement echoes it
    logic [23:0] serial;            // data: sequence number; acknowledgement: packets received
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

  typedef struct packed {
    logic last;
    logic first;
    logic valid;
  } framing_t;

  typedef struct packed {
    logic [23:0] total;  // cells freed on this lane, ever
    logic [3:0]  lane;
    logic        valid;
  } credit_t;

  // The next cycle that the core needs if no input changes.
  typedef struct packed {
    logic [31:0] cycle;
    logic        timed;  // `cycle` holds a deadline
    logic        busy;   // the very next cycle
  } wake_t;

  // A host's request to send one message.
  typedef struct packed {
    logic [47:0] bytes;
    logic [23:0] first_serial;
    logic [15:0] entropy;
    logic [7:0]  message;
    logic [3:0]  lane;
    logic [15:0] peer_connection;
    logic [15:0] connection;
    logic [15:0] destination;
    logic        valid;
  } post_t;

  // A message has left, or has been acknowledged whole: its connection is free.
  typedef struct packed {
    logic [15:0] connection;
    logic        valid;
  } sent_t;

  // A message has arrived whole.
  typedef struct packed {
    logic [47:0] bytes;
    logic [15:0] connection;
    logic [15:0] source;
    logic        valid;
  } received_t;

  typedef enum logic [7:0] {
    // Every device.
    REGISTER_ROUTE                = 0,   // index: destination
    REGISTER_CONTROL_LANES        = 1,
    REGISTER_ADDED_CYCLES         = 2,
    // Every device; index: port. They describe the buffer at the far end of the link.
    REGISTER_PEER_CELL            = 8,
    REGISTER_PEER_RESERVE         = 9,
    REGISTER_PEER_SHARED          = 10,
    REGISTER_PEER_CONTROL_LIMIT   = 11,
    // Switch and router.
    REGISTER_ROUTE_BY_INPUT       = 16,  // index: destination
    REGISTER_CELL                 = 17,
    REGISTER_CUT_THROUGH          = 18,
    REGISTER_HEADER_BEATS         = 19,
    REGISTER_FIFO                 = 20,
    REGISTER_ALLOCATOR            = 21,
    REGISTER_ITERATIONS           = 22,
    REGISTER_CYCLES_PER_BYTE      = 23,
    REGISTER_STAGED_LIMIT         = 24,
    REGISTER_ADAPTIVE             = 25,
    REGISTER_SALT                 = 26,
    REGISTER_MARK_FROM            = 27,
    REGISTER_MARK_TO              = 28,
    REGISTER_MARK_SPAN            = 29,
    REGISTER_MARK_SEED            = 30,  // index: port
    REGISTER_GRANT_SEED           = 31,  // index: port
    REGISTER_ACCEPT_SEED          = 32,  // index: port
    // NIC.
    REGISTER_ADDRESS              = 64,
    REGISTER_PAYLOAD              = 65,
    REGISTER_OVERHEAD             = 66,
    REGISTER_WINDOW               = 67,
    REGISTER_ACK_EVERY            = 68,
    REGISTER_SPRAY                = 69,
    REGISTER_ENTROPIES            = 70,
    REGISTER_SPRAY_SEED           = 71,
    REGISTER_CLEAR_RECEIVE        = 72   // index: connection
  } register_e;

  typedef struct packed {
    logic [63:0] value;
    logic [15:0] index;
    register_e   target;
    logic        valid;
  } write_t;

  typedef enum logic [1:0] {
    ALLOCATOR_CODE_ISLIP = 0,
    ALLOCATOR_CODE_PIM   = 1
  } allocator_code_e;

  typedef enum logic [1:0] {
    SPRAY_CODE_NONE      = 0,
    SPRAY_CODE_OBLIVIOUS = 1,
    SPRAY_CODE_ANT       = 2
  } spray_code_e;

  typedef struct packed {
    logic [47:0] tx_marked;
    logic [47:0] tx_bytes;
    logic [47:0] tx_packets;
    logic [47:0] rx_bytes;
    logic [47:0] rx_packets;
  } port_counters_t;

endpackage
