// Types inside the shared-memory switch.
package weft_shared_pkg;
  import weft_pkg::*;

  // Callers keep only the bits that they need; synthesis trims the others.
  typedef logic [$clog2(MaxRtlBanks)-1:0] bank_t;
  typedef logic [23:0] row_t;  // a cell's place in its bank, or a count of them

  // A cell on its way from an input to its bank.
  typedef struct packed {
    logic [11:0] cells;  // of its packet
    bank_t       bank;
    framing_t    framing;
  } cell_write_t;

  // Where a packet is, and how long.
  typedef struct packed {
    logic [12:0] unused_bytes;  // of its last cell
    logic [11:0] cells;
    row_t        row;           // of its first cell
    bank_t       bank;
  } descriptor_t;

  // An output's wish to read a packet.
  typedef struct packed {
    logic [11:0] cells;
    row_t        row;
    bank_t       bank;
    logic        valid;
  } read_request_t;
endpackage
