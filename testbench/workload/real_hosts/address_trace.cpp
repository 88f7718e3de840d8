#include "real_hosts/address_trace.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <optional>

#include "input/lines.hpp"

namespace weft {
namespace {

std::optional<bool> take_kind(Lines& lines) {
  const auto is = [&](const char* name) { return lines.take(name); };
  if (std::ranges::any_of(std::array{"r", "ld", "read", "load"}, is)) return false;
  if (std::ranges::any_of(std::array{"w", "st", "write", "store"}, is)) return true;
  return std::nullopt;
}

std::uint64_t take_address(Lines& lines) {
  std::string_view word = lines.word();
  const bool is_hex = boost::istarts_with(word, "0x");
  // Zeros in front are the mark of hexadecimal with no 0x, which decimal would misread.
  const bool is_padded = !is_hex && word.size() > 1 && word.front() == '0';
  word.remove_prefix(is_hex ? 2 : 0);
  std::uint64_t address = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), address, is_hex ? 16 : 10);
  if (is_padded || error != std::errc() || end != word.end())
    lines.refuse("R or W and an address, as in R 0x1f40 or 8000 W");
  lines.take();
  return address;
}

}  // namespace

void read_address_trace(const std::filesystem::path& file,
                        const std::function<void(std::uint64_t, bool, const Location&)>& visit) {
  const TextFile text = load_text(file);
  for (Lines lines(text, " \t,;"); lines.next_line(); lines.expect_end()) {
    std::optional<bool> writes = take_kind(lines);
    const std::uint64_t address = take_address(lines);
    if (!writes) writes = take_kind(lines);
    if (!writes) lines.refuse("R or W");
    visit(address, *writes, lines.where());
  }
}

}  // namespace weft
