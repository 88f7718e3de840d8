#pragma once

#include <boost/json/object.hpp>

#include "study/point_run.hpp"
#include "study/study.hpp"

namespace weft {

/// Settles the columns, and finds bad input that every point would share. Throws `InputError`.
void prepare_sweep(Study& study);

/// One seed of one point, as `StudyTable` takes it. Once a process.
PointRun sweep_run(const Study& study, int point, int seed);

}  // namespace weft
