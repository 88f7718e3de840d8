#pragma once

// What the RTL prints is kept by the runtime.

/// While a model only repeats what another has done.
extern "C" void weft_mute_rtl_messages(bool muted);
/// What has been printed since the last call.
extern "C" const char* weft_take_rtl_messages();
