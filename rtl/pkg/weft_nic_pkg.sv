// Types inside the NIC.
package weft_nic_pkg;
  import weft_pkg::*;
  import weft_math_pkg::*;

  typedef struct packed {
    logic [31:0]             added_cycles;
    logic [SequenceBits-1:0] window;     // packets; 0 turns acknowledgements off
    logic [15:0]             address;
    logic [15:0]             payload;
    logic [15:0]             overhead;
    logic [15:0]             entropies;  // 0: all 65,536
    logic [MaxLanes-1:0]     control_lanes;
    logic [7:0]              ack_every;
    spray_code_e             spray;
  } nic_settings_t;

  // What `ant` remembers of one connection's paths.
  typedef struct packed {
    logic [AntTrails-1:0][15:0] trails;
    logic [StampBits-1:0]       mean_trip;  // 0 until the first acknowledgement
    logic [3:0]                 count;
    logic [2:0]                 oldest;
  } path_memory_t;

  typedef struct packed {
    path_memory_t            paths;
    logic [47:0]             remaining;
    logic [SequenceBits-1:0] first_serial;
    logic [SequenceBits-1:0] sent;
    logic [SequenceBits-1:0] acknowledged;
    logic [15:0]             destination;
    logic [15:0]             peer_connection;
    logic [15:0]             entropy;
    logic [7:0]              message;
    logic [7:0]              unrequested;  // packets since the last request for an acknowledgement
    logic [3:0]              lane;
    logic                    started;
    logic                    parked;       // out of the send queue until the window opens
  } send_state_t;

  typedef struct packed {
    logic [47:0]             bytes;
    logic [SequenceBits-1:0] packets;
    logic [SequenceBits-1:0] span;  // last serial + 1 - first serial, once both have come
    logic                    opened;
    logic                    closed;
  } receive_state_t;

  // What differs from one acknowledgement to the next.
  typedef struct packed {
    logic [StampBits-1:0]    stamp;
    logic [SequenceBits-1:0] packets;
    logic [15:0]             destination;
    logic [15:0]             connection;
    logic [15:0]             reply_connection;
    logic [15:0]             entropy;
    logic [7:0]              message;
    logic                    mark_echo;
  } reply_t;

  function automatic logic [15:0] wire_length(logic [15:0] payload, logic [15:0] overhead);
    logic [15:0] length = payload + overhead;
    return length < 16'(HeaderBytes) ? 16'(HeaderBytes) : length;
  endfunction

  function automatic logic [3:0] ack_lane(nic_settings_t settings);
    return 4'(lowest(set_t'(settings.control_lanes)));
  endfunction

  function automatic header_t acknowledgement(reply_t reply, nic_settings_t settings);
    header_t ack = '0;
    ack.destination      = reply.destination;
    ack.source           = settings.address;
    ack.length           = wire_length('0, settings.overhead);
    ack.lane             = ack_lane(settings);
    ack.kind             = KIND_ACK;
    ack.mark_echo        = reply.mark_echo;
    ack.entropy          = reply.entropy;
    ack.connection       = reply.connection;
    ack.reply_connection = reply.reply_connection;
    ack.message          = reply.message;
    ack.serial           = reply.packets;
    ack.stamp            = reply.stamp;
    return ack;
  endfunction

endpackage
