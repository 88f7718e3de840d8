#pragma once

#include <vector>

#include "weft/base/delay_line.hpp"
#include "weft/policy/bank_ring.hpp"
#include "weft/spec/pipelines.hpp"
#include "weft/spec/shared_layout.hpp"

namespace weft {

/// The banks of a core's shared memory, whose ring sees how full each is some cycles late.
class Banks {
 public:
  Banks(int ports, const SharedLayout& layout);

  /// False if that bank has no room for a largest packet.
  bool start_writing(int input, Cycle now);
  void stop_writing(int input, Cycle last) { ring_.stop_writing(input, last); }
  int bank_of(int input) const { return ring_.bank_of(input); }

  /// With a packet's admission.
  void fill(int bank, int cells, Cycle now) { filling_.push(now + kAdmittedToFill, {bank, cells}); }
  /// `free_at` is the first cycle in which the bank could be had again.
  void empty(int bank, int cells, Cycle free_at) { banks_[bank].emptying.push(free_at + 1, cells); }

 private:
  struct Bank {
    int fill = 0;
    DelayLine<int> emptying;
  };
  struct Cells {
    int bank;
    int cells;
  };

  int fill_of(int bank, Cycle now);

  int fill_limit_;
  BankRing ring_;
  std::vector<Bank> banks_;
  DelayLine<Cells> filling_;
};

}  // namespace weft
