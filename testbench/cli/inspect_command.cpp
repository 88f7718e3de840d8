#include <boost/json/value.hpp>

#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "inspect/inspection.hpp"
#include "page/run_view.hpp"
#include "system/output_file.hpp"

namespace weft {

ExitStatus inspect_command(const Arguments& arguments) {
  const Node document = load_document(arguments, Purpose::inspection);
  const Plan plan = read_and_warn(document, Purpose::inspection);
  std::optional<Plan> failing;
  if (arguments.each_fault) failing = resolve(document, Purpose::fault_survey);
  Destination destination(arguments, arguments.scenario);
  if (!arguments.picture.empty()) require_writable(arguments.picture);
  const boost::json::object inspection =
      inspect(plan, {arguments.prices, arguments.picture, failing ? &*failing : nullptr});
  destination.deliver(inspection, summarise_inspection(inspection), {},
                      destination.has_page()
                          ? boost::json::object{{"fabric", fabric_view(plan.topology)}}
                          : boost::json::object());
  return ExitStatus::done;
}

}  // namespace weft
