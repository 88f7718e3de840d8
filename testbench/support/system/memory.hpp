#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace weft {

/// From now on a failed allocation throws a `std::bad_alloc` whose text says so in words. Only a
/// text gets through the SystemC kernel, and from one process to another.
void explain_lack_of_memory();
/// What those words name as the likely cause.
void note_size(std::size_t hosts, std::size_t flows);
/// Those words, out of an error's text; empty if it has none.
std::string_view lack_of_memory_in(std::string_view text);
/// Adds that likely cause to the news of a process that was killed.
std::string with_likely_cause(const std::string& error);

}  // namespace weft
