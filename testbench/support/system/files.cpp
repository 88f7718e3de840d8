#include "system/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace weft {

ScratchFolder::ScratchFolder() {
  const std::string pattern = "weft-scratch-XXXXXX";
  const std::filesystem::path place = std::filesystem::temp_directory_path();
  clear_unclaimed(place, [&](const std::string& name) {
    return name.size() == pattern.size() && name.starts_with(pattern.substr(0, pattern.find('X')));
  });
  do {
    std::string name = place / pattern;
    if (mkdtemp(name.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make the folder " + name);
    }
    path_ = name;
  } while (!claim_.take(path_));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::string& name, const std::string& text) const {
  std::filesystem::path file = path_ / name;
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << text).flush()) throw std::runtime_error("cannot write " + file.string());
  return file;
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

}  // namespace weft
