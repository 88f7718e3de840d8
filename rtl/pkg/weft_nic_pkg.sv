// Types inside the NIC.
package weft_nic_pkg;

  import weft_pkg::*;
  import weft_math_pkg::*;

  typedef logic [SequenceBits-1:0] count_t;

  localparam count_t MaxWindow = count_t'(1) << (SequenceBits - 2);

  typedef struct packed {
    logic [31:0]         added_cycles;
    logic [31:0]         timeout;
    logic [23:0]         context_miss;  // cycles; 0: every context is at hand
    count_t              window;
    count_t              allowance;
    count_t              ungranted;
    count_t              reach;
    count_t              tolerance;
    logic [16:0]         connections;
    logic [15:0]         cache_mask;    // the entries of each cache of contexts, less one
    logic [15:0]         full_length;   // on the wire, of a full packet
    logic [15:0]         control_length;
    logic [15:0]         address;
    logic [15:0]         payload;
    logic [15:0]         overhead;
    logic [15:0]         entropies;     // 0: all 65,536
    logic [15:0]         events;        // a bit for each kind that the firmware wants
    logic [MaxLanes-1:0] control_lanes;
    logic [7:0]          ack_every;
    logic [4:0]          retries;
    logic [4:0]          payload_bits;  // log2 of the payload, rounded up
    logic [3:0]          reorder_wait;
    logic [3:0]          dcp_shift;     // log2 of the packets in a part
    recovery_code_e      recovery;
    spray_code_e         spray;
    logic                acknowledged;
    logic                metered;       // each packet needs an allowance
    logic                needs_grants;
    logic                ranked;
  } nic_settings_t;

  // From JOB_OBEY on, a job is a step of a connection. JOB_TELL passes a packet to the firmware.
  typedef enum logic [2:0] {
    JOB_NONE, JOB_REPLY, JOB_TELL, JOB_OBEY, JOB_HEAR, JOB_CHECK_TIMER, JOB_RELEASE, JOB_EMIT
  } job_kind_e;

  // What the send engine has chosen to do.
  typedef struct packed {
    header_t             header;    // that has come, or is to go
    logic [63:0]         ports;     // these four are a command's
    logic [31:0]         value;
    logic [7:0]          message;
    command_op_e         op;
    logic [15:0]         connection;
    logic [15:0]         promised;  // bytes that its port expects
    logic [MaxLanes-1:0] rivals;    // the lanes that could have gone
    member_t             port;
    logic                passes;    // a turn to emit, on which it sends nothing
    job_kind_e           kind;
  } job_t;

  typedef struct packed {
    logic [BitmapPaths-1:0][3:0] penalties;  // turns that each path is still to miss
    logic [5:0]                  next;
  } path_bitmap_t;

  // What a sprayer remembers of one connection's paths: a ring that caches the entropies of packets
  // that arrived well.
  typedef struct packed {
    path_bitmap_t            bitmap;
    logic [CachedEntropies-1:0][15:0] cached;
    logic [$clog2(AntProbeGap)-1:0] since_probe;
    logic [StampBits-1:0]    mean_trip;  // 0 until the first acknowledgement
    logic [12:0]             frozen;     // packets that are still to try no new path
    logic [3:0]              count;      // not yet followed
    logic [3:0]              stocked;    // slots ever filled
    logic [2:0]              oldest;
    logic [2:0]              freezes;
    logic                    heard;      // since the last time-out
  } path_memory_t;

  // A sender's account of one message.
  typedef struct packed {
    count_t     base;     // all before it have arrived
    count_t     high;     // the first never sent
    count_t     flight;   // packets that count against the window
    count_t     pending;  // packets to send again
    logic [4:0] retries;
    cause_e     cause;    // the latest reason to send again
  } ledger_t;

  typedef enum logic [1:0] {PHASE_FREE, PHASE_ACTIVE, PHASE_FINISHED, PHASE_ABANDONED} phase_e;

  typedef struct packed {
    ledger_t      ledger;
    logic [47:0]  remaining;
    logic [31:0]  deadline;
    count_t       allowance;
    count_t       serial_offset;
    logic [15:0]  destination;
    logic [15:0]  peer_connection;
    logic [15:0]  entropy;
    logic [15:0]  last_payload;
    logic [15:0]  fruitless_trims;
    logic [7:0]   message;
    logic [7:0]   unrequested;  // packets since the last request for an acknowledgement
    logic [3:0]   lane;
    logic [2:0]   backoff;      // doublings of the time-out
    phase_e       phase;
    logic         timing;       // `deadline` counts
    logic         scheduled;    // in the send queue, the pacer or its context's list
    logic         lapped;       // its first serial number may come round again
  } send_state_t;

  // What one connection, or all those of a context, have in flight.
  typedef struct packed {
    logic [31:0] shortfall;    // bytes by which the last packets of messages are not full
    count_t      packets;
    count_t      unrequested;
  } in_flight_t;

  // The sender's state that outlasts a message, and that the connections of a queue pair share.
  typedef struct packed {
    path_memory_t         paths;
    in_flight_t           flight;
    logic [47:0]          release_at;    // the next packet's time, with PaceFractionBits of fraction
    logic [47:0]          full_gap;      // after a full packet, likewise
    logic [31:0]          pace;
    count_t               window;
    count_t               granted;
    logic [StampBits-1:0] longest_trip;
    logic [15:0]          destination;   // that `paths` and `longest_trip` tell of
    logic [15:0]          first_waiter;  // of a linked list of the connections that it holds back
    logic [15:0]          last_waiter;
    logic                 has_waiters;
    logic                 is_held;       // one of its connections is in the pacer
  } context_t;

  // The connection of the next cycle's step, so that memories can be read for it.
  typedef struct packed {
    logic [15:0] connection;
    logic        valid;
  } lookup_t;

  // What the sender asks of its recovery, in the second cycle of a step.
  typedef struct packed {
    ledger_t              ledger;
    count_t               outstanding;  // from the first missing packet to the first never sent
    logic [StampBits-1:0] timer;
    logic [27:0]          longest_wait;  // that a slow path would explain
    // The reply.
    count_t               serial;
    count_t               offset;        // of that, from the first missing packet
    count_t               own_offset;    // of the packet that caused it, likewise
    logic [15:0]          detail;
    logic [15:0]          sack;
    logic [4:0]           retry;
    kind_e                kind;
    logic                 hear;
    logic                 time_out;
  } resend_step_t;

  // Its answer, in the third.
  typedef struct packed {
    ledger_t    ledger;
    count_t     resend_offset;  // of the next pending packet, from the first missing
    count_t     arrived;        // packets newly known to have
    logic [4:0] retry;          // of the packet that is taken, or else of a new one
    logic       is_news;        // it restarts the time-out
  } resend_result_t;

  // What tells a receiver that a packet is from long ago, whatever its message number says.
  typedef struct packed {
    logic [31:0]          opened_at;
    logic [StampBits-1:0] stamp;         // of the packet that opened the message
    logic [StampBits-1:0] earlier_stamp;  // and of the message before
    logic                 has_earlier;
  } stamps_t;

  typedef struct packed {
    stamps_t     stamps;     // with recovery
    logic [47:0] total;      // bytes; with recovery, the packets before the first missing
    count_t      packets;    // that have come; with recovery, the low bits of `total`
    count_t      span;       // last serial + 1 - first serial, once both have come
    logic [15:0] shortfall;  // with recovery: of the last packet
    logic [7:0]  message;    // with recovery
    logic        opened;
    logic        closed;
  } receive_state_t;

  typedef enum logic [2:0] {
    ANSWER_NOTHING, ANSWER_IF_ASKED, ANSWER_ACK, ANSWER_NAK, ANSWER_HEADER
  } answer_e;

  // What the receiver asks of its recovery, in the second cycle of a step.
  typedef struct packed {
    count_t     offset;  // from the first missing packet; it may be backward
    count_t     left;    // from there to the message's end; more than any reach if unknown
    logic [4:0] retry;
    logic       is_data;
    logic       fresh;   // the first of a new message
    logic       place;
  } track_step_t;

  // Its answer, in the third.
  typedef struct packed {
    logic [15:0] advance;  // of the first missing packet
    logic [15:0] detail;
    logic [15:0] sack;
    logic        has_sack;
    logic        kept;
    answer_e     answer;
  } placement_t;

  // What differs from one reply to the next.
  typedef struct packed {
    logic [StampBits-1:0] stamp;
    count_t               serial;
    logic [15:0]          destination;
    logic [15:0]          connection;
    logic [15:0]          reply_connection;
    logic [15:0]          detail;
    logic [15:0]          entropy;
    logic [7:0]           message;
    logic [4:0]           retry;
    logic                 mark_echo;
    logic                 is_nak;
    logic                 is_header;
  } reply_t;

  // Whether so many steps forward are really some steps back.
  function automatic logic is_backward(count_t steps);
    return steps[SequenceBits-1];
  endfunction

  function automatic count_t lesser(count_t one, count_t other);
    return one < other ? one : other;
  endfunction

  function automatic count_t less_or_zero(count_t count, count_t taken);
    return count > taken ? count - taken : '0;
  endfunction

  function automatic logic [15:0] wire_length(logic [15:0] payload, logic [15:0] overhead);
    logic [15:0] length = payload + overhead;
    return length < 16'(HeaderBytes) ? 16'(HeaderBytes) : length;
  endfunction

  function automatic logic is_step(job_kind_e kind);
    return kind >= JOB_OBEY;
  endfunction

  function automatic logic has_new_packet(send_state_t state, nic_settings_t settings);
    return state.remaining != '0 && state.ledger.high - state.ledger.base < settings.reach;
  endfunction

  function automatic logic wants_to_send(send_state_t state, logic has_new, nic_settings_t settings);
    return state.phase == PHASE_ACTIVE && (state.ledger.pending != '0 || has_new) &&
        (!settings.metered || state.allowance != '0);
  endfunction

  function automatic logic [3:0] control_lane(nic_settings_t settings);
    return 4'(lowest(set_t'(settings.control_lanes)));
  endfunction

  function automatic header_t control_packet(kind_e kind, logic [15:0] destination,
                                             nic_settings_t settings);
    header_t header = '0;
    header.destination = destination;
    header.source      = settings.address;
    header.length      = settings.control_length;
    header.lane        = control_lane(settings);
    header.kind        = kind;
    return header;
  endfunction

  function automatic header_t reply_packet(reply_t reply, nic_settings_t settings);
    header_t header = control_packet(KIND_ACK, reply.destination, settings);
    if (reply.is_nak) header.kind = KIND_NAK;
    if (reply.is_header) header.kind = KIND_RETURNED;
    header.payload          = reply.detail;
    header.mark_echo        = reply.mark_echo;
    header.entropy          = reply.entropy;
    header.connection       = reply.connection;
    header.reply_connection = reply.reply_connection;
    header.message          = reply.message;
    header.serial           = reply.serial;
    header.stamp            = reply.stamp;
    header.retry            = reply.retry;
    return header;
  endfunction

  // The packet that a firmware's COMMAND_OP_SEND asks for.
  function automatic header_t notice(command_t command, nic_settings_t settings);
    header_t header = control_packet(command.kind, command.peer, settings);
    header.payload          = 16'(command.lane);
    header.entropy          = command.entropy;
    header.connection       = command.peer_connection;
    header.reply_connection = command.connection;
    header.message          = command.message;
    header.serial           = count_t'(command.value);
    return header;
  endfunction

  // Tells the firmware of a packet that has come.
  function automatic event_t event_for(event_kind_e kind, header_t packet);
    event_t told = '0;
    told.valid           = 1'b1;
    told.kind            = kind;
    told.lane            = packet.kind == KIND_DATA ? packet.lane : packet.payload[3:0];
    told.message         = packet.message;
    told.connection      = packet.connection;
    told.peer            = packet.source;
    told.peer_connection = packet.reply_connection;
    told.entropy         = packet.entropy;
    told.value           = packet.serial;
    return told;
  endfunction

  // Tells it of a step of one of its own connections.
  function automatic event_t event_of(event_kind_e kind, logic [15:0] connection,
                                      send_state_t state, count_t flight);
    event_t told = '0;
    told.valid           = 1'b1;
    told.kind            = kind;
    told.lane            = state.lane;
    told.message         = state.message;
    told.connection      = connection;
    told.peer            = state.destination;
    told.peer_connection = state.peer_connection;
    told.entropy         = state.entropy;
    told.flight          = flight;
    told.pending         = state.ledger.pending;
    told.remaining       = state.remaining;
    return told;
  endfunction

endpackage
