#include "study/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <sstream>

#include "input/input_error.hpp"
#include "system/cache.hpp"
#include "system/files.hpp"

namespace weft {
namespace {

/// The digest finds a damaged figure, which would otherwise pass for a result.
std::string line_for(int number, const std::string& run) {
  const std::string entry = fmt::format("{} {}", number, run);
  return digest_of(entry) + ' ' + entry;
}

}  // namespace

Journal::Journal(std::filesystem::path path, const std::string& fingerprint)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (file_ < 0) refuse(std::strerror(errno));
  // The lock comes second, because closing the file that is read would release it.
  std::istringstream lines(read_file(path_));
  if (lockf(file_, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
    refuse("the same study is running already");

  std::string line;
  std::streamoff sound = 0;
  if (getline(lines, line) && line == fingerprint && !lines.eof()) {
    // A line that was cut short or damaged, and anything after it, is run again.
    for (sound = lines.tellg(); getline(lines, line) && !lines.eof(); sound = lines.tellg()) {
      std::istringstream words(line);
      std::string digest;
      int number = 0;
      std::string run;
      getline(words >> digest >> number >> std::ws, run);
      if (line != line_for(number, run)) break;
      earlier_[number] = run;
    }
  }
  if (ftruncate(file_, sound) != 0) refuse(std::strerror(errno));
  if (sound == 0) append(fingerprint);
}

Journal::~Journal() { close(file_); }

void Journal::add(int number, const std::string& run) { append(line_for(number, run)); }

void Journal::remove() { std::filesystem::remove(path_); }

void Journal::append(const std::string& line) {
  const std::string whole = line + '\n';
  errno = ENOSPC;
  if (write(file_, whole.data(), whole.size()) != std::ssize(whole)) refuse(std::strerror(errno));
}

void Journal::refuse(const std::string& why) const {
  throw InputError(Location::of(path_.string()), "cannot keep the study's progress here: " + why);
}

}  // namespace weft
