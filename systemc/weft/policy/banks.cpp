#include "weft/policy/banks.hpp"

namespace weft {

Banks::Banks(int ports, const SharedLayout& layout)
    : fill_limit_(layout.fill_limit), ring_(ports, layout.banks), banks_(layout.banks) {}

bool Banks::start_writing(int input, Cycle now) {
  filling_.drain(now, [&](const Cells& added) { banks_[added.bank].fill += added.cells; });
  const int bank = ring_.start_writing(input, now, [&](int each) { return fill_of(each, now); });
  return banks_[bank].fill <= fill_limit_;
}

int Banks::fill_of(int number, Cycle now) {
  Bank& bank = banks_[number];
  bank.emptying.drain(now, [&](int cells) { bank.fill -= cells; });
  return bank.fill;
}

}  // namespace weft
