// Random work on a fabric that reorders and loses packets, against plain arrays.

#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <set>

#include "host/harness.hpp"

namespace weft::test {
namespace {

constexpr std::uint64_t kSliceBytes = 8192;
constexpr int kMostBytes = 5 * Harness::kPayload;
constexpr int kWorkersAHost = 2;
constexpr int kInbox = 9;  // a queue
constexpr std::uint64_t kInboxBuffers = Computer::kOpen + (1 << 20);
constexpr std::uint32_t kMostSends = Computer::kEntries;

std::uint64_t after_atomic(int opcode, std::uint64_t old, std::uint64_t operand,
                           std::uint64_t compare) {
  return std::map<int, std::uint64_t>{{WEFT_SWAP, operand},
                                      {WEFT_COMPARE_SWAP, old == compare ? operand : old},
                                      {WEFT_FETCH_ADD, old + operand},
                                      {WEFT_FETCH_AND, old & operand},
                                      {WEFT_FETCH_OR, old | operand},
                                      {WEFT_FETCH_XOR, old ^ operand}}
      .at(opcode);
}

using Inboxes = std::array<std::multiset<Bytes>, Harness::kHosts>;

/// Has a queue, and a slice of each host's memory, of which it keeps what it should hold.
class Worker {
 public:
  Worker(Harness& harness, int number, Inboxes& sent)
      : harness_(harness),
        host_(number % Harness::kHosts),
        queue_(1 + number / Harness::kHosts),
        base_(Computer::kOpen + number * kSliceBytes),
        random_(number),
        sent_(sent) {
    for (int host = 0; host < Harness::kHosts; ++host)
      harness[host].memory.poke(base_, slices_[host] = random_bytes(kSliceBytes));
  }

  void work(int rounds) {
    harness_[host_].open_queue(queue_);
    for (int round = 0; round < rounds; ++round) {
      run_queue();
      load_and_store();
    }
  }

