#include "verilated/rtl_model.hpp"

#include <dlfcn.h>
#include <verilated.h>
#include <verilated_cov.h>

#include <algorithm>

#include "input/input_error.hpp"
#include "system/files.hpp"
#include "verilated/runtime/printed.hpp"
#include "weft/base/failure.hpp"

namespace weft {

struct RtlModel::Library {
  using AddPin = void (*)(void* list, const char* name, void* data, std::size_t size, char way,
                          int width, int count);

  explicit Library(const std::filesystem::path& path) {
    // Never closed: Verilator's runtime keeps callbacks into it.
    void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) {
      throw InputError(std::string(dlerror()) + "; delete that file to have it built again");
    }
    const auto find = [&]<class Function>(Function*& function, const char* name) {
      function = reinterpret_cast<Function*>(dlsym(handle, name));
    };
    find(create, "weft_create");
    find(destroy, "weft_destroy");
    find(eval, "weft_eval");
    find(pins, "weft_pins");
    find(trace, "weft_trace");
  }

  static const Library& at(const std::filesystem::path& path) {
    static std::map<std::filesystem::path, Library> loaded;
    return loaded.try_emplace(path, path).first->second;
  }

  void* (*create)(VerilatedContext*, const char*) = nullptr;
  void (*destroy)(void*) = nullptr;
  void (*eval)(void*) = nullptr;
  void (*pins)(void*, void*, AddPin) = nullptr;
  void (*trace)(void*, VerilatedFstC*) = nullptr;
};

std::shared_ptr<VerilatedContext> make_rtl_context(bool starts_from_zeros) {
  auto context = std::make_shared<VerilatedContext>();
  context->threads(1);
  context->fatalOnError(false);
  context->randReset(starts_from_zeros ? 0 : 2);
  return context;
}

RtlModel::RtlModel(const std::filesystem::path& library, const std::string& name, Seed seed,
                   std::shared_ptr<VerilatedContext> context)
    : library_(Library::at(library)), context_(std::move(context)) {
  Verilated::threadContextp(context_.get());
  context_->randSeed(static_cast<int>(seed.word() >> 1 | 1));
  top_ = library_.create(context_.get(), name.c_str());
  library_.pins(top_, this,
                [](void* model, const char* pin, void* data, std::size_t size, char way, int width,
                   int count) {
                  const Direction direction = way == 'I'   ? Direction::in
                                              : way == 'O' ? Direction::out
                                                           : Direction::unknown;
                  static_cast<RtlModel*>(model)->add_pin(
                      {pin, direction, width, count}, Pin({static_cast<std::byte*>(data), size}));
                });
  if (has_pin("clk_i")) set_clocks({"clk_i"});
}

void RtlModel::add_pin(PinSpec spec, Pin pin) {
  if (spec.direction == Direction::unknown && spec.name.ends_with("_o"))
    spec.direction = Direction::out;
  if (spec.direction != Direction::out) inputs_.emplace_back(pin).clear();
  pins_[spec.name] = pin;
  table_.push_back(std::move(spec));
}

RtlModel::~RtlModel() {
  Verilated::threadContextp(context_.get());
  library_.destroy(top_);
}

Pin RtlModel::pin(const std::string& name) const {
  if (!has_pin(name)) throw InputError("the RTL's top module has no pin " + name);
  return pins_.at(name);
}

void RtlModel::set_clocks(std::vector<std::string> names) {
  clock_names_ = std::move(names);
  clocks_.clear();
  for (const std::string& name : clock_names_) clocks_.push_back(pin(name));
}

void RtlModel::wake_up() {
  if (!sources_.empty() && ticks_ == kPowerOnTicks + 1) power_on_counts_ = counts();
  context_->assertOn(ticks_ > unchecked_ticks_);
}

void RtlModel::set_clock(bool high) {
  for (const Pin clock : clocks_) clock.write(high);
  Verilated::threadContextp(context_.get());
  try {
    library_.eval(top_);
  } catch (const std::runtime_error& fatal) {
    throw Failure(std::string("the RTL stops: ") + fatal.what());
  }
  if (!context_->gotFinish()) return;
  const std::string messages = weft_take_rtl_messages();
  const std::size_t from = messages.find("%Error");
  throw Failure("the RTL stops: " +
                (from == std::string::npos
                     ? "it calls $finish"
                     : messages.substr(from, messages.find('\n', from) - from)));
}

std::vector<std::byte> RtlModel::save_inputs() const {
  std::vector<std::byte> saved;
  for (const Pin pin : inputs_) saved.insert(saved.end(), pin.bytes().begin(), pin.bytes().end());
  return saved;
}

void RtlModel::restore_inputs(const std::vector<std::byte>& saved) {
  const std::byte* from = saved.data();
  for (const Pin pin : inputs_) {
    std::copy_n(from, pin.bytes().size(), pin.bytes().begin());
    from += pin.bytes().size();
  }
}

void RtlModel::add_coverage_to(CodeCoverage& coverage) const {
  const std::string latest = counts();
  coverage.add(latest, sources_);
  coverage.discount_toggles(ticks_ > kPowerOnTicks ? power_on_counts_ : latest, sources_);
}

std::string RtlModel::counts() const {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "coverage.dat";
  context_->coveragep()->write(file.c_str());
  return read_file(file);
}

void RtlModel::trace_into(VerilatedFstC& file) { library_.trace(top_, &file); }

}  // namespace weft
