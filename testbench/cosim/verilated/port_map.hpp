#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pins/pin_table.hpp"
#include "plan/design.hpp"

namespace weft {

/// Some bits of an interface's pin, joined to as many of a design's.
struct Joint {
  struct End {
    std::string pin;
    int element = 0;
    int first = 0;
  };

  End ours;
  End theirs;
  int width = 1;
  bool is_inverted = false;
};

/// Finds the pins of a user's design that stand for those of an interface. Throws `InputError`.
class PortMap {
 public:
  /// Keeps a reference to both.
  PortMap(const Design& design, const PinTable& theirs) : design_(design), theirs_(theirs) {}

  /// Over all ports, for a pin whose width is still to be settled; 0 if the design lacks it.
  int bits_of(const PinSpec& ours) const;
  /// None if the design lacks an optional pin.
  std::vector<Joint> joints_of(const PinSpec& ours) const;
  /// Refuses a key of `ports` that names nothing in the table.
  void refuse_unknown_keys(const PinTable& ours) const;
  const PinSpec& their_pin(const std::string& name, const Location& where) const;

 private:
  struct Choice {
    std::string name;  // may hold a place for the port's number
    bool is_inverted = false;
    Location where;
  };

  const PinSpec* find(const std::string& name) const;
  std::vector<Choice> choices_for(const PinSpec& ours) const;
  std::vector<Choice> choices_given(const std::string& key) const;
  std::vector<const PinSpec*> pins_of(const Choice& choice) const;
  void join(const PinSpec& ours, const PinSpec::Field& part, const Choice& choice,
            std::vector<Joint>& joints) const;

  const Design& design_;
  const PinTable& theirs_;
};

}  // namespace weft
