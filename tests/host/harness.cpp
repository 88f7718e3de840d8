#include "host/harness.hpp"

#include <gtest/gtest.h>

#include "cosim/rtl_cores.hpp"
#include "weft/cycle/cores.hpp"
#include "weft/kernel/spawn.hpp"
#include "weft/nic/tlm_nic.hpp"
#include "weft/switch/tlm_switch.hpp"
#include "weft/transactors/clocked.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

constexpr int kPlanes = 2;

std::uint64_t work_ring(int queue) { return std::uint64_t{0x2000} * queue; }
std::uint64_t receive_ring(int queue) { return work_ring(queue) + 0x1000; }
std::uint64_t completion_ring(int queue) { return work_ring(queue) + 0x1800; }

RtlRole role_at(const std::string& fidelity) {
  return fidelity == "rtl" ? RtlRole::alone : RtlRole::in_lockstep;
}

NicSpec nic_spec(int address, const HarnessOptions& options) {
  return {.address = address,
          .ports = kPlanes,
          .receive_slots = options.receive_slots,
          .payload = Harness::kPayload,
          .spray = "oblivious",
          .recovery = options.recovery,
          .timeout = 15us,
          .retries = options.cuts_last_host ? 2 : kMaxRetries,
          .tolerance = 64};
}

std::unique_ptr<Nic> make_nic(HostInterface& host, const std::string& fidelity) {
  const NicSpec& spec = host.nic_spec();
  if (fidelity == "tlm") return std::make_unique<TlmNic>("nic", spec, host.engine());
  return std::make_unique<ClockedNic>(
      "nic", spec, host.engine(),
      fidelity == "cycle" ? make_core(spec) : make_rtl_nic_core(role_at(fidelity)));
}

std::unique_ptr<Switch> make_switch(const NicSpec& nic, const std::string& fidelity) {
  const SwitchSpec spec{.ports = Harness::kHosts,
                        .lanes = nic.lanes(),
                        .buffer_bytes = 16 << 10,
                        .largest_packet = nic.largest_packet()};
  const char* name = sc_core::sc_gen_unique_name("switch");
  if (fidelity == "tlm") return std::make_unique<TlmSwitch>(name, spec);
  return std::make_unique<ClockedSwitch>(
      name, spec, fidelity == "cycle" ? make_core(spec) : make_rtl_switch_core(role_at(fidelity)));
}

}  // namespace

Computer::Computer(const sc_core::sc_module_name& name, int address, const HarnessOptions& options)
    : sc_module(name),
      interface_("interface", nic_spec(address, options),
                 {.hosts = Harness::kHosts,
                  .transactions = Harness::kTransactions,
                  .send_buffer = options.send_buffer,
                  .timeout = options.timeout},
                 options.transport),
      processor_("processor", options.transport) {
  nic = make_nic(interface_, options.fidelity);
  memory.on_write([this](auto /*address*/, auto /*bytes*/) { written_.notify(); });
  if (!options.has_links) {
    join(processor_.socket(), interface_.registers());
    join(interface_.dma(), memory.socket());
    interface_.interrupt().bind(interrupt);
    return;
  }
  link_ = std::make_unique<HostLink>("link");
  join(processor_.socket(), link_->from_processor());
  join(link_->to_device(), interface_.registers());
  join(interface_.dma(), link_->from_device());
  join(link_->to_memory(), memory.socket());
  interface_.interrupt().bind(link_->device_interrupt());
  link_->interrupt().bind(interrupt);
}

void Computer::join(tlm::tlm_initiator_socket<>& from, TargetPort::Socket& to) {
  ProtocolChecker& checker = checkers_.emplace_back(sc_core::sc_gen_unique_name("checker"));
  from.bind(checker.from_initiator());
  checker.to_target().bind(to);
}

Bytes Computer::peek(std::uint64_t address, std::size_t bytes) const {
  Bytes found(bytes);
  memory.peek(address, found);
  return found;
}

tlm::tlm_response_status Computer::access(tlm::tlm_command command, std::uint64_t address,
                                          Bytes& data) {
  tlm::tlm_response_status status = tlm::TLM_INCOMPLETE_RESPONSE;
  sc_core::sc_event ended;
  const auto done = [&](tlm::tlm_response_status response) {
    status = response;
    ended.notify();
  };
  command == tlm::TLM_READ_COMMAND ? processor_.read(address, data, done)
                                   : processor_.write(address, data, done);
  wait(ended);
  return status;
}

tlm::tlm_response_status Computer::write(std::uint64_t address, std::uint64_t value) {
  Bytes data = bytes_of(value);
  return access(tlm::TLM_WRITE_COMMAND, address, data);
}

std::uint64_t Computer::read(std::uint64_t address, std::size_t bytes) {
  Bytes data(bytes);
  EXPECT_EQ(access(tlm::TLM_READ_COMMAND, address, data), tlm::TLM_OK_RESPONSE);
  return value_in<std::uint64_t>(data);
}

