// The NIC as a driver sees it, when the driver is wrong too.

#include <gmock/gmock.h>

#include "host/harness.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t kOpen = Computer::kOpen;
constexpr std::uint64_t kEnd = kOpen + Computer::kOpenBytes;
constexpr weft_work kWrite{.id = 77,
                           .opcode = WEFT_WRITE,
                           .length = 2000,
                           .local = kOpen,
                           .remote = WEFT_GLOBAL(1, kOpen)};
const Bytes kOnes(kWrite.length, std::byte{1});

weft_work changed(weft_work work, const std::function<void(weft_work&)>& change) {
  change(work);
  return work;
}
weft_work as(std::uint8_t opcode, std::uint32_t length = kWrite.length) {
  return changed(kWrite, [&](weft_work& work) {
    work.opcode = opcode;
    work.length = length;
  });
}
weft_work at(weft_work work, std::uint64_t local, std::uint64_t remote) {
  work.local = local;
  work.remote = remote;
  return work;
}
void pause(int microseconds) { sc_core::wait(microseconds, sc_core::SC_US); }

/// With no host link, so that a write's error comes back.
class Interface : public testing::Test {
 protected:
  Interface() { near_.memory.poke(kOpen, kOnes); }

  Harness harness_{{.has_links = false}};
  Computer& near_ = harness_[0];
  Computer& far_ = harness_[1];
};

TEST_F(Interface, ABadDescriptorGivesAnErrorCompletionAndTheQueueGoesOn) {
  harness_.run([&] {
    for (const weft_work& bad :
         {as(0), as(WEFT_RECEIVE), as(WEFT_FETCH_XOR + 1), as(WEFT_FETCH_ADD, 2),
          at(as(WEFT_SWAP, 8), kOpen, WEFT_GLOBAL(1, kOpen + 4)),
          changed(kWrite, [](weft_work& work) { work.flags = 2; }),
          changed(kWrite, [](weft_work& work) { work.reserved[1] = 1; }),
          changed(as(WEFT_SEND), [](weft_work& work) { work.queue = WEFT_QUEUES; })}) {
      const weft_completion completion = near_.perform(bad);
      EXPECT_EQ(completion.status, WEFT_BAD_DESCRIPTOR) << +bad.opcode;
      EXPECT_EQ(completion.id, 77);
    }
    EXPECT_EQ(far_.peek(kOpen, kOnes.size()), Bytes(kOnes.size()));
    EXPECT_EQ(near_.perform(kWrite).status, WEFT_OK);
    EXPECT_EQ(far_.peek(kOpen, kOnes.size()), kOnes);
  });
}

TEST_F(Interface, AnAddressOutsideTheRegionsGivesAnErrorAndChangesNoByte) {
  harness_.run([&] {
    const std::uint64_t last = kEnd - kWrite.length;
    for (const weft_work& work : {kWrite, as(WEFT_READ)}) {
      for (const std::uint64_t local : {kOpen - 1, last + 1, ~std::uint64_t{0}})
        EXPECT_EQ(near_.perform(at(work, local, work.remote)).status, WEFT_BAD_LOCAL_ADDRESS);
      for (const std::uint64_t remote :
           {WEFT_GLOBAL(1, kOpen - 1), WEFT_GLOBAL(1, last + 1), WEFT_GLOBAL(0, last + 1),
            WEFT_GLOBAL(Harness::kHosts, kOpen), kOpen + 0ULL})
        EXPECT_EQ(near_.perform(at(work, kOpen, remote)).status, WEFT_BAD_REMOTE_ADDRESS);
    }
    EXPECT_EQ(far_.peek(kOpen - 1, Computer::kOpenBytes + 2), Bytes(Computer::kOpenBytes + 2));
    EXPECT_EQ(near_.peek(kOpen, kOnes.size()), kOnes);
    EXPECT_EQ(near_.perform(at(kWrite, last, WEFT_GLOBAL(1, last))).status, WEFT_OK);
  });
}

