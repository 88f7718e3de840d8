#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "output/json_text.hpp"
#include "schema/schema.hpp"

namespace weft {

ExitStatus schema_command(const Arguments& arguments) {
  Destination destination(arguments, "schema");
  const boost::json::object schema = scenario_schema();
  destination.deliver(schema, arguments.json.empty() ? to_json_text(schema) : "");
  return ExitStatus::done;
}

}  // namespace weft
