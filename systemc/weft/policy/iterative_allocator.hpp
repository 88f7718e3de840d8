#pragma once

#include <memory>
#include <vector>

#include "weft/policy/allocator.hpp"

namespace weft {

/// Request, grant, accept, repeated on the ports still unmatched. `Choices` supplies
/// grant(output, inputs), accept(input, outputs), matched(pair, iteration) and matched_alone(pair).
template <class Choices>
class IterativeAllocator final : public Allocator {
 public:
  IterativeAllocator(int ports, int iterations, Seed seed)
      : choices_(ports, seed),
        iterations_(iterations),
        granted_(ports),
        matched_(ports),
        grants_(ports, PortSet(ports)) {}

  static std::unique_ptr<Allocator> make(int ports, int iterations, Seed seed) {
    return std::make_unique<IterativeAllocator>(ports, iterations, seed);
  }

  void allocate(Requests& requests, std::vector<Pairing>& pairs) override {
    matched_.clear();
    for (int iteration = 0; iteration < iterations_ && !requests.outputs.empty(); ++iteration) {
      requests.outputs.for_each([&](int output) {
        PortSet& inputs = requests.inputs[output];
        inputs -= matched_;
        if (inputs.empty()) return requests.outputs.remove(output);
        const int input = choices_.grant(output, inputs);
        grants_[input].add(output);
        granted_.add(input);
      });
      granted_.for_each([&](int input) {
        const Pairing pair{input, choices_.accept(input, grants_[input])};
        choices_.matched(pair, iteration);
        pairs.push_back(pair);
        requests.outputs.remove(pair.output);
        grants_[input].clear();
      });
      matched_ |= granted_;
      granted_.clear();
    }
  }

  void allocate_alone(Pairing pair) override { choices_.matched_alone(pair); }

 private:
  Choices choices_;
  int iterations_;
  PortSet granted_;
  PortSet matched_;
  std::vector<PortSet> grants_;  // by input
};

}  // namespace weft
