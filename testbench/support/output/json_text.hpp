#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <string>

#include "input/node.hpp"
#include "weft/base/time.hpp"

namespace weft {

/// Indented, with a line for each record. Numbers are plain decimals that read back exactly.
std::string to_json_text(const boost::json::value& value);
/// The same, without making a value of it, which would copy it.
std::string to_json_text(const boost::json::object& object);
boost::json::value parse_json(const std::string& text);

/// A user's file. Throws `InputError`.
boost::json::value load_json(const std::filesystem::path& file);

/// With each fraction in it cut to ten digits, which hides the noise of arithmetic.
boost::json::value significant(boost::json::value value);

double significant(double value);
/// To six decimals.
double rounded(double value);
/// Nothing for no time.
std::optional<double> gbps(double bytes, Time time);

boost::json::value to_json(const Node& node);

}  // namespace weft
