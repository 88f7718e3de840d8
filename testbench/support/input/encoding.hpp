#pragma once

#include <array>
#include <string>
#include <string_view>

#include "input/input_error.hpp"

namespace weft {

bool has_byte_order_mark(std::string_view text);

/// Without its mark. Windows tools put one first, and PowerShell redirects to UTF-16.
std::string in_utf8(const std::string& text);

/// For text that a result will hold. Throws `InputError`.
void require_utf8(std::string_view text, const Location& where);

/// Spaces, and marks of no width, that editors add and do not show.
inline constexpr auto kUnseenBlanks =
    std::to_array<std::string_view>({"\u00a0", "\u202f", "\u3000", "\u200b", "\ufeff"});
/// The length of the one that starts the text, or 0.
std::size_t unseen_blank_at(std::string_view text);

}  // namespace weft
