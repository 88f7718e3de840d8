#pragma once

#include <boost/json/object.hpp>
#include <string>

namespace weft {

/// A run's result, for a person.
std::string summarise(const boost::json::object& result);

/// Why a run ended as it did, in a line or a few; empty if it is complete.
std::string explain_status(const boost::json::object& result);

/// A line for each, each after a line break.
std::string list_buffers(const boost::json::array& buffers);

/// If an open loop's window was too short to show a steady state; else empty.
std::string backlog_warning(const boost::json::object& result);

}  // namespace weft
