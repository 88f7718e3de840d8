#include "system/claim.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace weft {

namespace fs = std::filesystem;

Claim::~Claim() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool Claim::take(const fs::path& path) {
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) return errno != ENOENT;
  while (flock(descriptor_, LOCK_SH) != 0 && errno == EINTR) {
  }
  std::error_code ignored;
  return exists(path, ignored);
}

void clear_unclaimed(const fs::path& folder,
                     const std::function<bool(const std::string& name)>& is_temporary) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (!is_temporary(entry->path().filename())) continue;
    const int descriptor =
        open(entry->path().c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) continue;
    struct stat status{};
    if (fstat(descriptor, &status) == 0 && status.st_uid == geteuid() &&
        flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
      std::error_code ignored;
      remove_all(entry->path(), ignored);
    }
    close(descriptor);
  }
}

}  // namespace weft
