#pragma once

#include <boost/json/object.hpp>

#include "study/point_run.hpp"
#include "study/sizing_result.hpp"
#include "study/study.hpp"

namespace weft {

/// Settles the columns of a table of sizes, and finds bad input. Throws `InputError`.
void prepare_sizing(Study& study);

/// Finds the least value at one point, with up to `jobs` runs at once. docs/sizing.md describes the
/// fields. Throws `InputError`.
Sizing size_point(const Study& study, int point, int jobs);
/// The same, as `StudyTable` takes it.
PointRun sizing_run(const Study& study, int point, int jobs);

}  // namespace weft
