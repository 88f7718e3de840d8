#include "synth/cell_library.hpp"

#include <algorithm>

#include "input/encoding.hpp"
#include "input/gzip.hpp"
#include "system/cache.hpp"

namespace weft {
namespace {

constexpr const char* kUsualLibrary = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";
constexpr std::size_t kMostLibertyBytes = std::size_t{1} << 30;

bool is_logic(const LibertyStatement& cell) {
  return cell.name == "cell" && cell.find("memory") == nullptr && !cell.all("function").empty();
}

}  // namespace

CellLibrary::CellLibrary(std::vector<std::filesystem::path> files) {
  if (files.empty() && !is_regular_file(files.emplace_back(kUsualLibrary)))
    throw InputError(
        "weft: synthesis needs a cell library; `./run tools` installs it, or give --liberty");
  std::ranges::sort(files, {}, [](const auto& file) { return std::pair(file.filename(), file); });
  for (const std::filesystem::path& file : files) {
    const Location where = Location::of(file.string());
    if (!exists(file)) throw InputError(where, "there is no such file");
    std::string text = in_utf8(load_unpacked(file, kMostLibertyBytes));
    if (std::ranges::count(files_, text, &TextFile::text) != 0) continue;
    files_.push_back({where, std::move(text)});
    name_ += (name_.empty() ? "" : ", ") + file.filename().string();
  }
}

std::string CellLibrary::digest() const {
  std::string all;
  for (const TextFile& file : files_) all += digest_of(file.text);
  return all;
}

CellLibrary::Contents CellLibrary::parse() const {
  Contents contents;
  for (const TextFile& file : files_) {
    const LibertyStatement library = parse_liberty(file);
    const std::vector<SramMacro> srams = read_srams(library, file.where);
    const bool has_logic = std::ranges::any_of(library.body, is_logic);
    if (!has_logic && srams.empty())
      throw InputError(file.where, "it has no gates, and no cell with a memory group of type ram");
    if (has_logic) contents.logic.push_back(&file);
    contents.srams.insert(contents.srams.end(), srams.begin(), srams.end());
  }
  if (contents.logic.empty())
    throw InputError(files_.front().where,
                     "it has only memories; give --liberty for the gates of its process too");
  return contents;
}

}  // namespace weft