  bool finds_its_slices() const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int host) {
      return harness_[host].peek(base_, kSliceBytes) == slices_[host];
    });
  }

 private:
  struct Extent {
    int host;
    std::uint64_t first;
    std::uint64_t bytes;
    bool is_written;

    bool clashes(const Extent& other) const {
      return host == other.host && (is_written || other.is_written) &&
             first < other.first + other.bytes && other.first < first + bytes;
    }
  };

  std::uint64_t below(std::uint64_t count) { return random_() % count; }
  Bytes random_bytes(std::size_t count) {
    Bytes bytes(count);
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random_());
    return bytes;
  }
  Extent pick(int host, std::uint64_t bytes, bool is_written) {
    return {host, below(kSliceBytes - bytes + 1), bytes, is_written};
  }
  std::span<std::byte> held(const Extent& extent) {
    return std::span(slices_[extent.host]).subspan(extent.first, extent.bytes);
  }

  /// Posts it all at once, with a fence only where the order matters.
  void run_queue() {
    std::map<std::uint64_t, std::uint64_t> values;
    std::vector<Extent> unfenced;
    for (std::uint64_t id = 0; id < 16; ++id) {
      std::vector<Extent> touched;
      weft_work work = below(4) == 0 ? atomic(touched, values[id]) : transfer(touched);
      work.id = id;
      values.try_emplace(id);
      if (std::ranges::find_first_of(touched, unfenced, &Extent::clashes) != touched.end()) {
        work.flags = WEFT_FENCED;
        unfenced.clear();
      }
      unfenced.insert(unfenced.end(), touched.begin(), touched.end());
      harness_[host_].post(queue_, work);
    }
    while (!values.empty()) {
      const weft_completion completion = harness_[host_].take_completion(queue_);
      EXPECT_EQ(completion.status, WEFT_OK);
      EXPECT_EQ(completion.value, values.at(completion.id));
      values.erase(completion.id);
    }
  }

  weft_work transfer(std::vector<Extent>& touched) {
    const auto peer = static_cast<int>(below(Harness::kHosts));
    const auto opcode = static_cast<std::uint8_t>(
        WEFT_WRITE + below(sent_[peer].size() < kMostSends && below(3) == 0 ? 3 : 2));
    const auto bytes = static_cast<std::uint32_t>(below(below(2) == 0 ? kMostBytes : 40));
    const Extent near = pick(host_, bytes, opcode == WEFT_READ);
    const Extent far = pick(peer, bytes, opcode == WEFT_WRITE);
    if (near.clashes(far)) return transfer(touched);
    touched = {near, far};
    if (opcode == WEFT_WRITE) std::ranges::copy(held(near), held(far).begin());
    if (opcode == WEFT_READ) std::ranges::copy(held(far), held(near).begin());
    if (opcode == WEFT_SEND) sent_[peer].emplace(held(near).begin(), held(near).end());
    return {.opcode = opcode,
            .queue = kInbox,
            .length = bytes,
            .local = base_ + near.first,
            .remote = WEFT_GLOBAL(peer, base_ + far.first)};
  }

  weft_work atomic(std::vector<Extent>& touched, std::uint64_t& old) {
    Extent word = pick(static_cast<int>(below(Harness::kHosts)), below(2) == 0 ? 4 : 8, true);
    word.first -= word.first % word.bytes;
    touched = {word};
    old = value_in<std::uint64_t>(held(word));
    const weft_work work{.opcode = static_cast<std::uint8_t>(WEFT_SWAP + below(6)),
                         .length = static_cast<std::uint32_t>(word.bytes),
                         .remote = WEFT_GLOBAL(word.host, base_ + word.first),
                         .operand = random_(),
                         .compare = old ^ below(2)};
    const Bytes next = bytes_of(after_atomic(work.opcode, old, work.operand, work.compare));
    std::copy_n(next.begin(), word.bytes, held(word).begin());
    return work;
  }

  /// Close together, so that a load often follows a store that is still on its way.
  void load_and_store() {
    for (int count = 0; count < 12; ++count) {
      const Extent extent{static_cast<int>(below(Harness::kHosts)), below(600), 1 + below(1200),
                          below(3) != 0};
      Bytes data = random_bytes(extent.bytes);
      if (extent.is_written) std::ranges::copy(data, held(extent).begin());
      EXPECT_EQ(
          harness_[host_].access(extent.is_written ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND,
                                 WEFT_GLOBAL(extent.host, base_ + extent.first), data),
          tlm::TLM_OK_RESPONSE);
      EXPECT_TRUE(std::ranges::equal(data, held(extent)));
    }
    EXPECT_EQ(harness_[host_].read(WEFT_FENCE), WEFT_OK);
  }

  Harness& harness_;
  int host_;
  int queue_;
  std::uint64_t base_;
  std::mt19937_64 random_;
  Inboxes& sent_;
  std::array<Bytes, Harness::kHosts> slices_;
};

void open_inbox(Computer& computer) {
  computer.open_queue(kInbox);
  for (std::uint64_t id = 0; id < kMostSends; ++id)
    computer.post(kInbox, weft_receive{id, kInboxBuffers + id * kMostBytes, kMostBytes});
}

std::multiset<Bytes> empty_inbox(Computer& computer, std::size_t count) {
  std::multiset<Bytes> messages;
  while (messages.size() < count) {
    const weft_completion completion = computer.take_completion(kInbox);
    EXPECT_EQ(completion.status, WEFT_OK);
    messages.insert(computer.peek(kInboxBuffers + completion.id * kMostBytes, completion.length));
  }
  return messages;
}

class OnALossyFabric : public testing::TestWithParam<HarnessOptions> {
 protected:
  void TearDown() override {
    EXPECT_EQ(harness_.packets_lost() > 0, GetParam().loss > 0);
    EXPECT_GT(harness_[0].checked_transactions(), 0);
  }

  Harness harness_{GetParam()};
};

TEST_P(OnALossyFabric, MemoryIsByteExactAfterRandomOperations) {
  const int rounds = GetParam().fidelity == "tlm" || GetParam().fidelity == "cycle" ? 12 : 2;
  Inboxes sent;
  std::deque<Worker> workers;
  int working = kWorkersAHost * Harness::kHosts;
  for (int host = 0; host < Harness::kHosts; ++host)
    harness_.start([=, this] { open_inbox(harness_[host]); });
  for (int number = 0; number < working; ++number) {
    harness_.start([&, worker = &workers.emplace_back(harness_, number, sent)] {
      worker->work(rounds);
      for (int host = --working == 0 ? 0 : Harness::kHosts; host < Harness::kHosts; ++host)
        EXPECT_TRUE(empty_inbox(harness_[host], sent[host].size()) == sent[host]);
    });
  }
  harness_.run();
  EXPECT_TRUE(std::ranges::all_of(workers, &Worker::finds_its_slices));
  EXPECT_GT(sent[0].size() + sent[1].size() + sent[2].size(), 0);
  EXPECT_GT(harness_.packets_overtaken(), 0);
}

