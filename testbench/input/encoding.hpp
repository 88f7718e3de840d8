#pragma once

#include <string>
#include <string_view>

namespace weft {

bool has_byte_order_mark(std::string_view text);

/// Without its mark. Windows tools put one first, and PowerShell redirects to UTF-16.
std::string in_utf8(const std::string& text);

}  // namespace weft
