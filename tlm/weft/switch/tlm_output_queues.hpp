#pragma once

#include <memory>

#include "weft/switch/tlm_pipeline.hpp"

namespace weft {

/// For a switch that gives no credit, and has a shared memory or ideal output queues.
std::unique_ptr<TlmPipeline> make_tlm_output_queues(TlmSwitch& device);

}  // namespace weft
