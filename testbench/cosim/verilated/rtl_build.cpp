#include "verilated/rtl_build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

#include "input/input_error.hpp"
#include "system/cache.hpp"
#include "system/forked_jobs.hpp"
#include "system/product_files.hpp"
#include "verilated/verilation.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

Effort asked_effort() {
  const char* quick = std::getenv("WEFT_QUICK_RTL");
  return quick != nullptr && std::string_view(quick) == "1" ? Effort::quick : Effort::full;
}

std::string name_for(const RtlDesign& design, Effort effort, const std::string& contents) {
  return fmt::format("{}-{}.so", design.top, digest_of(recipe_of(design, effort) + contents));
}

void announce(const RtlDesign& design) {
  fmt::print(stderr, "Verilating {} (once)\n", describe(design));
}

/// Verilator uses one core, so one design is Verilated while another is compiled.
void two_at_a_time(const std::vector<RtlDesign>& designs,
                   const std::function<void(const RtlDesign&)>& build) {
  run_forked(
      static_cast<int>(designs.size()), 2,
      [&](int index) {
        build(designs[index]);
        return std::string();
      },
      [](int /*index*/, const JobOutcome& outcome) {
        if (!outcome.succeeded) throw InputError(outcome.text);
      });
}

}  // namespace

fs::path rtl_folder(const fs::path& copy) {
  fs::path sources = fs::absolute(copy.empty() ? product_folder("rtl") : copy);
  if (is_regular_file(sources / kRtlFileList)) return sources;
  throw InputError(Location::of(sources.string()),
                   fmt::format("it has no {}; --rtl takes a copy of the rtl folder", kRtlFileList));
}

std::vector<fs::path> rtl_modules(const fs::path& sources) {
  std::vector<fs::path> files;
  std::istringstream list(read_file(sources / kRtlFileList));
  for (std::string file; list >> file;) {
    if (file.ends_with(".sv") && !file.ends_with("_pkg.sv")) files.push_back(sources / file);
  }
  return files;
}

std::string rtl_contents(const fs::path& sources) {
  const std::set<fs::path> kinds{".sv", ".svh", ".v", ".vh", ".f", ".vlt"};
  std::set<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(sources, fs::directory_options::follow_directory_symlink)) {
    if (entry.is_regular_file() && kinds.contains(entry.path().extension())) files.insert(entry);
  }
  std::string contents;
  for (const fs::path& file : files) {
    contents += file.lexically_relative(sources).string() + '\0' + read_file(file) + '\0';
  }
  return contents;
}

RtlBuilder::RtlBuilder(const fs::path& sources)
    : sources_(sources.empty() ? product_folder("rtl") : rtl_folder(sources)) {}

const RtlBuilder::Built& RtlBuilder::built(const RtlDesign& design) {
  if (const auto known = known_.find(design); known != known_.end()) return known->second;
  return known_.emplace(design, design.user ? build_users(design) : build_own(design))
      .first->second;
}

RtlBuilder::Built RtlBuilder::build_own(const RtlDesign& design) {
  const std::string fastest = file_name(design, Effort::full);
  for (const fs::path& folder : {prebuilt_models(), user_cache()}) {
    if (exists(folder / fastest)) return {folder / fastest};
  }
  return {build_in(user_cache(), design, asked_effort())};
}

// Only Verilator knows which files a list, an include or a library folder brings in. So it always
// runs, and what is kept is the compiler's much longer work.
RtlBuilder::Built RtlBuilder::build_users(const RtlDesign& design) const {
  const Verilation verilation(design, asked_effort(), sources_);
  const std::string code = verilation.generated_code();
  const fs::path library = user_cache() / name_for(design, asked_effort(), code);
  make_once(library, [&] {
    announce(design);
    fmt::print(stderr, "{}", verilation.warnings());
    return verilation.compile();
  });
  return {library, code.find(kStandInMark) != std::string::npos};
}

void RtlBuilder::build(const std::set<RtlDesign>& designs) {
  std::vector<RtlDesign> own;
  std::ranges::copy_if(designs, std::back_inserter(own),
                       [](const RtlDesign& design) { return !design.user; });
  two_at_a_time(own, [&](const RtlDesign& design) { build_own(design); });
  for (const RtlDesign& design : designs) built(design);
}

std::set<fs::path> RtlBuilder::prebuild(const std::set<RtlDesign>& designs) {
  two_at_a_time({designs.begin(), designs.end()}, [&](const RtlDesign& design) {
    build_in(prebuilt_models(), design, Effort::full);
  });
  std::set<fs::path> libraries;
  for (const RtlDesign& design : designs) {
    libraries.insert(prebuilt_models() / file_name(design, Effort::full));
  }
  return libraries;
}

std::string RtlBuilder::file_name(const RtlDesign& design, Effort effort) {
  if (contents_.empty()) contents_ = rtl_contents(sources_);
  return name_for(design, effort, contents_);
}

fs::path RtlBuilder::build_in(const fs::path& folder, const RtlDesign& design, Effort effort) {
  fs::path library = folder / file_name(design, effort);
  make_once(library, [&] {
    announce(design);
    return Verilation(design, effort, sources_).compile();
  });
  return library;
}

}  // namespace weft
