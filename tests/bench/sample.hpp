#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/runs.hpp"

namespace weft::test {

/// One run of one program.
struct Sample {
  double work = 0;  ///< hops
  double seconds = 0;
  double peak_mib = 0;
  double outcome = 0;  ///< what shows that two runs did equal work

  double speed() const { return work / seconds; }
};

using Runner = std::function<Sample()>;

/// Runs of several programs, taken in turn so that each meets the same machine.
class Samples {
 public:
  Samples(int repeats, const std::vector<Runner>& runners);

  using Round = std::vector<Sample>;
  using Figure = std::function<double(const Round&)>;
  double median(const Figure& figure) const;
  /// "median (least-most)".
  std::string spread(const Figure& figure) const;
  /// Each field is the median of that runner's.
  Sample typical(int runner) const;

 private:
  std::vector<Round> rounds_;
};

/// Each throws std::runtime_error if the program does not say what it should.
ProgramResult must_succeed(const ProgramResult& result);
std::vector<double> numbers_in(const std::string& text, const std::string& pattern);
double last_number_in(const std::string& text, const std::string& pattern);

/// The whole process's CPU time. `work` and `outcome` are expressions on the result.
Runner weft_runner(const std::string& scenario, const std::string& work, const std::string& outcome,
                   const Settings& settings = {});
double wall_seconds(const std::function<void()>& work);

}  // namespace weft::test
