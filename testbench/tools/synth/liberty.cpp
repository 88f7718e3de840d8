#include "synth/liberty.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft {
namespace {

constexpr int kDeepestGroup = 32;

/// Reads Liberty's syntax, and knows nothing of what its statements mean.
class LibertyParser {
 public:
  explicit LibertyParser(const TextFile& file) : where_(file.where), rest_(file.text) {
    where_.line = 1;
  }

  LibertyStatement library() {
    skip_blanks();
    if (!rest_.starts_with("library"))
      refuse("this is no Liberty file, which starts with library (NAME) {");
    LibertyStatement library = statement(0);
    skip_blanks();
    if (!rest_.empty())
      refuse("something follows the library's last brace; give each library a file of its own");
    return library;
  }

 private:
  LibertyStatement statement(int depth) {
    if (depth > kDeepestGroup) refuse("its groups are nested too deeply");
    LibertyStatement read{.name = word(), .line = where_.line};
    if (accept(':')) {
      read.values.push_back(value());
    } else {
      if (!accept('('))
        refuse(fmt::format("a colon or a bracket should follow {}", in_quotes(read.name)));
      while (!accept(')')) {
        if (!accept(',') && !accept(':')) read.values.push_back(word());
      }
      if (accept('{')) {
        while (!accept('}')) read.body.push_back(statement(depth + 1));
      }
    }
    accept(';');
    return read;
  }

  /// It may be an expression, such as 0.3 * VDD. Some tools leave out the semicolon after it.
  std::string_view value() {
    if (accept('"')) return take_through("\"");
    const std::string_view line = rest_.substr(0, rest_.find_first_of(";}\r\n"));
    const std::string_view text = take(std::min({line.size(), line.find("/*"), line.find("//")}));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
  }

  std::string_view word() {
    if (accept('"')) return take_through("\"");
    if (rest_.empty()) refuse("the file ends inside a group; is it whole?");
    const std::string_view found = take(rest_.find_first_of(" \t\r\n(){}:;,\""));
    if (found.empty())
      refuse(fmt::format("a name or a value should come at {}", in_quotes(rest_.substr(0, 1))));
    return found;
  }

  bool accept(char mark) {
    skip_blanks();
    if (!rest_.starts_with(mark)) return false;
    take(1);
    return true;
  }

  /// A backslash continues a line.
  void skip_blanks() {
    while (true) {
      take(rest_.find_first_not_of(" \t\r\n\\"));
      if (rest_.starts_with("/*")) {
        take(2);
        take_through("*/");
      } else if (rest_.starts_with("//")) {
        take(rest_.find('\n'));
      } else {
        return;
      }
    }
  }

  std::string_view take_through(std::string_view end) {
    const std::size_t length = rest_.find(end);
    if (length == std::string_view::npos) refuse(fmt::format("the closing {} is missing", end));
    return take(length + end.size()).substr(0, length);
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    where_.line += static_cast<int>(std::ranges::count(taken, '\n'));
    return taken;
  }

  [[noreturn]] void refuse(const std::string& why) const { throw InputError(where_, why); }

  Location where_;
  std::string_view rest_;
};

}  // namespace

const LibertyStatement* LibertyStatement::find(std::string_view wanted) const {
  const auto found = std::ranges::find(body, wanted, &LibertyStatement::name);
  return found == body.end() ? nullptr : &*found;
}

std::string_view LibertyStatement::value_of(std::string_view wanted) const {
  const LibertyStatement* found = find(wanted);
  return found == nullptr || found->values.empty() ? "" : found->values.front();
}

std::vector<const LibertyStatement*> LibertyStatement::all(std::string_view wanted) const {
  std::vector<const LibertyStatement*> found;
  for (const LibertyStatement& each : body) {
    if (each.name == wanted) found.push_back(&each);
    std::ranges::copy(each.all(wanted), std::back_inserter(found));
  }
  return found;
}

LibertyStatement parse_liberty(const TextFile& file) { return LibertyParser(file).library(); }

}  // namespace weft
