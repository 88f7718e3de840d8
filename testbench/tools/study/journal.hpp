#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace weft {

/// The runs of a study that have finished, on disk, so that it can go on after an interruption.
/// Throws `InputError`.
class Journal {
 public:
  /// Reads what a study with the same fingerprint has left in the file.
  Journal(std::filesystem::path path, const std::string& fingerprint);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// By number. Each is one line of JSON.
  const std::map<int, std::string>& earlier_runs() const { return earlier_; }
  void add(int number, const std::string& run);
  /// Once the study's outputs are written.
  void remove();

 private:
  void append(const std::string& line);
  [[noreturn]] void refuse(const std::string& why) const;

  std::filesystem::path path_;
  int file_;
  std::map<int, std::string> earlier_;
};

}  // namespace weft
