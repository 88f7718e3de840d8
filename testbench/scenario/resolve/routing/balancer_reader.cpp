#include <bit>
#include <cmath>

#include "keys/switch_keys.hpp"
#include "resolve/routing/stage.hpp"

namespace weft {

void read_sampling(Section& section, SwitchSpec& spec) {
  namespace key = keys::switch_;
  if (balancer_of(spec).load != PortLoad::sampled) {
    for (const Key* unused : std::initializer_list<const Key*>{
             &key::kSampleInterval, &key::kSampleExponent, &key::kQueueWeight, &key::kLoadBands})
      section.ignore(*unused, "balancing " + spec.balancing + " takes no samples");
    return;
  }
  spec.sampling = {
      .interval = section.read(key::kSampleInterval),
      .exponent = section.read(key::kSampleExponent),
      .queue_sixteenths = static_cast<int>(std::lround(16 * section.read(key::kQueueWeight))),
      .bands = section.read(key::kLoadBands)};
}

void read_flowlets(Section& section, SwitchSpec& spec) {
  namespace key = keys::switch_;
  if (balancer_of(spec).reorders != Reordering::after_gaps) {
    section.ignore(key::kFlowletGap, "balancing is not by flowlet");
    section.ignore(key::kFlowTable, "balancing is not by flowlet");
    return;
  }
  spec.flowlets = {section.read(key::kFlowletGap), section.read(key::kFlowTable)};
  if (!std::has_single_bit(static_cast<unsigned>(spec.flowlets.entries)))
    section.refuse(key::kFlowTable, "should be a power of two");
}

}  // namespace weft
