#include "report/failure_text.hpp"

#include <boost/json/value.hpp>
#include <sstream>

#include "output/table.hpp"

namespace weft {

void add_failure(const std::string& message, boost::json::object& result) {
  std::istringstream lines(message);
  std::string line;
  std::getline(lines, line);
  result["failure"] = line;
  boost::json::array history;
  while (std::getline(lines, line)) history.emplace_back(line);
  if (!history.empty()) result["history"] = std::move(history);
}

std::string failure_text(const boost::json::object& result) {
  std::string text = printable(std::string(result.at("failure").as_string()));
  if (const boost::json::value* history = result.if_contains("history")) {
    text += "\nleading up to it:";
    for (const boost::json::value& line : history->as_array())
      text += "\n  " + printable(std::string(line.as_string()));
  }
  return text;
}

}  // namespace weft
