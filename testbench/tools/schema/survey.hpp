#pragma once

#include <map>
#include <set>
#include <string>

#include "input/form.hpp"

namespace weft {

inline constexpr const char* kEveryItem = "*";

/// All the forms in which the loader has been seen to take a key.
struct SurveyedKey {
  std::set<Form::Kind> kinds;
  std::set<std::string> options;
  std::map<std::string_view, const Dimension*> dimensions;  ///< by their examples
  std::map<std::string, SurveyedKey> children;

  bool has(Form::Kind kind) const { return kinds.contains(kind); }
};

/// Reads the scenarios of vectors/schema. Each key that turns up is tried with a word, a map, a
/// list and each of its options, which brings up more.
SurveyedKey survey_keys();

}  // namespace weft
