#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expression/condition.hpp"
#include "expression/quantity.hpp"
#include "plan/overrides.hpp"
#include "study/axis.hpp"
#include "synth/synthesis.hpp"

namespace weft {

/// What `weft size` looks for.
struct Goal {
  std::string key;
  Location where;
  Condition until;
  std::optional<Quantity> from;
  std::optional<Quantity> to;
  std::optional<Quantity> step;
};

/// A scenario, and the points around it that `weft sweep` or `weft size` visits.
struct Study {
  struct Case {
    std::string name;
    Node changes;  ///< a map from dotted keys
    Goal goal;
  };
  struct Column {
    std::string name;
    Expression value;
  };
  struct Aim {
    std::string column;
    bool maximises;
    Location where;
  };

  std::string title;
  Node scenario;
  Overrides overrides;
  std::vector<Case> cases;  ///< one with no name, if the study has none
  std::vector<Axis> axes;
  int seeds = 1;
  std::vector<Column> columns;
  std::vector<Aim> pareto;
  bool finds_saturation = false;
  SynthesisOptions synthesis;
  std::vector<std::string> warnings;

  /// The case varies slowest, and the last axis fastest.
  int points() const;
  const Case& case_of(int point) const;
  const Axis::Value& value_of(int point, std::size_t axis) const;
  /// Seeds count on from the scenario's own. Throws `InputError`.
  Node document_of(int point, int seed) const;
  /// Throws `InputError` if a setting would replace one that a row is labelled with.
  void refuse_overlaps() const;
  /// At any of its points.
  std::vector<std::filesystem::path> named_files() const;
  /// Changes with anything that could change a run's figures, this program included.
  std::string fingerprint() const;
};

/// The command line's share of a study, which replaces that of the file.
struct StudyFlags {
  std::vector<std::string> vary;
  std::vector<std::string> columns;
  std::string pareto;
  int seeds = 0;
  bool saturation = false;
  std::string find;
  std::string until;
  std::string from;
  std::string to;
  std::string step;
};

/// `section` is the file's `study`, which may be null. Throws `InputError`.
Study read_study(Node scenario, const Node& section, const StudyFlags& flags, bool is_sizing);

}  // namespace weft
