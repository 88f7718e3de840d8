#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "weft/base/integer.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

/// Holds back a NIC's credit until its host has freed the payload. A packet's credit goes back once
/// the NIC has freed its header and the host its payload: each lane's total is the lesser of
/// theirs.
class CreditGate {
 public:
  explicit CreditGate(int lanes) : lanes_(lanes) {}

  void free_headers(const Credit& freed) {
    Account& account = accounts_[freed.lane];
    account.headers = wrap<kCreditBits>(freed.total - account.told);
  }
  void free_payload(int lane) { ++accounts_[lane].payloads; }

  /// The new credit of the lowest lane that has any.
  Credit take() {
    for (int lane = 0; lane < lanes_; ++lane) {
      auto& [told, headers, payloads] = accounts_[lane];
      const std::uint32_t news = std::min(headers, payloads);
      if (news == 0) continue;
      told = wrap<kCreditBits>(told + news);
      headers -= news;
      payloads -= news;
      return {.valid = true, .lane = static_cast<std::uint8_t>(lane), .total = told};
    }
    return {};
  }

 private:
  struct Account {
    std::uint32_t told = kFirstCreditTotal;
    std::uint32_t headers = 0;  // these two are freed, and not yet returned as credit
    std::uint32_t payloads = 0;
  };

  int lanes_;
  std::array<Account, kMaxLanes> accounts_;
};

}  // namespace weft
