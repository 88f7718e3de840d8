#include "rtl_messages.hpp"

#include <verilated.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "printed.hpp"

namespace {

std::string& messages() {
  static std::string text;
  return text;
}

bool is_muted = false;

std::string message_of(const char* file, int line, const char* text) {
  const std::string place =
      file == nullptr ? "" : file + (line > 0 ? ':' + std::to_string(line) : "");
  return place.empty() ? text : place + ": " + text;
}

}  // namespace

void vl_fatal(const char* file, int line, const char* /*scope*/, const char* text) {
  throw std::runtime_error("%Error: " + message_of(file, line, text));
}

void vl_warn(const char* file, int line, const char* scope, const char* text) {
  if (std::string_view(text) == "$readmem file not found") vl_fatal(file, line, scope, text);
  weft_rtl_printf("%%Warning: %s\n", message_of(file, line, text).c_str());
}

void vl_finish(const char* /*file*/, int /*line*/, const char* /*scope*/) {
  Verilated::threadContextp()->gotFinish(true);
}

void weft_mute_rtl_messages(bool muted) { is_muted = muted; }

int weft_rtl_printf(const char* format, ...) {
  if (is_muted) return 0;
  std::array<char, 1024> line{};
  va_list arguments;
  va_start(arguments, format);
  const int size = std::vsnprintf(line.data(), line.size(), format, arguments);
  va_end(arguments);
  messages() += line.data();
  // A $display in a user's RTL is for its author to see.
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
