#pragma once

#include <memory>
#include <vector>

#include "pins/driver.hpp"
#include "pins/pin_bank.hpp"
#include "pins/pin_device.hpp"

namespace weft {

/// The `cycle` model behind the pins of the RTL. It carries whatever payload it is given.
///
/// Its registers always hold the setup. It follows writes to routes and paths, and throws
/// std::invalid_argument at any other write that differs from the setup's.
class ReferenceDevice : public PinDevice {
 public:
  virtual const PinBank& pins() const = 0;
  /// A bit of an output is set here in the cycles in which the RTL must have the same value.
  virtual const PinBank& specified() const = 0;
  /// Those that give the RTL the same setup.
  virtual const std::vector<Write>& setup_writes() const = 0;
};

std::unique_ptr<ReferenceDevice> make_reference(const SwitchSetup& setup, int built_ports);
std::unique_ptr<ReferenceDevice> make_reference(const NicSetup& setup, int built_ports);

}  // namespace weft
