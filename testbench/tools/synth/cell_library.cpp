#include "synth/cell_library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "input/encoding.hpp"
#include "input/gzip.hpp"
#include "system/cache.hpp"

namespace weft {
namespace {

constexpr const char* kUsualLibrary = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";
constexpr std::size_t kMostLibertyBytes = std::size_t{1} << 30;

/// The different functions of its gates and flip-flops.
std::set<std::string_view> functions_of(const LibertyStatement& library) {
  std::set<std::string_view> functions;
  for (const LibertyStatement* pin : library.all("pin"))
    functions.insert(pin->value_of("function"));
  functions.erase("");
  return functions;
}

/// Refuses files that are not of one process and corner.
class CornerCheck {
 public:
  void add(const TextFile& file, const LibertyStatement& library, bool has_logic) {
    for (const LibertyStatement& cell : library.body) {
      if (cell.name != "cell" || cell.values.empty()) continue;
      const auto [known, is_new] = files_by_cell_.emplace(cell.values.front(), &file);
      if (is_new || known->second == &file) continue;
      throw InputError({file.where.file, cell.line},
                       fmt::format("the cell {} is also in {}; give the files of one corner",
                                   in_quotes(known->first), *known->second->where.file));
    }
    // An SRAM may have a supply of its own.
    const double volts = std::strtod(std::string(library.value_of("nom_voltage")).c_str(), nullptr);
    if (!has_logic || volts == 0) return;
    if (first_ == nullptr) std::tie(first_, volts_) = std::pair(&file, volts);
    if (volts != volts_) {
      throw InputError(file.where, fmt::format("its nom_voltage is {}, and that of {} is {}; give "
                                               "the files of one process and corner",
                                               volts, *first_->where.file, volts_));
    }
  }

 private:
  std::map<std::string_view, const TextFile*> files_by_cell_;
  const TextFile* first_ = nullptr;
  double volts_ = 0;
};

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
  CornerCheck corner;
  std::map<const TextFile*, std::size_t> functions;
  bool has_flip_flops = false;
  for (const TextFile& file : files_) {
    const LibertyStatement library = parse_liberty(file);
    const std::vector<SramMacro> srams = read_srams(library, file.where);
    functions[&file] = functions_of(library).size();
    const bool has_logic = functions[&file] > 0 && srams.size() < library.all("cell").size();
    if (!has_logic && srams.empty())
      throw InputError(file.where, "it has no gates, and no cell with a memory group of type ram");
    corner.add(file, library, has_logic);
    has_flip_flops |= !library.all("ff").empty();
    if (has_logic) contents.logic.push_back(&file);
    contents.srams.insert(contents.srams.end(), srams.begin(), srams.end());
  }
  // ABC fails if the first file that it reads has few kinds of gate.
  std::ranges::sort(contents.logic, std::greater{}, [&](const TextFile* file) {
    return std::pair(functions.at(file), std::string_view(file->text));
  });
  if (contents.logic.empty())
    throw InputError(files_.front().where,
                     "it has only memories; give --liberty for the gates of its process too");
  if (!has_flip_flops)
    throw InputError(
        "weft: the cell library has no flip-flops; give --liberty for each file of the process");
  return contents;
}

}  // namespace weft
