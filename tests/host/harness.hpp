#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "weft/bus/host_link.hpp"
#include "weft/bus/memory.hpp"
#include "weft/bus/protocol_checker.hpp"
#include "weft/host/host_interface.hpp"
#include "weft/nic/nic.hpp"
#include "weft/switch/switch.hpp"

namespace weft::test {

struct HarnessOptions {
  std::string fidelity = "tlm";
  std::string recovery = "none";
  double loss = 0;
  Transport transport = Transport::non_blocking;
  bool has_links = true;  ///< else the NIC is bound straight to the processor and the memory
  int receive_slots = 1024;
  std::int64_t send_buffer = 16 << 10;
  Time timeout = kNever;
  bool cuts_last_host = false;
};

/// A computer, built from the public interface alone, with a checker on each socket. Call its
/// functions from a SystemC thread: they wait, as a program would.
class Computer final : public sc_core::sc_module {
 public:
  static constexpr std::uint64_t kMemoryBytes = 4 << 20;
  /// Region 0, with all rights. The rings are below it.
  static constexpr std::uint64_t kOpen = 1 << 20;
  static constexpr std::uint64_t kOpenBytes = 2 << 20;
  static constexpr std::uint32_t kEntries = 64;

  Computer(const sc_core::sc_module_name& name, int address, const HarnessOptions& options);

  Memory memory{"memory", {.size = kMemoryBytes}};
  sc_core::sc_signal<bool> interrupt{"interrupt"};
  std::unique_ptr<Nic> nic;

  Bytes peek(std::uint64_t address, std::size_t bytes) const;
  tlm::tlm_response_status access(tlm::tlm_command command, std::uint64_t address, Bytes& data);
  tlm::tlm_response_status write(std::uint64_t address, std::uint64_t value);
  /// Fails the test if it gets an error.
  std::uint64_t read(std::uint64_t address, std::size_t bytes = 8);

  void open_region(int index, std::uint64_t base, std::uint64_t size, std::uint64_t rights);
  void open_queue(int queue);
  void post(int queue, const weft_work& work);
  void post(int queue, const weft_receive& receive);
  weft_completion take_completion(int queue);
  weft_completion perform(const weft_work& work, int queue = 0);

  std::uint64_t checked_transactions() const;
  std::size_t open_transactions() const;

 private:
  struct Counts {
    std::uint32_t work = 0;
    std::uint32_t receives = 0;
    std::uint32_t taken = 0;
  };

  void join(tlm::tlm_initiator_socket<>& from, TargetPort::Socket& to);

  HostInterface interface_;
  std::unique_ptr<HostLink> link_;
  InitiatorPort processor_;
  std::deque<ProtocolChecker> checkers_;
  std::map<int, Counts> queues_;
  sc_core::sc_event written_;
};

/// Three computers. Each sprays over two switches, one of which is much further off.
class Harness {
 public:
  static constexpr int kHosts = 3;
  static constexpr int kPayload = 512;
  static constexpr int kTransactions = 8;

  explicit Harness(const HarnessOptions& options = {});

  Computer& operator[](int host) { return computers_[host]; }

  /// It starts once each host has opened region 0 and queue 0.
  void start(std::function<void()> program);
  /// Expects every program to end, and every transaction.
  void run();
  void run(std::function<void()> program) {
    start(std::move(program));
    run();
  }

  std::uint64_t packets_lost() const;
  std::uint64_t packets_overtaken() const { return overtaken_; }

 private:
  std::deque<Computer> computers_;
  std::vector<std::unique_ptr<Switch>> switches_;
  std::vector<std::function<void()>> programs_;
  std::uint64_t overtaken_ = 0;
};

}  // namespace weft::test
