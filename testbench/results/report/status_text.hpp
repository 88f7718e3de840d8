#pragma once

#include <string>
#include <vector>

#include "result/result.hpp"

namespace weft {

/// Why a run ended as it did, in a line or a few; empty if it is complete.
std::string explain_status(const RunResult& result);

/// If an open loop's window was too short to show a steady state; else empty.
std::string backlog_warning(const RunResult& result);

std::string failure_text(const FailureReport& failure);

/// A line for each, each after a line break.
std::string list_buffers(const std::vector<BufferRow>& buffers);

}  // namespace weft
