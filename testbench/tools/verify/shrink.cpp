#include "verify/shrink.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Cuts a failing case down to the least that still fails.
class Shrinker {
 public:
  Shrinker(Stimuli failing, const Constraints& constraints,
           const std::function<bool(const Stimuli&)>& fails)
      : best_(std::move(failing)), can_(constraints), fails_(fails) {}

  Stimuli shrink() {
    for (Stimuli before; before != best_;) {
      before = best_;
      remove_runs();
      close_gaps();
      for (std::size_t index = 0; index < best_.size(); ++index) simplify(index);
    }
    return best_;
  }

 private:
  bool accept(Stimuli trial) {
    std::ranges::stable_sort(trial, {}, &Stimulus::at);
    if (trial == best_ || !fails_(trial)) return false;
    best_ = std::move(trial);
    return true;
  }

  /// Delta debugging: halves first, and single stimuli last.
  void remove_runs() {
    for (std::size_t length = std::bit_floor(best_.size()); length > 0; length /= 2) {
      for (std::size_t end = best_.size(); end >= length; end -= length) {
        Stimuli trial = best_;
        trial.erase(trial.begin() + (end - length), trial.begin() + end);
        accept(trial);
      }
    }
  }

  /// Brings all that follows a stimulus forward, so that it keeps its own timing.
  void close_gaps() {
    for (std::size_t index = 0; index < best_.size(); ++index) {
      const auto gap = [&] { return best_[index].at - (index == 0 ? 0 : best_[index - 1].at); };
      for (Cycle step = gap(); step > 0; step = std::min(step / 2, gap())) {
        Stimuli trial = best_;
        for (std::size_t later = index; later < trial.size(); ++later) trial[later].at -= step;
        if (accept(trial)) step *= 2;
      }
    }
  }

  template <class Number>
  void lower(std::size_t index, Number Stimulus::* field, Number least, Number unit = 1) {
    const auto room = [&] { return (best_[index].*field - least) / unit; };
    for (Number step = room(); step > 0; step = std::min<Number>(step / 2, room())) {
      Stimuli trial = best_;
      trial[index].*field -= step * unit;
      if (accept(trial)) step *= 2;
    }
  }

  void simplify(std::size_t index) {
    Stimuli plain = best_;
    plain[index].is_bad = false;
    plain[index].percent = 100;
    accept(plain);
    lower(index, &Stimulus::gap, 0);
    lower(index, &Stimulus::lane, 0);
    lower(index, &Stimulus::cycles, Cycle{1});
    // Whole beats first, since a fault may hang on what is left over.
    for (const int unit : {can_.beat_bytes, can_.byte_step})
      lower(index, &Stimulus::bytes, can_.least_bytes, unit);
  }

  Stimuli best_;
  const Constraints& can_;
  const std::function<bool(const Stimuli&)>& fails_;
};

}  // namespace

Stimuli shrink(Stimuli failing, const Constraints& constraints,
               const std::function<bool(const Stimuli&)>& fails) {
  return Shrinker(std::move(failing), constraints, fails).shrink();
}

}  // namespace weft
