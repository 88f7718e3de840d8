#include "input/encoding.hpp"

#include <iconv.h>

#include <boost/locale/utf.hpp>
#include <system_error>

namespace weft {
namespace {

constexpr std::string_view kUtf8 = "\xef\xbb\xbf";

bool is_utf16(std::string_view text) {
  return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
}

}  // namespace

bool has_byte_order_mark(std::string_view text) {
  return text.starts_with(kUtf8) || is_utf16(text);
}

std::string in_utf8(const std::string& text) {
  if (!is_utf16(text)) return text.substr(text.starts_with(kUtf8) ? kUtf8.size() : 0);
  // Two bytes become three at most.
  std::string out(text.size() / 2 * 3, '\0');
  auto* from = const_cast<char*>(text.data());
  char* to = out.data();
  std::size_t unread = text.size();
  std::size_t room = out.size();
  iconv_t converter = iconv_open("UTF-8//IGNORE", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(errno, std::generic_category(), "cannot read UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  return out.erase(out.size() - room);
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