TEST_P(OnALossyFabric, ConcurrentAtomicsTakeEffectExactlyOnce) {
  constexpr int kEach = 40;
  constexpr std::uint64_t kCounter = WEFT_GLOBAL(1, Computer::kOpen);
  std::vector<std::uint64_t> handles;
  for (int host = 0; host < Harness::kHosts; ++host) {
    Computer& computer = harness_[host];
    harness_.start([&] {
      const weft_work add{.opcode = WEFT_FETCH_ADD, .length = 8, .remote = kCounter, .operand = 1};
      for (int count = 0; count < kEach; ++count) computer.post(0, add);
      for (int count = 0; count < kEach; ++count)
        handles.push_back(computer.take_completion(0).value);
    });
    harness_.start([&] {
      computer.write(WEFT_ATOMIC(3) + WEFT_ATOMIC_OPCODE, WEFT_FETCH_ADD);
      computer.write(WEFT_ATOMIC(3) + WEFT_ATOMIC_ADDRESS, kCounter);
      computer.write(WEFT_ATOMIC(3) + WEFT_ATOMIC_OPERAND, 1);
      for (int count = 0; count < kEach; ++count)
        handles.push_back(
            computer.read(WEFT_ATOMIC(3) + WEFT_ATOMIC_RESULT, count % 2 == 0 ? 4 : 8));
    });
  }
  harness_.run();
  std::vector<std::uint64_t> each_once(2 * kEach * Harness::kHosts);
  std::iota(each_once.begin(), each_once.end(), 0);
  std::ranges::sort(handles);
  EXPECT_EQ(handles, each_once);
  EXPECT_EQ(harness_[1].peek(Computer::kOpen, 8), bytes_of(std::uint64_t{each_once.size()}));
}

std::vector<HarnessOptions> lossy_rigs() {
  std::vector<HarnessOptions> harnesses;
  for (const char* fidelity : {"tlm", "cycle", "lockstep"}) {
    harnesses.push_back({fidelity});
    for (const char* recovery : {"go-back-n", "selective", "dcp"})
      harnesses.push_back({fidelity, recovery, 0.02});
  }
  harnesses.push_back({"rtl", "selective", 0.02});
  harnesses.push_back({"tlm", "selective", 0.02, Transport::blocking});
  harnesses.push_back({"tlm", "selective", 0.02, Transport::blocking, false});
  harnesses.push_back({"cycle", "selective", 0.02, Transport::non_blocking, false});
  return harnesses;
}

INSTANTIATE_TEST_SUITE_P(Each, OnALossyFabric, testing::ValuesIn(lossy_rigs()),
                         [](const auto& each) {
                           const HarnessOptions& harness = each.param;
                           std::string name =
                               harness.fidelity + "_" + harness.recovery +
                               (harness.transport == Transport::blocking ? "_blocking" : "") +
                               (harness.has_links ? "" : "_with_no_links");
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

class WithTheLeastBuffers : public testing::TestWithParam<std::string> {};

TEST_P(WithTheLeastBuffers, RequestsAndRepliesDoNotDeadlock) {
  Harness harness({.fidelity = GetParam(), .receive_slots = 1, .send_buffer = Harness::kPayload});
  for (int host = 0; host < Harness::kHosts; ++host) {
    harness.start([&harness, host] {
      for (std::uint32_t count = 0; count < Computer::kEntries; ++count) {
        harness[host].post(
            0, weft_work{.opcode = std::uint8_t(count % 3 == 0 ? WEFT_WRITE : WEFT_READ),
                         .length = 8 * Harness::kPayload,
                         .local = Computer::kOpen,
                         .remote = WEFT_GLOBAL((host + 1 + count % 2) % Harness::kHosts,
                                               Computer::kOpen)});
      }
      for (std::uint32_t count = 0; count < Computer::kEntries; ++count)
        EXPECT_EQ(harness[host].take_completion(0).status, WEFT_OK);
    });
  }
  harness.run();
}

INSTANTIATE_TEST_SUITE_P(Each, WithTheLeastBuffers, testing::Values("tlm", "cycle"));

}  // namespace
}  // namespace weft::test
