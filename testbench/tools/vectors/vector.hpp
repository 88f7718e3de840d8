#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "expression/expression.hpp"
#include "input/node.hpp"
#include "plan/plan.hpp"
#include "report/comparison.hpp"
#include "report/outcome.hpp"

namespace weft {

using Constants = std::map<std::string, double>;

/// One change to a vector's scenario, which is run and judged under its name.
struct Variant {
  std::string name;
  Node changes;    ///< dotted keys and their values
  Node shortened;  ///< further ones, for the short run in lockstep
  Constants constants;
  int seeds = 1;
  int shortened_seeds = 1;  ///< of the short form, at tlm and at cycle
  Outcome status = Outcome::complete;
  std::vector<std::string> fidelities;  ///< those that can show it; empty for all
  Purpose purpose = Purpose::run;
  std::string refusal;  ///< if the scenario must be refused, some words of the error

  bool simulates() const { return purpose == Purpose::run && refusal.empty(); }
};

/// A figure of a vector's results, and the bounds that it must keep.
struct Expectation {
  struct Bound {
    std::string relation;  ///< equals, at_least, at_most, above or below
    Expression value;
  };

  std::string what;
  std::string basis;
  std::string unit;
  Expression measure;
  std::vector<Bound> bounds;  ///< none: the figure is only shown
  std::optional<Expression> within;
  std::vector<std::string> variants;  ///< judged for each of these; if none, once for them all
};

/// Some points of a table that was measured on a real machine. Each is run as a variant.
struct MeasuredTable {
  TableComparison comparison;  ///< with nothing simulated yet
  Expression measure;
  std::vector<std::string> variants;  ///< by point
  std::optional<double> most_error;   ///< of the mean; none if it is only shown
};

/// A scenario, its variants and what is expected of them. docs/vectors.md describes the file.
struct Vector {
  std::string name;
  std::string title;
  std::string source;
  std::vector<std::string> stated;
  std::vector<std::string> assumed;
  std::vector<std::string> notes;
  std::vector<std::string> fidelities;  ///< at full size, unless the user names one
  Node scenario;
  std::optional<Node> shortened;
  Constants constants;
  std::vector<Variant> variants;
  std::vector<Expectation> expectations;
  std::vector<MeasuredTable> measured;

  Node scenario_of(const Variant& variant, bool short_run) const;
};

/// Throws `InputError`.
Vector read_vector(const Node& document, const std::filesystem::path& file);

/// The files that a word of the command line means: a file, a folder, or a suite's name.
std::vector<std::filesystem::path> vector_files(const std::string& suite_or_file);

}  // namespace weft