void Computer::open_region(int index, std::uint64_t base, std::uint64_t size,
                           std::uint64_t rights) {
  write(WEFT_REGION(index) + WEFT_REGION_BASE, base);
  write(WEFT_REGION(index) + WEFT_REGION_SIZE, size);
  write(WEFT_REGION(index) + WEFT_REGION_RIGHTS, rights);
}

void Computer::open_queue(int queue) {
  write(WEFT_QUEUE(queue) + WEFT_QUEUE_WORK_RING, work_ring(queue));
  write(WEFT_QUEUE(queue) + WEFT_QUEUE_RECEIVE_RING, receive_ring(queue));
  write(WEFT_QUEUE(queue) + WEFT_QUEUE_COMPLETION_RING, completion_ring(queue));
  write(WEFT_QUEUE(queue) + WEFT_QUEUE_ENTRIES, kEntries);
}

void Computer::post(int queue, const weft_work& work) {
  std::uint32_t& count = queues_[queue].work;
  memory.poke(work_ring(queue) + count++ % kEntries * sizeof work, bytes_of(work));
  write(WEFT_QUEUE(queue) + WEFT_QUEUE_WORK_POSTED, count);
}

void Computer::post(int queue, const weft_receive& receive) {
  std::uint32_t& count = queues_[queue].receives;
  memory.poke(receive_ring(queue) + count++ % kEntries * sizeof receive, bytes_of(receive));
  write(WEFT_QUEUE(queue) + WEFT_QUEUE_RECEIVES_POSTED, count);
}

weft_completion Computer::take_completion(int queue) {
  std::uint32_t& taken = queues_[queue].taken;
  const auto next = [&, place = taken % kEntries * sizeof(weft_completion)] {
    return value_in<weft_completion>(peek(completion_ring(queue) + place, sizeof(weft_completion)));
  };
  while (next().count != taken + 1) wait(written_);
  const weft_completion completion = next();
  write(WEFT_QUEUE(queue) + WEFT_QUEUE_COMPLETIONS_TAKEN, ++taken);
  return completion;
}

weft_completion Computer::perform(const weft_work& work, int queue) {
  post(queue, work);
  return take_completion(queue);
}

std::uint64_t Computer::checked_transactions() const {
  std::uint64_t fewest = checkers_.front().ended();
  for (const ProtocolChecker& checker : checkers_) fewest = std::min(fewest, checker.ended());
  return fewest;
}

std::size_t Computer::open_transactions() const {
  std::size_t count = 0;
  for (const ProtocolChecker& checker : checkers_) count += checker.under_way();
  return count;
}

Harness::Harness(const HarnessOptions& options) {
  for (int host = 0; host < kHosts; ++host) {
    Nic& nic = *computers_.emplace_back(("host" + std::to_string(host)).c_str(), host, options).nic;
    nic.set_label("H" + std::to_string(host));
    nic.routes().set_all(kHosts, {.ports = {0, 1}});
    nic.on_arrival(
        [this, latest = std::map<int, Header>()](const Transmission& arrival, Time /*at*/) mutable {
          const Header& now = arrival.packet.header;
          const Header before = std::exchange(latest[now.connection], now);
          overtaken_ += now.cause == Cause::none && before.message == now.message &&
                        before.serial == advanced(now.serial, 1);
        });
  }
  for (int plane = 0; plane < kPlanes; ++plane) {
    Switch& middle =
        *switches_.emplace_back(make_switch(computers_[0].nic->spec(), options.fidelity));
    for (int host = 0; host < kHosts; ++host) {
      LinkSpec link{
          .rate = Rate::gbps(100), .delay = plane == 0 ? 50ns : 400ns, .loss = options.loss};
      if (options.cuts_last_host && host == kHosts - 1) link.loss = 1;
      connect(computers_[host].nic->port(plane), middle.port(host), link);
      middle.routes().set(host, {.ports = {host}});
    }
  }
}

void Harness::start(std::function<void()> program) { programs_.push_back(std::move(program)); }

void Harness::run() {
  std::size_t ended = 0;
  sc_core::sc_spawn([&] {
    for (Computer& computer : computers_) {
      computer.open_region(0, Computer::kOpen, Computer::kOpenBytes, WEFT_RIGHT_ALL);
      computer.open_queue(0);
      computer.read(WEFT_IDENTITY);  // it follows those writes
    }
    for (const auto& program : programs_) {
      sc_core::sc_spawn([&] {
        program();
        ++ended;
      });
    }
  });
  sc_core::sc_start();
  EXPECT_EQ(ended, programs_.size()) << "a program waits for ever";
  for (const Computer& computer : computers_) EXPECT_EQ(computer.open_transactions(), 0);
}

std::uint64_t Harness::packets_lost() const {
  std::uint64_t count = 0;
  for (const Computer& computer : computers_) {
    for (int plane = 0; plane < kPlanes; ++plane) {
      for (const auto& [incident, times] : computer.nic->port(plane).statistics().incidents)
        count += incident.kind == Incident::Kind::drop ? times : 0;
    }
  }
  return count;
}

}  // namespace weft::test
