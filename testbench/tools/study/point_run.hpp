#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <string>
#include <vector>

#include "report/outcome.hpp"

namespace weft {

/// What one seed of one point of a study gave. It comes from the process that ran it, or from the
/// journal of an interrupted study.
struct PointRun {
  Outcome status{};
  std::string reason;
  std::vector<std::optional<double>> values;       ///< by column; none if the run has no figures
  std::vector<std::optional<std::string>> errors;  ///< by column, where it could not be worked out
  std::optional<double> accepted_load;
  bool is_broken = false;  ///< see `Trial`
  bool is_filling = false;
  std::vector<std::string> warnings;
  double seconds = 0;                          ///< that simulating took
  std::optional<boost::json::object> details;  ///< of a search for a size

  void fields(auto& field) {
    field("status", status);
    field("reason", reason);
    field.if_any("values", values);
    field.if_any("errors", errors);
    field.if_any("accepted", accepted_load);
    field("broken", is_broken);
    field("filling", is_filling);
    field("warnings", warnings);
    field("seconds", seconds);
    field.if_any("details", details);
  }
};

}  // namespace weft
