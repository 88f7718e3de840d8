#pragma once

// Forced into Verilator's runtime, so that what the RTL prints stays off standard output.
#define VL_PRINTF weft_rtl_printf
// And so that it throws `std::runtime_error`, where it would abort or go on with a memory unread.
#define VL_USER_FATAL
#define VL_USER_WARN
// And does not end the process at a second $finish.
#define VL_USER_FINISH

extern "C" int weft_rtl_printf(const char* format, ...);
