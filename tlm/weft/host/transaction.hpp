#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "weft/host/driver.h"
#include "weft/spec/nic_spec.hpp"

namespace weft {

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(weft_work) == 64 && sizeof(weft_receive) == 32 &&
              sizeof(weft_completion) == 32);

/// The header of an operation on another host's memory. It starts the body of every data packet, so
/// each can be placed as it comes.
struct Transaction {
  std::uint8_t opcode = 0;
  std::uint8_t status = WEFT_OK;  ///< in the requester's terms
  std::uint16_t queue = 0;
  std::uint32_t length = 0;   ///< of the operation
  std::uint64_t address = 0;  ///< at the responder
  std::uint64_t offset = 0;   ///< of this packet's data
  std::uint64_t reserved = 0;
};
static_assert(sizeof(Transaction) == kTransactionBytes);

/// The data of an atomic's request.
struct Operands {
  std::uint64_t operand;
  std::uint64_t compare;
};

template <class Plain>
Bytes bytes_of(const Plain& value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

/// Bytes that are missing count as zero.
template <class Plain>
Plain value_in(std::span<const std::byte> bytes) {
  Plain value{};
  std::copy_n(bytes.begin(), std::min(bytes.size(), sizeof value),
              reinterpret_cast<std::byte*>(&value));
  return value;
}

inline Transaction transaction_of(const Packet& packet) {
  return value_in<Transaction>(*packet.body);
}
inline std::span<const std::byte> data_of(const Packet& packet) {
  return std::span(*packet.body).subspan(kTransactionBytes);
}

constexpr bool is_atomic(std::uint64_t opcode) {
  return opcode >= WEFT_SWAP && opcode <= WEFT_FETCH_XOR;
}
constexpr bool suits_atomic(std::uint64_t address, std::uint64_t length) {
  return (length == 4 || length == 8) && address % length == 0;
}

constexpr bool is_global(std::uint64_t address) { return address >> 63 != 0; }
constexpr std::uint16_t host_in(std::uint64_t global) {
  return static_cast<std::uint16_t>(global >> WEFT_OFFSET_BITS);
}
constexpr std::uint64_t offset_in(std::uint64_t global) {
  return global & ((std::uint64_t{1} << WEFT_OFFSET_BITS) - 1);
}

}  // namespace weft
