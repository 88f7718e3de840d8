#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "input/input_error.hpp"

namespace weft {

/// A user's file, decoded.
struct TextFile {
  Location where;
  std::string text;  ///< in UTF-8, with no byte-order mark
};

/// These two read at most 256 MiB, and throw `InputError`.
std::string load_bytes(const std::filesystem::path& file);
TextFile load_text(const std::filesystem::path& file);

/// Enough of its start to tell its format; nothing of a folder, a pipe or a missing file.
TextFile glimpse(const std::filesystem::path& file);
/// The name of the one that recognises it, in a registry of formats.
template <class Formats>
std::optional<std::string> format_of(const TextFile& start) {
  for (const std::string& name : Formats::names()) {
    if (Formats::get(name).recognises(start)) return name;
  }
  return std::nullopt;
}
/// Says why a file is none of the `formats`. Throws `InputError`.
[[noreturn]] void refuse_format(const std::filesystem::path& file, const std::string& formats);

/// Takes it off the text, with its end: LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// The start of a user's text, in quotes, for a message.
std::string in_quotes(std::string_view text);

}  // namespace weft
