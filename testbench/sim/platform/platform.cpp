#include "platform/platform.hpp"

#include "plan/device_setup.hpp"

namespace weft {

Platform::Platform(const sc_core::sc_module_name& name, const Plan& plan, int host)
    : sc_module(name),
      plan_(plan),
      host_(host),
      memory_("memory", plan.hosts.machines[host].memory),
      link_("link", plan.hosts.machines[host].link),
      interface_("interface", nic_spec_of(plan, first_part_of(plan.topology, host)),
                 {.hosts = 0,
                  .peers = plan.hosts.machines[host].peers,
                  .transactions = plan.hosts.transactions,
                  .send_buffer = plan.hosts.send_buffer,
                  .receive_retries = std::numeric_limits<int>::max()},
                 Transport::non_blocking, plan.seed / "operations") {
  processor_.socket().bind(link_.from_processor());
  link_.to_device().bind(register_checker_.from_initiator());
  register_checker_.to_target().bind(interface_.registers());
  interface_.dma().bind(dma_checker_.from_initiator());
  dma_checker_.to_target().bind(link_.from_device());
  link_.to_memory().bind(memory_.socket());

  set_up(WEFT_REGION(0) + WEFT_REGION_SIZE, plan.hosts.machines[host].memory.size);
  set_up(WEFT_REGION(0) + WEFT_REGION_RIGHTS, WEFT_RIGHT_ALL);
  memory_.on_write([this](std::uint64_t address, std::size_t bytes) {
    note_event();
    const auto span = watched_.upper_bound(address);
    if (span != watched_.end() && span->second.first <= address) span->second.watcher(bytes);
  });
}

void Platform::set_up(std::uint64_t address, std::uint64_t value) {
  settings_.emplace_back(address, value);
}

void Platform::watch(std::uint64_t first, std::uint64_t bytes, Watcher watcher) {
  watched_[first + bytes] = {first, std::move(watcher)};
}

void Platform::fence(InitiatorPort& port, std::function<void(bool is_sound)> then) {
  const auto status = std::make_shared<Bytes>(8);
  port.read(WEFT_FENCE, *status,
            [status, then = std::move(then)](tlm::tlm_response_status /*always*/) {
              then(value_in<std::uint64_t>(*status) == WEFT_OK);
            });
}

void Platform::start_of_simulation() {
  for (auto& [address, value] : settings_) {
    tlm::tlm_generic_payload payload;
    payload.set_write();
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(sizeof value);
    if (processor_.socket()->transport_dbg(payload) == 0)
      throw std::logic_error("a NIC refuses the setting of register " + std::to_string(address));
  }
  for (auto& [time, program] : programs_) Alarms::instance().set(time, std::move(program));
}

void fill_pattern(Seed seed, std::span<std::byte> bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    const std::uint64_t word = (seed / at).value();
    std::memcpy(&bytes[at], &word, std::min<std::size_t>(8, bytes.size() - at));
  }
}

}  // namespace weft
