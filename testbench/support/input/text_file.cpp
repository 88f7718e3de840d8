#include "input/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "input/encoding.hpp"

namespace weft {
namespace {

constexpr std::uintmax_t kMostFileBytes = std::uintmax_t{256} << 20;
constexpr std::size_t kPieceBytes = 1 << 16;

}  // namespace

std::string load_bytes(const std::filesystem::path& file) {
  const Location where = Location::of(file.string());
  std::error_code ignored;
  if (is_directory(file, ignored)) throw InputError(where, "this is a folder; name a file");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(where, fmt::format("cannot read it: {}", std::strerror(errno)));

  // In pieces, because a pipe has no size to ask for.
  const std::uintmax_t size = is_regular_file(file, ignored) ? file_size(file, ignored) : 0;
  std::string bytes;
  std::string piece(kPieceBytes, '\0');
  while (stream.read(piece.data(), std::ssize(piece)) || stream.gcount() > 0) {
    bytes.append(piece, 0, stream.gcount());
    if (bytes.starts_with("\x1f\x8b"))
      throw InputError(where, "it is compressed; unpack it with gunzip");
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0"))
      throw InputError(where, "it is a workbook or an archive; save the sheet as CSV");
    if (std::max<std::uintmax_t>(bytes.size(), size) > kMostFileBytes)
      throw InputError(where, "it is larger than the limit, 256 MiB");
  }
  return bytes;
}

TextFile load_text(const std::filesystem::path& file) {
  return {Location::of(file.string()), in_utf8(load_bytes(file))};
}

TextFile glimpse(const std::filesystem::path& file) {
  std::error_code ignored;
  std::string start(is_regular_file(file, ignored) ? kPieceBytes : 0, '\0');
  if (!start.empty()) {
    start.resize(
        std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  }
  return {Location::of(file.string()), in_utf8(start)};
}

void refuse_format(const std::filesystem::path& file, const std::string& formats) {
  if (std::error_code ignored; is_other(file, ignored))
    throw InputError(Location::of(file.string()),
                     "it is no scenario, and any other format needs a file, not a pipe");
  const auto [where, text] = load_text(file);
  if (text.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError(where, "it is empty");
  throw InputError({where.file, 1},
                   text.find('\0') != std::string::npos
                       ? "it is binary, or UTF-16 with no byte-order mark; save it as UTF-8"
                       : "it starts like none of these: " + formats);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line(text.begin(), std::ranges::find_if(text, [](char each) {
                                return each == '\n' || each == '\r';
                              }));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

std::string in_quotes(std::string_view text) { return fmt::format("{:?}", text.substr(0, 60)); }

}  // namespace weft
