// Small combinational functions that several blocks share.
package weft_math_pkg;
  import weft_pkg::*;

  // `wake_o` and injected loss only serve a simulator, so a netlist leaves them out.
`ifndef SYNTHESIS
  localparam bit SimulationAids = 1'b1;
`elsif WEFT_KEEP_SIMULATION_AIDS
  localparam bit SimulationAids = 1'b1;
`else
  localparam bit SimulationAids = 1'b0;
`endif

  // Callers widen narrower sets; synthesis trims the constant bits.
  typedef logic [MaxRtlPorts-1:0] set_t;
  typedef logic [5:0] member_t;

  // A divider would be slow, so the driver supplies the reciprocal too.
  typedef struct packed {
    logic [31:0] reciprocal;  // 2^32 / bytes, rounded up
    logic [31:0] bytes;
  } cell_size_t;

  function automatic int unsigned index_bits(int unsigned count);
    return count > 1 ? $clog2(count) : 1;
  endfunction

  function automatic member_t lowest(set_t set);
    set_t only = set & -set;
    return {
      |(only & 64'hffffffff00000000), |(only & 64'hffff0000ffff0000),
      |(only & 64'hff00ff00ff00ff00), |(only & 64'hf0f0f0f0f0f0f0f0),
      |(only & 64'hcccccccccccccccc), |(only & 64'haaaaaaaaaaaaaaaa)
    };
  endfunction

  // Round robin: the first member at or after `start`, wrapping.
  function automatic member_t first_from(set_t set, member_t start);
    set_t later = set & ({MaxRtlPorts{1'b1}} << start);
    return lowest(later != '0 ? later : set);
  endfunction

  // No member is `size` or more. That is a constant, and spares the steps for the bits above it.
  function automatic member_t nth(set_t set, member_t rank, int unsigned size);
    member_t found = '0;
    for (int bit_index = 5; bit_index >= 0; bit_index--) begin
      member_t trial = found | (6'd1 << bit_index);
      if (size > 1 << bit_index && 7'($countones(set & ~({MaxRtlPorts{1'b1}} << trial))) <= 7'(rank)) begin
        found = trial;
      end
    end
    return found;
  endfunction

  // Of some ports, those that are up; all of them if none is.
  function automatic set_t alive(set_t ports, set_t down);
    return (ports & ~down) != '0 ? ports & ~down : ports;
  endfunction

  // Maps the top half of a random word evenly onto 0 .. count - 1.
  function automatic logic [31:0] scale(logic [31:0] random, logic [31:0] count);
    return 32'((48'(random[31:16]) * 48'(count)) >> 16);
  endfunction

  function automatic member_t pick_at_random(set_t set, logic [31:0] random, int unsigned size);
    return nth(set, 6'(scale(random, 32'($countones(set)))), size);
  endfunction

  // Marsaglia's 13-17-5 generator.
  function automatic logic [31:0] xorshift(logic [31:0] state);
    logic [31:0] x = state;
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ (x << 5);
  endfunction

  // Not linear, unlike a CRC, so that differently salted switches choose independently.
  function automatic logic [31:0] mix(logic [31:0] value);
    logic [31:0] x = value;
    x = (x ^ (x >> 16)) * 32'h85ebca6b;
    x = (x ^ (x >> 13)) * 32'hc2b2ae35;
    return x ^ (x >> 16);
  endfunction

  function automatic logic [CreditBits-1:0] cells_of(logic [15:0] length, cell_size_t size);
    logic [16:0] rounded = 17'(length) + size.bytes[16:0] - 17'd1;
    return CreditBits'((49'(rounded) * 49'(size.reciprocal)) >> 32);
  endfunction

  function automatic logic reached(logic [31:0] now, logic [31:0] deadline);
    return signed'(now - deadline) >= 0;
  endfunction

  // Folds a deadline into a wake-up. One that has passed waits for something else, not for time.
  function automatic wake_t sooner(wake_t wake, wake_t other, logic [31:0] now);
    wake_t result = wake;
    if (other.timed && !reached(now, other.cycle) &&
        (!wake.timed || !reached(other.cycle, wake.cycle))) begin
      result.timed = 1'b1;
      result.cycle = other.cycle;
    end
    return result;
  endfunction

  function automatic logic writes(write_t write, register_e target, logic [15:0] index);
    return write.valid && write.target == target && write.index == index;
  endfunction

  // Whether a queue's pointers can wrap by overflowing.
  function automatic bit is_depth(int unsigned words);
    return words >= 2 && (words & (words - 1)) == 0;
  endfunction

  // Without the aids, a device asks for every cycle.
  function automatic wake_t wake_or_busy(wake_t wake);
    return SimulationAids ? wake : '{cycle: '0, timed: 1'b0, busy: 1'b1};
  endfunction
endpackage
