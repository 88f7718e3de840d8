#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/time.hpp"

namespace weft {

/// How a run ended: the first that applies.
enum class Status : std::uint8_t { failed, deadlocked, incomplete, saturated, complete };

constexpr auto names_of(Status /*status*/) {
  return std::array{"failed", "deadlocked", "incomplete", "saturated", "complete"};
}
inline std::string name_of(Status status) { return names_of(status)[static_cast<int>(status)]; }

/// Why a flow, a job or other work is unfinished.
enum class Unfinished : std::uint8_t {
  retries_ran_out,
  run_failed,
  deadlock,
  interrupted,
  stopped,  ///< it only needed more time
  packets_lost,
  message_taken,
  waits_for_another,
};

constexpr auto names_of(Unfinished /*why*/) {
  return std::array{"retries ran out",
                    "the run failed",
                    "deadlock",
                    "the run was interrupted",
                    "the run stopped",
                    "packets were lost, with no recovery",
                    "a receive waits for a message that another has taken",
                    "it waits for another that is unfinished"};
}
inline std::string name_of(Unfinished why) { return names_of(why)[static_cast<int>(why)]; }

/// A checker's message, as its first line and the events that led up to it.
struct FailureReport {
  std::optional<std::string> what;  ///< none if nothing has failed
  std::vector<std::string> history;
  std::optional<Time> at;  ///< if a device's own work failed; it is not stored

  static FailureReport of(const std::string& message, std::optional<Time> at = {});

  void fields(auto& field) {
    field.if_any("failure", what);
    field.if_any("history", history);
  }
};

}  // namespace weft
