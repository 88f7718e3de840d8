#pragma once

#include <boost/json/object.hpp>
#include <string>

namespace weft {

/// Any command's result, as the JUnit XML that CI servers read. Each of its `checks` or `rows` is a
/// test; a result with neither is one test, called `name`.
std::string junit_of(const std::string& name, const boost::json::object& result);
/// For a command that ends with no result.
std::string junit_of_error(const std::string& error);

}  // namespace weft
