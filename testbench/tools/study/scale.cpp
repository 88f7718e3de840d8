#include "study/scale.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "study/textbook.hpp"

namespace weft {
namespace {

/// By default the search goes up to this many times the key's value, or the textbook's.
constexpr int kReach = 16;

}  // namespace

const Node* setting_at(const Node& settings, std::string_view key) {
  const std::string step(key.substr(0, key.find('.')));
  const Node* child = settings.find(step);
  if (const auto index = parse_number(step == "*" ? "0" : step);
      settings.kind == Node::Kind::list && index && *index >= 0 &&
      *index < settings.children.size()) {
    child = &settings.children[static_cast<std::size_t>(*index)];
  }
  return child == nullptr || step.size() == key.size()
             ? child
             : setting_at(*child, key.substr(step.size() + 1));
}

Scale::Scale(Node document, const Goal& goal) : document_(std::move(document)), goal_(goal) {
  const Quantity anchor = find_anchor();
  const Plan plan = resolve(document_with(anchor));
  if (setting_at(plan.settings, goal.key) == nullptr) {
    const auto why = std::ranges::find_if(plan.warnings, [](const std::string& text) {
      return text.find("no effect") != std::string::npos;
    });
    throw InputError(goal.where,
                     goal.key + " has no effect in this scenario" +
                         (why == plan.warnings.end() ? "" : why->substr(why->rfind(':'))));
  }
  for (const auto& given : {goal.from, goal.to, goal.step}) {
    if (given && given->dimension != anchor.dimension)
      throw InputError(goal.where, fmt::format("{} has values such as {}, and not such as {}",
                                               goal.key, anchor.text(), given->text()));
  }
  textbook_ = textbook_value(plan, goal.key);
  set_step(plan, anchor);

  const long double usual =
      std::max<long double>({anchor.value, textbook_ ? textbook_->value : 0,
                             goal.from ? goal.from->value : 0, kReach * step_.value});
  std::int64_t inside = number_of(anchor);
  if (!is_allowed(at(inside))) ++inside;
  low_ = goal.from ? number_of(*goal.from) : farthest_allowed(inside, 0);
  if (goal.from && at(low_).value < goal.from->value * (1 - 1e-12L)) ++low_;
  high_ = goal.to ? number_of(*goal.to)
                  : farthest_allowed(inside, number_of(anchor.with(kReach * usual)));
  if (low_ > high_)
    throw InputError(goal.where, fmt::format("there is no value to try from {} to {}",
                                             at(low_).text(), at(high_).text()));
  for (const std::int64_t end : {low_, high_}) resolve(document_at(end));
}

Quantity Scale::at(std::int64_t number) const {
  return step_.with(doubles_ ? std::exp2(static_cast<long double>(number)) : number * step_.value);
}

std::int64_t Scale::number_of(const Quantity& value) const {
  return static_cast<std::int64_t>(std::min(
      (doubles_ ? std::log2(std::max(value.value, 1.0L)) : value.value / step_.value) + 1e-9L,
      1e18L));
}

Node Scale::document_with(const Quantity& value) const {
  Node document = document_;
  document.set(goal_.key, parse_yaml(value.text(), goal_.where));
  return document;
}

bool Scale::is_allowed(const Quantity& value) const try {
  resolve(document_with(value));
  return true;
} catch (const InputError&) {
  return false;
}

/// A value that the key may have: its own or, where that is a word such as `auto`, any.
Quantity Scale::find_anchor() const {
  const Node settings = resolve(document_).settings;
  const Node* own = setting_at(settings, goal_.key);
  std::vector<std::string> texts{own != nullptr ? own->text : ""};
  for (const auto& bound : {goal_.from, goal_.to}) texts.push_back(bound ? bound->text() : "");
  texts.insert(texts.end(), {"256KiB", "8KiB", "4096", "8", "1", "1us", "100Gbps", "1GHz"});
  for (const std::string& text : texts) {
    if (const std::optional<Quantity> value = Quantity::parse(text); value && is_allowed(*value))
      return *value;
  }
  if (own == nullptr) resolve(document_with({nullptr, 1}));
  throw InputError(goal_.where,
                   goal_.key + " does not take a quantity; weft sweep can try its values");
}

void Scale::set_step(const Plan& plan, const Quantity& anchor) {
  step_ = anchor.with(1);
  if (anchor.dimension == &kPicoseconds) step_.value = 1000;
  if (anchor.dimension == &kBitsPerSecond) step_.value = 1e9;
  if (anchor.dimension == &kHertz) step_.value = 1e7;
  if (anchor.dimension == nullptr && (is_allowed(anchor.with(anchor.value + 0.01L)) ||
                                      is_allowed(anchor.with(anchor.value - 0.01L))))
    step_.value = 0.01L;
  const auto [switches, nics, key] = devices_of_key(plan, goal_.key);
  doubles_ = nics != nullptr && (key == "bitmap" || key == "part");
  if (anchor.dimension == &kBytes && switches != nullptr)
    step_.value = switches->spec.buffer().cell_bytes;
  if (nics != nullptr && key == "window") step_.value = nics->spec.payload;
  if (!goal_.step) return;
  if (doubles_ || goal_.step->value <= 0)
    throw InputError(goal_.where, doubles_ ? goal_.key + " takes only powers of two, and so no step"
                                           : "the step should be above 0");
  step_ = *goal_.step;
}

std::int64_t Scale::farthest_allowed(std::int64_t allowed, std::int64_t limit) const {
  if (is_allowed(at(limit))) return limit;
  while (std::abs(limit - allowed) > 1) {
    const std::int64_t middle = std::midpoint(allowed, limit);
    (is_allowed(at(middle)) ? allowed : limit) = middle;
  }
  return allowed;
}

}  // namespace weft
