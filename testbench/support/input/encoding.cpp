#include "input/encoding.hpp"

#include <boost/locale/encoding_utf.hpp>

namespace weft {
namespace {

constexpr std::string_view kUtf8 = "\xef\xbb\xbf";
constexpr std::string_view kLittleUtf16 = "\xff\xfe";
constexpr std::string_view kBigUtf16 = "\xfe\xff";

}  // namespace

bool has_byte_order_mark(std::string_view text) {
  return text.starts_with(kUtf8) || text.starts_with(kLittleUtf16) || text.starts_with(kBigUtf16);
}

std::string in_utf8(const std::string& text) {
  if (!has_byte_order_mark(text)) return text;
  if (text.starts_with(kUtf8)) return text.substr(kUtf8.size());
  const bool is_little = text.starts_with(kLittleUtf16);
  std::u16string units;
  for (std::size_t at = 2; at + 1 < text.size(); at += 2) {
    const auto byte = [&](bool is_second) {
      return static_cast<unsigned char>(text[at + (is_second ? 1 : 0)]);
    };
    units += static_cast<char16_t>(byte(is_little) << 8 | byte(!is_little));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

std::size_t unseen_blank_at(std::string_view text) {
  if (text.empty() || static_cast<unsigned char>(text.front()) < 0x80) return 0;
  for (const std::string_view blank : kUnseenBlanks) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

void require_utf8(std::string_view text, const Location& where) {
  namespace utf = boost::locale::utf;
  for (const auto* at = text.begin(); at != text.end();) {
    const utf::code_point point = utf::utf_traits<char>::decode(at, text.end());
    if (point == utf::illegal || point == utf::incomplete)
      throw InputError(where, "this text is not UTF-8; save the file as UTF-8");
  }
}

}  // namespace weft
