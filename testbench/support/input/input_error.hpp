#pragma once

#include <memory>
#include <stdexcept>
#include <string>

namespace weft {

/// A place in a user's file or flag, for messages.
struct Location {
  std::shared_ptr<const std::string> file;
  int line = 0;  ///< from 1; 0 for the whole file

  static Location of(const std::string& file, int line = 0) {
    return {std::make_shared<const std::string>(file), line};
  }

  /// "FILE:LINE: message"
  std::string says(const std::string& message) const {
    std::string text = file ? *file : "weft";
    if (line > 0) text.append(":").append(std::to_string(line));
    return text + ": " + message;
  }
};

/// The user's input is wrong. The message says where, and what would be right.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Location& where, const std::string& message)
      : std::runtime_error(where.says(message)) {}
};

}  // namespace weft
