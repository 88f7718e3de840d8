#include "platform/accelerator.hpp"

#include <fmt/format.h>

#include "weft/base/failure.hpp"

namespace weft {
namespace {

const UnifiedRun& run_of(const Platform& platform, int number) {
  return platform.plan().traffic.memory.unified[number];
}

Seed seed_of(const Platform& platform, int number) {
  return platform.plan().seed / "pages" / number;
}

/// A block's version is 0, or the number from 1 of the last access that wrote it.
Bytes contents_of(const UnifiedRun& run, Seed seed, std::uint32_t block, std::uint32_t version) {
  return pattern_of(seed / block / version, run.access);
}

}  // namespace

Accelerator::Accelerator(const sc_core::sc_module_name& name, Platform& platform, int number,
                         HostProgress& progress)
    : sc_module(name),
      platform_(platform),
      run_(run_of(platform, number)),
      seed_(seed_of(platform, number)),
      progress_(progress.paging[number]),
      memory_("memory", run_.memory),
      copier_(run_.copies),
      versions_(run_.size() / run_.access) {
  to_memory_.socket().bind(memory_.socket());
  to_host_.socket().bind(platform.link().from_device());
  to_fabric_.socket().bind(platform.interface().registers());
  const PagePolicy& policy = PagePolicies::get(run_.policy);
  if (policy.migrates) pager_.emplace(run_, progress_, std::bind_front(&Accelerator::copy, this));
  platform.start_at(run_.start, [this, &policy] {
    policy.copies_first ? pager_->bring_all([this] { issue(); }) : issue();
  });
}

BusAddress Accelerator::home_of(std::uint64_t offset) {
  const auto [host, address] = run_.home_of(offset);
  return host == run_.host ? BusAddress{&to_host_, address}
                           : BusAddress{&to_fabric_, platform_.global(host, address)};
}

void Accelerator::copy(Pager::Way way, int page, int frame, Pager::Call done) {
  BusAddress from = home_of(std::uint64_t{1} * page * run_.page);
  BusAddress to{&to_memory_, std::uint64_t{1} * frame * run_.page};
  if (way == Pager::Way::out) std::swap(from, to);
  copier_.copy(from, to, run_.page, std::move(done));
}

void Accelerator::issue() {
  while (issued_ < run_.accesses && issued_ - progress_.done < run_.outstanding) {
    const UnifiedRun::Touch touch = run_.touch(issued_);
    Users& users = in_use_[touch.block];
    if (users.count > 0 && (touch.writes || users.is_written)) return;
    users = {users.count + 1, touch.writes};
    has_written_ |= touch.writes;
    ++issued_;
    if (touch.writes) versions_[touch.block] = static_cast<std::uint32_t>(issued_);
    const std::uint32_t version = versions_[touch.block];
    const std::uint64_t offset = std::uint64_t{touch.block} * run_.access;
    if (!pager_) {
      access(home_of(offset), touch, version);
      continue;
    }
    pager_->use(static_cast<int>(offset / run_.page), touch.writes, [=, this](int frame) {
      access({&to_memory_, std::uint64_t{1} * frame * run_.page + offset % run_.page}, touch,
             version);
    });
  }
}

void Accelerator::access(BusAddress place, UnifiedRun::Touch touch, std::uint32_t version) {
  const auto data = std::make_shared<Bytes>(
      touch.writes ? contents_of(run_, seed_, touch.block, version) : Bytes(run_.access));
  const auto done = [=, this](tlm::tlm_response_status status) {
    if (status != tlm::TLM_OK_RESPONSE) return;  // its home is out of reach, and the run stops
    if (!touch.writes && *data != contents_of(run_, seed_, touch.block, version)) {
      throw Failure(fmt::format("{} at {}: byte {} is not what was last written there", run_.name,
                                to_string(kernel_time()),
                                std::uint64_t{touch.block} * run_.access));
    }
    end(touch.block);
  };
  touch.writes ? place.port->write(place.address, *data, done)
               : place.port->read(place.address, *data, done);
}

void Accelerator::end(std::uint32_t block) {
  platform_.note_event();
  if (--in_use_.at(block).count == 0) in_use_.erase(block);
  if (pager_) pager_->release(static_cast<int>(std::uint64_t{block} * run_.access / run_.page));
  if (++progress_.done < run_.accesses) return issue();
  if (!has_written_) return finish();
  pager_ ? pager_->flush([this] { wait_for_writes(); }) : wait_for_writes();
}

/// They are posted. A fence follows those to other hosts, and a read those to its own.
void Accelerator::wait_for_writes() {
  Platform::fence(to_fabric_, [this](bool is_sound) {
    if (!is_sound) return;
    if (std::ranges::count(run_.homes, run_.host, &UnifiedRun::Place::host) == 0) return finish();
    const auto word = std::make_shared<Bytes>(8);
    to_host_.read(kCounterAddress, *word,
                  [this, word](tlm::tlm_response_status /*status*/) { finish(); });
  });
}

void Accelerator::finish() {
  platform_.note_event();
  progress_.has_finished = true;
  progress_.finish = kernel_time();
}

/// Calls `visit(block, address)` for each that is here.
void PageHome::for_each_block(const auto& visit) const {
  for (std::int64_t offset = 0; offset < run_.size(); offset += run_.page) {
    const auto [host, address] = run_.home_of(offset);
    for (int at = 0; host == platform_.host() && at < run_.page; at += run_.access)
      visit(static_cast<std::uint32_t>((offset + at) / run_.access), address + at);
  }
}

PageHome::PageHome(Platform& platform, int number)
    : platform_(platform), run_(run_of(platform, number)), seed_(seed_of(platform, number)) {
  for_each_block([&](std::uint32_t block, std::uint64_t address) {
    platform.memory().poke(address, contents_of(run_, seed_, block, 0));
  });
}

bool PageHome::has_all() const {
  std::vector<std::uint32_t> versions(run_.size() / run_.access);
  for (std::int64_t number = 0; number < run_.accesses; ++number) {
    if (const auto [block, writes] = run_.touch(number); writes)
      versions[block] = static_cast<std::uint32_t>(number + 1);
  }
  bool is_right = true;
  Bytes found(run_.access);
  for_each_block([&](std::uint32_t block, std::uint64_t address) {
    platform_.memory().peek(address, found);
    is_right &= found == contents_of(run_, seed_, block, versions[block]);
  });
  return is_right;
}

}  // namespace weft
