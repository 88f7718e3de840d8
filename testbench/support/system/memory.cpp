#include "system/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <new>

namespace weft {
namespace {

constexpr std::string_view kOpening = "out of memory";

// Written in advance, since there will be no memory for it.
std::array<char, 256> words{"out of memory; use smaller inputs, or allow Weft more memory"};

/// A failed allocation, with a message that needs no memory to make.
class OutOfMemory final : public std::bad_alloc {
 public:
  const char* what() const noexcept override { return words.data(); }
};

}  // namespace

void explain_lack_of_memory() {
  std::set_new_handler([] { throw OutOfMemory(); });
}

void note_size(std::size_t hosts, std::size_t flows) {
  const std::string count = flows >= 1'000'000
                                ? fmt::format("{:.1f} million", static_cast<double>(flows) / 1e6)
                                : std::to_string(flows);
  *fmt::format_to_n(words.data(), words.size() - 1,
                    "{}, in a scenario of {} hosts{}; make it smaller, or allow Weft more memory",
                    kOpening, hosts, flows > 0 ? " and " + count + " flows" : "")
       .out = '\0';
}

std::string_view lack_of_memory_in(std::string_view text) {
  text.remove_prefix(std::min(text.find(kOpening), text.size()));
  return text.substr(0, text.find('\n'));
}

std::string with_likely_cause(const std::string& error) {
  return error.ends_with("died: Killed") ? error + ", as happens when the system has no memory left"
                                         : error;
}

}  // namespace weft
