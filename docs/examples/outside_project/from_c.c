/* Sends one packet through the reference of a switch, and counts the cycles that it takes. */

#include <stdio.h>
#include <stdlib.h>
#include <weft/reference.h>

enum { WORDS = 16, VALID_FIRST_LAST = 7, LATENCY = 20 };

static void require(int holds) {
  if (holds) return;
  fprintf(stderr, "%s\n", weft_error());
  exit(2);
}

static void set(void* reference, const char* pin, int port, uint32_t value) {
  require(weft_set(reference, pin, port, &value, 1) == 0);
}

int main(int argc, char** argv) {
  void* reference = weft_open(argc > 1 ? argv[1] : "two_ports.yaml", "S0");
  require(reference != NULL);

  /* For host 1, of 64 B. The rest of the header is zeros, and the payload is ours. */
  const uint32_t packet[WORDS] = {[0] = 1, [1] = 64, [WORDS - 1] = 0xc0ffee};
  require(weft_set(reference, "rx_data_i", 0, packet, WORDS) == 0);
  set(reference, "rst_ni", 0, 1);

  uint32_t bits[WORDS] = {0};
  uint32_t specified[WORDS];
  uint32_t cycle = 0;
  for (; bits[0] == 0 && cycle < 1000; ++cycle) {
    set(reference, "now_i", 0, cycle);
    set(reference, "rx_i", 0, cycle == 0 ? VALID_FIRST_LAST : 0);
    require(weft_tick(reference) == 0);
    require(weft_get(reference, "tx_o", 1, bits, specified, WORDS) == 0);
  }
  require(weft_get(reference, "tx_data_o", 1, bits, specified, WORDS) == 0);
  weft_close(reference);
  printf("it leaves after %u cycles, and ends with %x\n", cycle, bits[WORDS - 1]);
  return cycle == LATENCY && bits[WORDS - 1] == packet[WORDS - 1] ? 0 : 1;
}
