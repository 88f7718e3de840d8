/* The cycle-exact model of a switch, a router or a NIC, behind the pins of Weft's RTL.
 * Link Weft::reference. It needs neither SystemC nor C++ of its caller.
 *
 * Bits are in 32-bit words, the lowest first, as SystemVerilog's DPI has them. A function that
 * fails returns NULL or -1, and weft_error() says why. */
#ifndef WEFT_REFERENCE_H
#define WEFT_REFERENCE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The model of one device of a scenario file, with its registers set and its inputs at 0. */
void* weft_open(const char* scenario, const char* device);
void weft_close(void* reference);
/* Of this thread's latest failure. */
const char* weft_error(void);

/* The least value of a parameter, such as "Ports", with which Weft's RTL can be this device. */
int weft_parameter(void* reference, const char* name);
/* The writes to write_i that give freshly reset RTL the same registers, one a cycle. */
int weft_setup_count(void* reference);
int weft_setup_write(void* reference, int index, uint32_t* bits, int words);

/* `port` is 0 for a pin that is no array. An input keeps its value until it is set again. */
int weft_set(void* reference, const char* pin, int port, const uint32_t* bits, int words);
/* One rising edge. */
int weft_tick(void* reference);
/* An output after that edge, and a 1 for each of its bits that the RTL must match. */
int weft_get(void* reference, const char* pin, int port, uint32_t* bits, uint32_t* specified,
             int words);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
