#pragma once

#include <filesystem>
#include <memory>

#include "fabric/fabric.hpp"
#include "recorders/ordered_file.hpp"

namespace weft {

// Each opens its file at once. It is to be committed after the run.

/// A CSV row for each packet at each switch and router: where it waited, and for how long.
std::unique_ptr<OrderedFile> log_hops(const Fabric& fabric, const std::filesystem::path& path);
/// A CSV row for each data packet that arrives, with the parts of its latency.
std::unique_ptr<OrderedFile> log_packets(const Fabric& fabric, const std::filesystem::path& path);

}  // namespace weft
