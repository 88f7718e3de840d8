#pragma once

#include <boost/json/object.hpp>

#include "measure/measurements.hpp"

namespace weft {

boost::json::object statistics_of(const Histogram& histogram);

/// Adds the statistics of packets' latency, its distribution and its parts.
void add_latencies(const Measurements& seen, boost::json::object& result);

/// From the rows of `flows`, in classes of size that rise by powers of four.
boost::json::array slowdown_by_size(const boost::json::array& flows);

}  // namespace weft
