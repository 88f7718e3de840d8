#include "weft/policy/iterative_allocator.hpp"

namespace weft {
namespace {

/// iSLIP (McKeown, 1999): outputs grant and inputs accept by round robin. Pointers move only on a
/// match in the first iteration, which is what spreads them apart.
class Islip {
 public:
  Islip(int ports, Seed /*seed*/) : next_input_(ports), next_output_(ports) {}

  int grant(int output, const auto& inputs) const { return inputs.first_from(next_input_[output]); }
  int accept(int input, const auto& outputs) const {
    return outputs.first_from(next_output_[input]);
  }
  void matched(Pairing pair, int iteration) {
    if (iteration != 0) return;
    next_input_[pair.output] = pair.input + 1;
    next_output_[pair.input] = pair.output + 1;
  }

 private:
  std::vector<int> next_input_;
  std::vector<int> next_output_;
};

const bool kAdded = Allocators::add("islip", iterative_allocator<Islip>(AllocatorCode::islip));

}  // namespace
}  // namespace weft
