#include "rtl_messages.hpp"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <string>
#include <utility>

namespace {

std::string& messages() {
  static std::string text;
  return text;
}

}  // namespace

int weft_rtl_printf(const char* format, ...) {
  std::array<char, 1024> line{};
  va_list arguments;
  va_start(arguments, format);
  const int size = std::vsnprintf(line.data(), line.size(), format, arguments);
  va_end(arguments);
  messages() += line.data();
  // A $display in an edited copy of the RTL is for its author to see.
  if (messages().find("%Error") == std::string::npos) {
    static_cast<void>(std::fputs(std::exchange(messages(), {}).c_str(), stderr));
  }
  return size;
}

const char* weft_take_rtl_messages() {
  static std::string taken;
  taken = std::exchange(messages(), {});
  return taken.c_str();
}
