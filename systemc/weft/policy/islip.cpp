#include "weft/policy/iterative_allocator.hpp"

namespace weft {
namespace {

/// iSLIP (McKeown, 1999): outputs grant and inputs accept by round robin. Pointers move only on a
/// match in the first iteration, which is what spreads them apart. Ranked lanes have a pointer
/// each, or the grants of one would keep sending another to the same input.
class Islip {
 public:
  Islip(int ports, Seed /*seed*/)
      : next_input_(static_cast<std::size_t>(ports) * kMaxLanes), next_output_(ports) {}

  int grant(int output, int lane, const auto& inputs) const {
    return inputs.first_from(next_input_[pointer(output, lane)]);
  }
  int accept(int input, const auto& outputs) const {
    return outputs.first_from(next_output_[input]);
  }
  void matched(Pairing pair, int lane, int iteration) {
    if (iteration != 0) return;
    next_input_[pointer(pair.output, lane)] = static_cast<std::uint16_t>(pair.input + 1);
    next_output_[pair.input] = pair.output + 1;
  }

 private:
  std::size_t pointer(int output, int lane) const { return lane * next_output_.size() + output; }

  std::vector<std::uint16_t> next_input_;
  std::vector<int> next_output_;
};

const bool kAdded = Allocators::add("islip", iterative_allocator<Islip>());

}  // namespace
}  // namespace weft
