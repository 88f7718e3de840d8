#pragma once

#include <algorithm>

namespace weft {

/// One stage's passes in a step, in Megatron-LM's order (arXiv 2104.04473): some forward passes,
/// then one forward and one backward in turn (1F1B), and last the backward ones that are left.
struct StageOrder {
  struct Pass {
    bool goes_forwards;
    int chunk;
    int micro_batch;
  };

  int stage;
  int stages;
  int chunks;
  int micro_batches;

  int passes() const { return 2 * each_way(); }

  Pass pass(int number) const {
    const int early =
        chunks == 1 ? stages - 1 - stage : 2 * (stages - 1 - stage) + (chunks - 1) * stages;
    const int ahead = std::min(early, each_way());
    if (number < ahead) return nth(true, number);
    if (number >= passes() - ahead) return nth(false, number - each_way());
    const int turn = (number - ahead) / 2;
    return (number - ahead) % 2 == 0 ? nth(true, ahead + turn) : nth(false, turn);
  }

 private:
  int each_way() const { return chunks * micro_batches; }

  /// As many micro-batches as there are stages go through a chunk, and then through the next.
  Pass nth(bool goes_forwards, int number) const {
    const int chunk = number / stages % chunks;
    return {goes_forwards, goes_forwards ? chunk : chunks - 1 - chunk,
            number / (stages * chunks) * stages + number % stages};
  }
};

}  // namespace weft