TEST_F(Interface, EachOperationNeedsItsRights) {
  harness_.run([&] {
    const auto allowed = [&](std::uint64_t rights) {
      far_.open_region(0, kOpen, 4096, rights);
      std::string letters;
      for (const weft_work& work : {kWrite, as(WEFT_READ), as(WEFT_SWAP, 8)})
        letters += near_.perform(work).status == WEFT_OK ? 'y' : 'n';
      return letters;
    };
    EXPECT_EQ(allowed(WEFT_RIGHT_LOCAL), "nnn");
    EXPECT_EQ(allowed(WEFT_RIGHT_REMOTE_WRITE), "ynn");
    EXPECT_EQ(allowed(WEFT_RIGHT_REMOTE_READ), "nyn");
    EXPECT_EQ(allowed(WEFT_RIGHT_REMOTE_READ | WEFT_RIGHT_REMOTE_WRITE), "yyy");
  });
}

TEST_F(Interface, AnErrorOfTheMemoryGivesAnErrorCompletion) {
  harness_.run([&] {
    // Its later packets are past the end.
    const std::uint64_t edge = Computer::kMemoryBytes - 1024;
    for (Computer* each : {&near_, &far_}) each->open_region(1, edge, 1 << 20, WEFT_RIGHT_ALL);
    for (const weft_work& work : {kWrite, as(WEFT_READ)}) {
      EXPECT_EQ(near_.perform(at(work, edge, work.remote)).status, WEFT_BAD_LOCAL_ADDRESS);
      EXPECT_EQ(near_.perform(at(work, kOpen, WEFT_GLOBAL(1, edge))).status,
                WEFT_BAD_REMOTE_ADDRESS);
    }
    EXPECT_EQ(near_.perform(at(as(WEFT_SWAP, 8), 0, WEFT_GLOBAL(1, edge + 1024))).status,
              WEFT_BAD_REMOTE_ADDRESS);
    EXPECT_EQ(near_.perform(kWrite).status, WEFT_OK);
  });
}

TEST_F(Interface, ARingOutsideMemoryIsReported) {
  harness_.run([&] {
    near_.write(WEFT_QUEUE(1) + WEFT_QUEUE_WORK_RING, Computer::kMemoryBytes);
    near_.write(WEFT_QUEUE(1) + WEFT_QUEUE_COMPLETION_RING, kOpen);
    near_.write(WEFT_QUEUE(2) + WEFT_QUEUE_COMPLETION_RING, Computer::kMemoryBytes);
    for (const int queue : {1, 2}) {
      EXPECT_EQ(near_.read(WEFT_FAULT), 0);
      near_.write(WEFT_QUEUE(queue) + WEFT_QUEUE_ENTRIES, 4);
      near_.write(WEFT_QUEUE(queue) + WEFT_QUEUE_WORK_POSTED, 1);
      pause(1);
    }
    EXPECT_EQ(value_in<weft_completion>(near_.peek(kOpen, 32)).status, WEFT_BAD_DESCRIPTOR);
    EXPECT_EQ(near_.read(WEFT_FAULT), 1);
    EXPECT_TRUE(near_.interrupt.read());
    near_.write(WEFT_FAULT, 0);
    pause(1);
    EXPECT_FALSE(near_.interrupt.read());
  });
}

TEST_F(Interface, ASendWaitsAWhileForAReceiveThatCanHoldIt) {
  harness_.run([&] {
    EXPECT_EQ(near_.perform(as(WEFT_SEND)).status, WEFT_NO_RECEIVE);
    const auto statuses = [&](const weft_receive& receive) {
      near_.post(0, as(WEFT_SEND));
      pause(30);
      far_.post(0, receive);
      return std::pair<int, int>(near_.take_completion(0).status, far_.take_completion(0).status);
    };
    EXPECT_EQ(statuses({1, kOpen, kWrite.length - 1}), std::pair(WEFT_TOO_LONG, WEFT_TOO_LONG));
    EXPECT_EQ(statuses({2, kOpen - 1, kWrite.length}),
              std::pair(WEFT_BAD_REMOTE_ADDRESS, WEFT_BAD_LOCAL_ADDRESS));
    EXPECT_EQ(far_.peek(kOpen, kOnes.size()), Bytes(kOnes.size()));
    EXPECT_EQ(statuses({3, kOpen, kWrite.length}), std::pair(WEFT_OK, WEFT_OK));
    EXPECT_EQ(far_.peek(kOpen, kOnes.size()), kOnes);
  });
}

