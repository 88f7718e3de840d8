#pragma once

#include <boost/json/object.hpp>
#include <map>

#include "report/junit.hpp"
#include "study/point_run.hpp"
#include "study/study.hpp"

namespace weft {

/// Gathers the runs of a study, in any order, into the table that docs/sweeps.md describes.
class StudyTable {
 public:
  /// Keeps a reference to `study`.
  StudyTable(const Study& study, int runs_a_point) : study_(study), runs_a_point_(runs_a_point) {}

  /// True if it ends a row.
  bool add(int number, PointRun run);
  /// The table, with the rows that are finished.
  boost::json::object json() const;
  /// One for each of those rows.
  std::vector<TestCase> test_cases(const std::string& group) const;
  std::vector<Outcome> outcomes() const;
  /// The error, if every point is refused or a column has had one in every run.
  std::optional<std::string> shared_mistake() const;

 private:
  struct Row {
    Outcome status;
    std::string reason;
    boost::json::object fields;
    double accepted = 0;
    bool is_broken = false;
    bool is_filling = false;  // so it accepts more than it can keep up
  };

  Row row_of(int point, const std::map<int, PointRun>& runs) const;
  void mark_pareto_front(boost::json::array& rows) const;
  boost::json::array saturation() const;

  const Study& study_;
  int runs_a_point_;
  std::map<int, std::map<int, PointRun>> unfinished_;  // by point and run
  std::map<int, Row> rows_;
  std::map<std::size_t, std::optional<std::string>> errors_;  // by column; none once it has worked
};

/// RFC 4180, with a unit in the name of each key that has one.
std::string to_csv(const boost::json::object& table);
std::string summarise_table(const boost::json::object& table, const std::vector<Outcome>& outcomes);

}  // namespace weft
