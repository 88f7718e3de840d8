#include "system/cache.hpp"

#include <fmt/format.h>

#include <boost/interprocess/sync/file_lock.hpp>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <cstdlib>
#include <fstream>
#include <mutex>

#include "input/input_error.hpp"
#include "system/output_file.hpp"

namespace weft {

namespace fs = std::filesystem;

fs::path user_cache() {
  for (const auto& [variable, below] :
       {std::pair{"WEFT_CACHE_DIR", "."}, {"XDG_CACHE_HOME", "weft"}, {"HOME", ".cache/weft"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::absolute(value) / below;
  }
  throw InputError("weft: there is no place for a cache; set WEFT_CACHE_DIR");
}

std::string digest_of(const std::string& contents) {
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::ns::oid())(contents));
}

std::string stamp_of(const fs::path& file) {
  return fmt::format("{} {}", file_size(file), last_write_time(file).time_since_epoch().count());
}

void make_once(const fs::path& file, const std::function<std::string()>& make) {
  if (exists(file)) return;
  const std::string lock_file = file.string() + ".lock";
  std::error_code ignored;
  create_directories(file.parent_path(), ignored);
  if (!std::ofstream(lock_file, std::ios::app)) {
    throw InputError(Location::of(file.parent_path().string()),
                     "cannot keep a cache here; set WEFT_CACHE_DIR to another folder");
  }
  boost::interprocess::file_lock lock(lock_file.c_str());
  const std::lock_guard guard(lock);
  if (!exists(file)) write_whole(file, make());
  fs::remove(lock_file, ignored);
}

}  // namespace weft