TEST_F(Interface, ABadLoadFailsAtOnceAndABadStoreAtTheFence) {
  harness_.run([&] {
    Bytes word(8);
    EXPECT_EQ(near_.access(tlm::TLM_READ_COMMAND, WEFT_GLOBAL(1, kEnd), word),
              tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(near_.write(WEFT_GLOBAL(1, kEnd), 1), tlm::TLM_OK_RESPONSE);
    EXPECT_EQ(near_.write(WEFT_GLOBAL(1, kOpen), 5), tlm::TLM_OK_RESPONSE);
    EXPECT_EQ(far_.peek(kOpen, 1), Bytes(1));
    EXPECT_EQ(near_.read(WEFT_FENCE), WEFT_BAD_REMOTE_ADDRESS);
    EXPECT_EQ(far_.peek(kOpen, 1), Bytes{std::byte{5}});
    EXPECT_EQ(near_.read(WEFT_FENCE), WEFT_OK);
  });
}

TEST_F(Interface, RegistersRefuseWhatMakesNoSense) {
  harness_.run([&] {
    EXPECT_EQ(near_.write(WEFT_REGISTER_BYTES, 1), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(near_.write(WEFT_REGION(0) + 4, 1), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    for (const auto& [address, value] : std::map<std::uint64_t, std::uint64_t>{
             {WEFT_IDENTITY, 0},
             {WEFT_QUEUE(0) + WEFT_QUEUE_WORK_RING, 0x100},
             {WEFT_QUEUE(0) + WEFT_QUEUE_WORK_POSTED, Computer::kEntries + 1},
             {WEFT_QUEUE(0) + WEFT_QUEUE_COMPLETIONS_TAKEN, 1},
             {WEFT_QUEUE(1) + WEFT_QUEUE_ENTRIES, 3},
             {WEFT_QUEUE(1) + WEFT_QUEUE_WORK_RING, 8},
             {WEFT_QUEUE(1) + WEFT_QUEUE_WORK_POSTED, 1}})
      EXPECT_EQ(near_.write(address, value), tlm::TLM_GENERIC_ERROR_RESPONSE) << address;
    EXPECT_EQ(near_.read(WEFT_IDENTITY), WEFT_IDENTITY_VALUE);
    EXPECT_EQ(far_.read(WEFT_ADDRESS, 4), 1);
  });
}

TEST(Interrupt, ComesBehindItsCompletionAndLastsUntilThatIsTaken) {
  Harness harness;
  harness[0].memory.poke(kOpen, kOnes);
  harness.run([&] {
    harness[1].write(WEFT_QUEUE(0) + WEFT_QUEUE_INTERRUPT, 1);
    harness[1].post(0, at(as(WEFT_READ), kOpen, WEFT_GLOBAL(0, kOpen)));
    sc_core::wait(harness[1].interrupt.posedge_event());
    EXPECT_EQ(harness[1].peek(kOpen, kOnes.size()), kOnes);
    pause(10);
    EXPECT_TRUE(harness[1].interrupt.read());
    harness[1].take_completion(0);
    pause(1);
    EXPECT_FALSE(harness[1].interrupt.read());
  });
}

void expect_last_host_to_be_unreachable(const HarnessOptions& options) {
  Harness harness(options);
  harness.run([&] {
    for (int count = 0; count < 2 * Harness::kTransactions; ++count)
      harness[0].post(0, at(kWrite, kOpen, WEFT_GLOBAL(2, kOpen)));
    for (int count = 0; count < 2 * Harness::kTransactions; ++count)
      EXPECT_EQ(harness[0].take_completion(0).status, WEFT_UNREACHABLE);
    EXPECT_EQ(harness[0].perform(kWrite).status, WEFT_OK);
  });
}

TEST(ALostPeer, IsUnreachableOnceTheTransportGivesUp) {
  expect_last_host_to_be_unreachable({.recovery = "selective", .cuts_last_host = true});
}

TEST(ALostPeer, IsUnreachableAfterTheTimeOut) {
  expect_last_host_to_be_unreachable({.timeout = 100us, .cuts_last_host = true});
}

}  // namespace
}  // namespace weft::test
