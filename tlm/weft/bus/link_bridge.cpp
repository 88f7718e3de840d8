#include "weft/bus/link_bridge.hpp"

#include <fmt/format.h>

#include <vector>

namespace weft {
namespace {

/// Enough that it is the packets which run out first.
int depth_of(const HostLinkSpec& spec) { return 4 * spec.outstanding + 1024; }

}  // namespace

LinkBridge::LinkBridge(const char* from, const char* to, const HostLinkSpec& spec, LinkWire& out,
                       LinkWire& back)
    : spec_(spec),
      out_(out),
      back_(back),
      near_(from, depth_of(spec), std::bind_front(&LinkBridge::serve, this),
            [this](tlm::tlm_generic_payload& payload) {
              return far_.socket()->transport_dbg(payload);
            }),
      far_(to) {}

LinkBridge::Part LinkBridge::Line::take(int most) {
  --room;
  std::shared_ptr<Transfer> transfer = transfers.front();
  const std::uint64_t address = transfer->access.address() + transfer->begun;
  const std::span<std::byte> rest = transfer->access.data().subspan(transfer->begun);
  const std::size_t bytes = std::min<std::size_t>(rest.size(), most - address % most);
  transfer->begun += bytes;
  if (bytes == rest.size()) transfers.pop_front();
  return {std::move(transfer), address, rest.first(bytes)};
}

void LinkBridge::serve(const TargetPort::Access& access) {
  const bool is_write = access.is_write();
  (is_write ? writes_ : reads_).transfers.push_back(std::make_shared<Transfer>(Transfer{access}));
  is_write ? send_writes() : send_reads();
}

void LinkBridge::end(const Part& part) {
  Transfer& transfer = *part.transfer;
  transfer.ended += part.data.size();
  if (transfer.ended == transfer.access.data().size()) transfer.access.finish(transfer.status);
}

void LinkBridge::send_writes() {
  while (writes_.can_send()) {
    const Part part = writes_.take(spec_.payload);
    const auto copy =
        std::make_shared<const std::vector<std::byte>>(part.data.begin(), part.data.end());
    const auto arrived = [this, copy, address = part.address] {
      far_.write(address, *copy, [this, copy, address](auto status) { land(address, status); });
    };
    const auto left = [this, part] {
      ++writes_left_;
      end(part);
    };
    out_.send(LinkWire::Class::write, {copy->size(), arrived, left});
  }
}

void LinkBridge::land(std::uint64_t address, tlm::tlm_response_status status) {
  ++writes_landed_;
  call_followers();
  call_after(spec_.latency, [this] {
    ++writes_.room;
    send_writes();
  });
  if (status == tlm::TLM_OK_RESPONSE) return;
  SC_REPORT_WARNING(
      "weft/posted-write",
      fmt::format("{}: the write to {:#x} has failed, and its initiator cannot be told",
                  far_.socket().name(), address)
          .c_str());
}

void LinkBridge::send_reads() {
  while (reads_.can_send()) {
    const auto arrived = [this, part = reads_.take(spec_.request)] {
      far_.read(part.address, part.data, [this, part](auto status) { complete(part, status); });
    };
    out_.send(LinkWire::Class::read, {0, arrived});
  }
}

void LinkBridge::complete(const Part& part, tlm::tlm_response_status status) {
  std::size_t left = part.data.size();
  if (status != tlm::TLM_OK_RESPONSE) {
    part.transfer->status = status;
    left = 0;
  }
  for (const std::size_t most = spec_.payload; left > most; left -= most)
    back_.send(LinkWire::Class::completion, {most});
  const auto arrived = [this, part] {
    ++reads_.room;
    end(part);
    send_reads();
  };
  back_.send(LinkWire::Class::completion, {left, arrived});
}

void LinkBridge::follow_writes(Alarms::Call call) {
  call_after(spec_.latency, [this, writes = writes_left_, call = std::move(call)] {
    followers_.emplace_back(writes, call);
    call_followers();
  });
}

void LinkBridge::call_followers() {
  for (; !followers_.empty() && followers_.front().first <= writes_landed_; followers_.pop_front())
    followers_.front().second();
}

}  // namespace weft
