#include "system/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace weft {
namespace {

constexpr int kWidth = 30;
constexpr std::chrono::milliseconds kPause{100};

}  // namespace

ProgressBar::ProgressBar()
    : visible_(isatty(STDERR_FILENO) != 0), next_draw_(std::chrono::steady_clock::now() + kPause) {}

void ProgressBar::show(double share, const std::string& detail) {
  const auto now = std::chrono::steady_clock::now();
  if (!visible_ || now < next_draw_) return;
  next_draw_ = now + kPause;
  share = std::clamp(share, 0.0, 1.0);
  fmt::print(stderr, "\r[{:<{}}] {:3.0f}%  {}\033[K",
             std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth, 100 * share,
             detail);
  drawn_ = true;
}

void ProgressBar::erase() {
  if (drawn_) static_cast<void>(std::fputs("\r\033[K", stderr));
  drawn_ = false;
}

}  // namespace weft
