#include "traces/chakra_files.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <zlib.h>

#include <cstring>
#include <map>
#include <memory>
#include <optional>

#include "input/input_error.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMostMessageBytes = 64 << 20;
constexpr std::uint64_t kMostFileBytes = std::uint64_t{4} << 30;

struct Name {
  std::string prefix;
  int rank;
  std::string ending;
};

std::optional<Name> name_of(const fs::path& file) {
  static const RE2 kForm(R"((?i)(.*)\.(\d{1,6})(\.et(?:\.gz)?))", RE2::Latin1);
  Name name{};
  if (!RE2::FullMatch(file.filename().native(), kForm, &name.prefix, &name.rank, &name.ending))
    return std::nullopt;
  return name;
}

}  // namespace

ChakraFiles find_chakra_files(const fs::path& given) {
  std::error_code ignored;
  const bool is_folder = is_directory(given, ignored);
  const fs::path folder = is_folder ? given : given.parent_path();
  std::optional<Name> first = is_folder ? std::nullopt : name_of(given);
  const std::string prefix = first ? first->prefix : given.filename().string();
  std::map<int, fs::path> found;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    const std::optional<Name> name = name_of(entry.path());
    if (!name || (!is_folder && name->prefix != prefix)) continue;
    if (!first) first = name;
    if (name->prefix != first->prefix)
      throw InputError(Location::of(given.string()),
                       "this folder has several traces; name a file of one");
    if (const auto [other, is_new] = found.emplace(name->rank, entry.path()); !is_new) {
      throw InputError(Location::of(std::min(other->second, entry.path()).string()),
                       fmt::format("rank {} has another file too, {}; keep one", name->rank,
                                   std::max(other->second, entry.path()).filename().string()));
    }
  }
  ChakraFiles files;
  if (found.empty()) return files;
  for (auto file = found.begin(); file != found.end() && file->first == std::ssize(files.by_rank);
       ++file)
    files.by_rank.push_back(file->second);
  files.next = folder / fmt::format("{}.{}{}", first->prefix, files.by_rank.size(),
                                    name_of(found.begin()->second)->ending);
  if (files.by_rank.size() < found.size() || (name_of(given) && !exists(given, ignored))) {
    throw InputError(
        Location::of(files.next.string()),
        fmt::format("rank {} is missing: there is no such file", files.by_rank.size()));
  }
  return files;
}

void for_each_message(const fs::path& file, const std::function<void(std::string_view)>& visit) {
  const Location where = Location::of(file.string());
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(file.c_str(), "rb"), gzclose);
  if (!stream) throw InputError(where, fmt::format("cannot read it: {}", std::strerror(errno)));
  std::string message;
  std::uint64_t total = 0;
  for (int number = 1;; ++number) {
    const auto refuse = [&](const char* why) {
      throw InputError(where,
                       fmt::format("message {} {}; is this a whole Chakra trace?", number, why));
    };
    // Its length comes first, in groups of seven bits.
    std::uint64_t length = 0;
    for (int shift = 0, byte = 0x80; (byte & 0x80) != 0; shift += 7) {
      byte = gzgetc(stream.get());
      int error = Z_OK;
      if (byte < 0) gzerror(stream.get(), &error);
      if (byte < 0 && shift == 0 && number > 1 && error == Z_OK) return;
      if (byte < 0) refuse("is cut short");
      length |= std::uint64_t{byte & 0x7fU} << shift;
      if (length > kMostMessageBytes || shift > 28) refuse("is longer than the limit, 64 MiB");
    }
    total += length + 1;
    if (total > kMostFileBytes) throw InputError(where, "it is larger than the limit, 4 GiB");
    message.resize(length);
    if (gzread(stream.get(), message.data(), static_cast<unsigned>(length)) !=
        static_cast<int>(length))
      refuse("is cut short");
    visit(message);
  }
}

}  // namespace weft
