#pragma once

// Which devices have the same settings, and the sections that those are read from.

#include <vector>

#include "plan/devices.hpp"

namespace weft {

/// Sorts the devices into classes, by their networks and by the entries under each `for`.
void read_classes(Section& root, Devices& plan);
/// Where no device is left to a section itself, records its first class's settings in it.
void record_unused_sections(Section& root, const Devices& plan);

/// One class of switches or routers. A kind that is not there still has its keys checked.
struct SwitchSection {
  Role role;
  bool present;
  Section& section;
  SwitchSpec& spec;
  const SwitchClass& devices;
};
struct NicSection {
  Section& section;
  NicSpec& spec;
  const NicClass& devices;
};

std::vector<SwitchSection> switch_sections(Section& root, Devices& plan);
std::vector<NicSection> nic_sections(Section& root, Devices& plan);
Section& section_of(Section& root, const DeviceClass& devices);
Section& packet_section(Section& root, const Devices& plan, int network);
/// For a key that holds for the whole fabric: the first section of that role that gives it, or else
/// the first. Refuses another that disagrees.
Section& section_for_all(Section& root, const Devices& plan, Role role, const Key& key);

}  // namespace weft
