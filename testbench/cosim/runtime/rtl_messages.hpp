#pragma once

// Forced into Verilator's runtime, so that what the RTL prints stays off standard output.
#define VL_PRINTF weft_rtl_printf

extern "C" int weft_rtl_printf(const char* format, ...);
/// While a model only repeats what another has done.
extern "C" void weft_mute_rtl_messages(bool muted);
/// What has been printed since the last call.
extern "C" const char* weft_take_rtl_messages();
