// Lemmas that make weft_packet_buffer_proof inductive. They are proved with it, and assume nothing.
// Each word has a place of its own in one list, which is a queue or the free list, and every pointer
// leads to the word with the right place.

typedef struct packed {
  logic     is_free;
  queue_t   owner;
  address_t rank;
} place_t;

typedef struct packed {
  logic   lapped;
  count_t count;
} pointer_t;

place_t [Depth-1:0] places_q;
pointer_t read, marked;
count_t write, sum;
address_t spares, start;  // `start` is the rank of the newest packet

function automatic place_t queued(queue_t queue, address_t rank);
  return {1'b0, queue, rank};
endfunction

function automatic place_t free(address_t rank);
  return {1'b1, queue_t'(0), rank};
endfunction

function automatic place_t moved(place_t from);
  place_t to = from;
  if (popping && !to.is_free && to.owner == pop_queue_i) to = to.rank == '0 ? free(spares) : to - 1'b1;
  if (push_i && to.is_free) return to.rank == '0 ? queued(push_queue_i, left[push_queue_i] + 1'b1) : to - 1'b1;
  if (scrap_i && to.is_free) return free(to.rank + packet);
  if (scrap_i && to.owner == queue_q && from.rank > start) return free(from.rank - start - 1'b1);
  return to;
endfunction

// The word so many places on in the free list's ring.
function automatic address_t ring(pointer_t from, address_t on);
  count_t at = from.count + count_t'(on);
  return from.lapped || 32'(at) >= Depth ? buffer.free_words.ring.ram.words[address_t'(at)] : address_t'(at);
endfunction

function automatic logic knows_its_lap(pointer_t pointer);
  return pointer.lapped || (32'(pointer.count) < Depth && 32'(write) >= Depth);
endfunction

assign {read, marked, write} = {buffer.free_words.read_q, buffer.free_words.marked_q, buffer.free_words.write_q};
assign spares = address_t'(Room) - total_q;
assign start  = counts_q[queue_q] - packet_q;

always_comb begin
  sum = '0;
  for (int queue = 0; queue < Queues; queue++) sum += count_t'(counts_q[queue]);
end

`WEFT_ASSERT(counts_add_up, sum == count_t'(total_q) && 32'(total_q) <= Room && 32'(queue_q) < Queues)
`WEFT_ASSERT(no_word_leaks, write - read.count == count_t'(spares))
`WEFT_ASSERT(offers_a_free_word, knows_its_lap(read) && (spares == '0 || buffer.spare == ring(read, '0)))
`WEFT_ASSERT(marks_the_queue, packet_q == '0 || (packet_q <= counts_q[queue_q] &&
             buffer.tail_moved_q[queue_q] && places_q[buffer.packet_start_q] == queued(queue_q, start)))
`WEFT_ASSERT(marks_the_ring, packet_q == '0 || (marked.count + count_t'(packet_q) == read.count &&
             knows_its_lap(marked) && read.lapped == (marked.lapped || 32'(read.count) >= Depth)))

for (genvar queue = 0; queue < Queues; queue++) begin : gen_queue
  address_t head, tail;

  assign head = valid && buffer.popped_queue_q == queue ? buffer.next :
                buffer.head_moved_q[queue] ? buffer.heads_q[queue] : queue;
  assign tail = buffer.tail_moved_q[queue] ? buffer.tails_q[queue] : queue;

  `WEFT_ASSERT(has_its_ends, counts_q[queue] <= total_q &&
               places_q[head] == queued(queue, '0) && places_q[tail] == queued(queue, counts_q[queue]))
end

for (genvar at = 0; at < Depth; at++) begin : gen_word
  place_t place;
  address_t link;
  logic [Width-1:0] stored;

  assign {place, link, stored} = {places_q[at], buffer.beats.words[at]};

  always_ff @(posedge clk_i) begin
    places_q[at] <= moved(place);
    if (!rst_ni) places_q[at] <= at < Queues ? queued(queue_t'(at), '0) : free(address_t'(at - Queues));
  end

  `WEFT_ASSERT(is_in_a_list, place.is_free ? place.owner == '0 && place.rank < spares :
               32'(place.owner) < Queues && place.rank <= counts_q[place.owner])
  `WEFT_ASSERT(holds_its_beat, place.is_free || place.rank == counts_q[place.owner] ||
               (places_q[link] == place + 1'b1 && stored == rows_q[place.owner][place.rank]))
  if (at < Room) begin : gen_ring
    `WEFT_ASSERT(is_free, at >= spares || places_q[ring(read, at)] == free(at))
    `WEFT_ASSERT(can_go_back, at >= packet_q || places_q[ring(marked, at)] == queued(queue_q, start + at + 1'b1))
  end
  for (genvar other = 0; other < at; other++) begin : gen_other
    `WEFT_ASSERT(has_a_place_of_its_own, place != places_q[other])
  end
end
