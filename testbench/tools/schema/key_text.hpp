#pragma once

#include <map>
#include <string>
#include <vector>

#include "input/key.hpp"
#include "weft/congestion/congestion_control.hpp"

namespace weft {

/// The words that a key takes, whatever else it does.
std::vector<std::string> words_of(const Key& key);
/// What it takes, and its default, as Markdown.
std::string values_text(const Key& key);
std::string default_text(const Key& key);
std::string values_text(const Tunable& tunable);
std::string default_text(const Tunable& tunable);
/// A number of the key's type, as a scenario gives it.
std::string number_text(const Key& key, long double number);

/// The tables of keys that the manual shows, as Markdown, by name. A congestion control's is
/// `nic.NAME`.
std::map<std::string, std::string> manual_tables();

}  // namespace weft
