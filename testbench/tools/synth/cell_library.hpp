#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "input/text_file.hpp"
#include "synth/sram.hpp"

namespace weft {

/// The Liberty files of one process. The order in which they are given changes nothing.
class CellLibrary {
 public:
  /// With no files, it is the default library. Throws `InputError`.
  explicit CellLibrary(std::vector<std::filesystem::path> files);

  /// The files' names.
  const std::string& name() const { return name_; }
  /// Changes when any of them does.
  std::string digest() const;

  /// What the files hold.
  struct Contents {
    std::vector<const TextFile*> logic;  ///< the files that have gates or flip-flops
    std::vector<SramMacro> srams;
  };
  /// Throws `InputError`.
  Contents parse() const;

 private:
  std::string name_;
  std::vector<TextFile> files_;
};

}  // namespace weft
