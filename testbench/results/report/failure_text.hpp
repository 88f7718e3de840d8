#pragma once

#include <boost/json/object.hpp>
#include <string>

namespace weft {

/// Puts a `Failure`'s first line into the field `failure`, and any others into `history`.
void add_failure(const std::string& message, boost::json::object& result);
/// Those two fields, for a person.
std::string failure_text(const boost::json::object& result);

}  // namespace weft
