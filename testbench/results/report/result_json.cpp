#include "report/result_json.hpp"

#include "output/json_fields.hpp"

namespace weft {

boost::json::object to_json(const RunResult& result) {
  return std::move(json_of(result).as_object());
}

RunResult read_run_result(const boost::json::object& stored) {
  RunResult result;
  const json_fields::Reader reader{stored};
  result.fields(reader);
  return result;
}

}  // namespace weft
