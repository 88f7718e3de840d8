#include "verilated/port_map.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "input/spelling.hpp"

namespace weft {
namespace {

bool is_numbered(const std::string& name) { return name.find('{') != std::string::npos; }

/// The name, with the port's number in the place of {} or {:02}.
std::string numbered(const std::string& name, int port) {
  static const RE2 kPlace(R"((?s)(.*?)\{(?::0([1-9]))?\}(.*))", RE2::Latin1);
  std::string before, digits, after;
  if (!RE2::FullMatch(name, kPlace, &before, &digits, &after)) return name;
  return fmt::format("{}{:0{}}{}", before, port, digits.empty() ? 1 : std::stoi(digits), after);
}

const char* name_of(Direction direction) {
  return direction == Direction::in ? "an input" : "an output";
}

/// The fields that a design can have as narrow as its sizes allow.
bool is_number(const std::string& field) {
  return field == "lane" || field == "tail" || field == "port";
}

}  // namespace

const PinSpec* PortMap::find(const std::string& name) const {
  const auto found = std::ranges::find(theirs_, name, &PinSpec::name);
  return found == theirs_.end() ? nullptr : &*found;
}

const PinSpec& PortMap::their_pin(const std::string& name, const Location& where) const {
  if (const PinSpec* pin = find(name)) return *pin;
  std::vector<std::string> names;
  for (const PinSpec& pin : theirs_) names.push_back(pin.name);
  throw InputError(where, fmt::format("{} has no pin {}; did you mean {}?", design_.top, name,
                                      nearest(name, names)));
}

std::vector<PortMap::Choice> PortMap::choices_given(const std::string& key) const {
  std::vector<Choice> choices;
  const auto given = design_.ports.find(key);
  if (given == design_.ports.end()) return choices;
  for (const std::string& name : given->second.values) {
    const bool is_inverted = name.starts_with('!');
    if (name != "none")
      choices.push_back({name.substr(is_inverted ? 1 : 0), is_inverted, given->second.where});
  }
  return choices;
}

std::vector<PortMap::Choice> PortMap::choices_for(const PinSpec& ours) const {
  if (design_.ports.contains(ours.name)) return choices_given(ours.name);
  std::vector<std::string> names = ours.usual;
  names.insert(names.begin(), ours.name);
  for (const std::string& name : names) {
    const bool is_inverted = name.starts_with('!');
    const Choice choice{name.substr(is_inverted ? 1 : 0), is_inverted, design_.where};
    if (find(numbered(choice.name, 0)) != nullptr) return {choice};
  }
  return {};
}

std::vector<const PinSpec*> PortMap::pins_of(const Choice& choice) const {
  std::vector<const PinSpec*> pins{&their_pin(numbered(choice.name, 0), choice.where)};
  while (is_numbered(choice.name)) {
    const PinSpec* next = find(numbered(choice.name, static_cast<int>(pins.size())));
    if (next == nullptr) break;
    pins.push_back(next);
  }
  return pins;
}

int PortMap::bits_of(const PinSpec& ours) const {
  const std::vector<Choice> choices = choices_for(ours);
  if (choices.empty()) return 0;
  int bits = 0;
  for (const PinSpec* pin : pins_of(choices.front())) bits += pin->width * std::max(pin->count, 1);
  return bits;
}

void PortMap::join(const PinSpec& ours, const PinSpec::Field& part, const Choice& choice,
                   std::vector<Joint>& joints) const {
  const std::string key = part.name.empty() ? ours.name : ours.name + '.' + part.name;
  const std::vector<const PinSpec*> pins = pins_of(choice);
  const int ports = std::max(ours.count, 1);
  const int pieces = static_cast<int>(pins.size()) * std::max(pins[0]->count, 1);
  // One vector may hold all the ports, the first in its lowest bits.
  const int share = pieces == 1 ? pins[0]->width / ports : pins[0]->width;
  const bool is_elastic = part.name.empty() ? ours.is_number : is_number(part.name);
  const auto is_like_first = [&](const PinSpec* pin) { return pin->width == pins[0]->width; };
  if ((pieces != 1 && pieces != ports) || share * ports != pieces * pins[0]->width ||
      (share != part.width && !is_elastic) || !std::ranges::all_of(pins, is_like_first)) {
    throw InputError(
        choice.where,
        fmt::format("{} has {} bits{}, and {} needs {}{}", choice.name, pins[0]->width,
                    pieces > 1 ? fmt::format(" for each of {} ports", pieces) : "", key,
                    is_elastic ? "an equal number" : std::to_string(part.width),
                    ours.count > 0 ? fmt::format(" for each of {} ports", ports) : ""));
  }
  for (int port = 0; port < ports; ++port) {
    const PinSpec& pin = *pins[pins.size() > 1 ? port : 0];
    if (pin.direction != Direction::unknown && pin.direction != ours.direction) {
      throw InputError(choice.where,
                       fmt::format("{} is {}, and {} needs {}", pin.name, name_of(pin.direction),
                                   key, name_of(ours.direction)));
    }
    joints.push_back({{ours.name, port, part.first},
                      {pin.name, pin.count > 1 ? port : 0, pieces == 1 ? port * share : 0},
                      std::min(share, part.width),
                      choice.is_inverted});
  }
}

std::vector<Joint> PortMap::joints_of(const PinSpec& ours) const {
  std::vector<Joint> joints;
  for (const PinSpec::Field& field : ours.fields) {
    for (const Choice& choice : choices_given(ours.name + '.' + field.name))
      join(ours, field, choice, joints);
  }
  if (!joints.empty() && !design_.ports.contains(ours.name)) return joints;
  for (const Choice& choice : choices_for(ours)) join(ours, {"", 0, ours.width}, choice, joints);
  if (!joints.empty() || ours.is_optional) return joints;
  throw InputError(design_.where,
                   fmt::format("{} has no pin for {}; name one under `ports`, as in {{{}: NAME}}",
                               design_.top, ours.name, ours.name));
}

void PortMap::refuse_unknown_keys(const PinTable& ours) const {
  std::vector<std::string> keys;
  for (const PinSpec& pin : ours) {
    keys.push_back(pin.name);
    for (const PinSpec::Field& field : pin.fields) keys.push_back(pin.name + '.' + field.name);
  }
  for (const auto& [key, entry] : design_.ports) {
    if (std::ranges::count(keys, key) != 0) continue;
    throw InputError(entry.where,
                     fmt::format("the {} interface has no pin {}; did you mean {}? The key is "
                                 "Weft's name, and the value is the design's",
                                 design_.interface, key, nearest(key, keys)));
  }
}

}  // namespace weft
