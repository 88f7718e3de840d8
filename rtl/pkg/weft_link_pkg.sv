// Blocks and their CRC.
package weft_link_pkg;
  import weft_pkg::*;

  typedef logic [SequenceBits-1:0] psn_t;
  typedef logic [BlockCrcBits-1:0] crc_t;

  // CRC-30/CDMA: it starts from all ones, and ends inverted.
  localparam crc_t Polynomial = 30'h2030b9c7;

endpackage
