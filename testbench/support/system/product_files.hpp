#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace weft {

/// The folders of vectors/ that scenarios draw on, by name.
inline constexpr std::array kDataFolders{"models", "parts", "presets"};

/// A folder that comes with Weft, by its path in the source tree, such as "vectors". An installed
/// Weft finds it under share/weft, wherever the prefix has been moved to.
std::filesystem::path product_folder(const std::filesystem::path& name);
/// Where the build has put the Verilated models that the vectors need.
std::filesystem::path prebuilt_models();

/// Of its YAML files, in order and without their ending.
std::vector<std::string> yaml_names_in(const std::filesystem::path& folder);

}  // namespace weft
