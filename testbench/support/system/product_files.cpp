#include "system/product_files.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <optional>

namespace weft {
namespace {

namespace fs = std::filesystem;

/// The program or the shared library that holds this code.
fs::path own_binary() {
  Dl_info ignored{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_binary), &ignored, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  return fs::canonical(*object->l_name != '\0' ? object->l_name : "/proc/self/exe");
}

const std::optional<fs::path>& installed_files() {
  static const auto kFolder = []() -> std::optional<fs::path> {
    const fs::path folder = own_binary().parent_path();
    if (exists(folder / "CMakeCache.txt")) return std::nullopt;
    for (const char* way : {WEFT_FILES_FROM_PROGRAM, WEFT_FILES_FROM_LIBRARY}) {
      if (is_directory(folder / way)) return canonical(folder / way);
    }
    return std::nullopt;
  }();
  return kFolder;
}

}  // namespace

fs::path product_folder(const fs::path& name) {
  return installed_files().value_or(WEFT_SOURCE_TREE) / name;
}

fs::path prebuilt_models() { return installed_files().value_or(WEFT_BUILD_TREE) / "models"; }

std::vector<std::string> yaml_names_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".yaml") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace weft
