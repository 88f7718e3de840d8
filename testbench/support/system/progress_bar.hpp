#pragma once

#include <chrono>
#include <string>

namespace weft {

/// One line on standard error, and only if that is a terminal. It erases itself.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  bool visible() const { return visible_; }
  void show(double share, const std::string& detail);
  void erase();

 private:
  bool visible_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace weft
