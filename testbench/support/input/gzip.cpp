#include "input/gzip.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "input/input_error.hpp"
#include "input/units.hpp"

namespace weft {

std::string load_unpacked(const std::filesystem::path& file, std::size_t most_bytes) {
  const Location where = Location::of(file.string());
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(file.c_str(), "rb"), gzclose);
  if (!stream) throw InputError(where, fmt::format("cannot read it: {}", std::strerror(errno)));
  std::string bytes;
  std::string block(1 << 20, '\0');
  for (int count = 0; (count = gzread(stream.get(), block.data(), block.size())) > 0;) {
    bytes.append(block, 0, count);
    if (bytes.size() > most_bytes)
      throw InputError(where, "it is larger than the limit, " +
                                  kBytes.format(static_cast<std::int64_t>(most_bytes)));
  }
  int error = Z_OK;
  gzerror(stream.get(), &error);
  if (error == Z_ERRNO)
    throw InputError(where, fmt::format("cannot read it: {}", std::strerror(errno)));
  if (error != Z_OK) throw InputError(where, "it is gzipped, and is damaged or cut short");
  return bytes;
}

}  // namespace weft
