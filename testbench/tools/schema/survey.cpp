#include "schema/survey.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <deque>

#include "plan/scenario.hpp"
#include "system/product_files.hpp"

namespace weft {
namespace {

class Survey {
 public:
  void explore(const Node& start) {
    for (untried_.push_back(start); !untried_.empty(); untried_.pop_front()) try {
        read_scenario(untried_.front(), Purpose::run, std::bind_front(&Survey::note, this));
      } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it has shown its keys by then
      }
  }

  SurveyedKey root;

 private:
  /// Null below a map whose keys are the user's.
  SurveyedKey* key_at(const std::string& path) {
    std::vector<std::string> steps;
    SurveyedKey* key = &root;
    for (const std::string& step : boost::split(steps, path, boost::is_any_of("."))) {
      if (key->has(Form::Kind::open_map) && !key->children.contains(step)) return nullptr;
      key = &key->children[parse_number(step) ? kEveryItem : step];
    }
    return key;
  }

  void note(const std::string& path, const Form& form) {
    SurveyedKey* key = key_at(path);
    if (key == nullptr) return;
    const auto try_as = [&](const std::string& yaml) {
      Node document = untried_.front();
      document.set(path, parse_yaml(yaml, Location::of("--survey", 1)));
      untried_.push_back(std::move(document));
    };
    if (!form.stand_in.empty()) try_as(form.stand_in);
    if (key->kinds.empty()) {
      for (const char* yaml : {"2", "{}", "[{}]"}) try_as(yaml);
    }
    key->kinds.insert(form.kind);
    for (const std::string& option : form.options) {
      if (key->options.insert(option).second) try_as(option);
    }
    if (form.dimension != nullptr) key->dimensions[form.dimension->examples] = form.dimension;
  }

  std::deque<Node> untried_;
};

}  // namespace

SurveyedKey survey_keys() {
  Survey survey;
  for (const Node& start : load_yaml(product_folder("vectors/schema") / "starts.yaml").children)
    survey.explore(start);
  return survey.root;
}

}  // namespace weft
