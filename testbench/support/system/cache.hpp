#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace weft {

/// Where the user's Verilated models, synthesis figures and unfinished sweeps are kept.
std::filesystem::path user_cache();

/// A name for some contents.
std::string digest_of(const std::string& contents);
/// Changes when the file is replaced, at no cost in reading it.
std::string stamp_of(const std::filesystem::path& file);

/// Writes what `make` returns to the file, unless that exists. Processes side by side wait for one
/// of them to make it.
void make_once(const std::filesystem::path& file, const std::function<std::string()>& make);

}  // namespace weft
