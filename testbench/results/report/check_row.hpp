#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <string>

namespace weft {

/// One expectation of a vector, or one case of `weft verify`. A figure that is only shown lacks the
/// optional fields.
struct CheckRow {
  std::string vector;
  std::string what;
  std::string fidelity;
  boost::json::value measured;  ///< a number, null, or a word
  std::string unit;
  std::optional<std::string> expected;
  std::optional<std::string> basis;
  std::optional<bool> passed;
  std::optional<std::string> detail;

  void fields(auto& field) {
    field("vector", vector);
    field("what", what);
    field("fidelity", fidelity);
    field("measured", measured);
    field("unit", unit);
    field.if_any("expected", expected);
    field.if_any("basis", basis);
    field.if_any("passed", passed);
    field.if_any("detail", detail);
  }
};

}  // namespace weft
