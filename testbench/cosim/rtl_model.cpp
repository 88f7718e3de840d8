#include "cosim/rtl_model.hpp"

#include <dlfcn.h>
#include <verilated.h>

#include <algorithm>

#include "input/input_error.hpp"
#include "weft/base/failure.hpp"

extern "C" const char* weft_take_rtl_messages();

namespace weft {

struct RtlModel::Library {
  using AddPin = void (*)(void* list, const char* name, void* data, std::size_t size);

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

std::shared_ptr<VerilatedContext> make_rtl_context(Seed seed) {
  auto context = std::make_shared<VerilatedContext>();
  context->threads(1);
  context->fatalOnError(false);
  context->randReset(2);
  context->randSeed(static_cast<int>(seed.word() >> 1 | 1));
  return context;
}

RtlModel::RtlModel(const std::filesystem::path& library, const std::string& name,
                   std::shared_ptr<VerilatedContext> context)
    : library_(Library::at(library)), context_(std::move(context)) {
  Verilated::threadContextp(context_.get());
  top_ = library_.create(context_.get(), name.c_str());
  library_.pins(top_, &pins_, [](void* list, const char* pin, void* data, std::size_t size) {
    (*static_cast<decltype(pins_)*>(list))[pin] = Pin({static_cast<std::byte*>(data), size});
  });
  for (const auto& [pin_name, pin] : pins_) {
    if (pin_name.ends_with('i')) std::ranges::fill(pin.bytes(), std::byte{});
  }
  if (has_pin("clk_i")) clock_ = pin("clk_i");
}

RtlModel::~RtlModel() {
  Verilated::threadContextp(context_.get());
  library_.destroy(top_);
}

Pin RtlModel::pin(const std::string& name) const {
  if (!has_pin(name)) throw InputError("the RTL's top module has no pin " + name);
  return pins_.at(name);
}

void RtlModel::eval() {
  Verilated::threadContextp(context_.get());
  library_.eval(top_);
  if (!context_->gotFinish()) return;
  const std::string messages = weft_take_rtl_messages();
  const std::size_t from = std::min(messages.find("%Error"), messages.size());
  throw Failure("the RTL stops: " + messages.substr(from, messages.find('\n', from) - from));
}

void RtlModel::set_clock(bool high) {
  clock_.write(high);
  eval();
}

void RtlModel::tick() {
  set_clock(false);
  set_clock(true);
}

std::vector<std::byte> RtlModel::save_inputs() const {
  std::vector<std::byte> saved;
  for (const auto& [name, pin] : pins_) {
    if (name.ends_with('i')) saved.insert(saved.end(), pin.bytes().begin(), pin.bytes().end());
  }
  return saved;
}

void RtlModel::restore_inputs(const std::vector<std::byte>& saved) {
  const std::byte* from = saved.data();
  for (const auto& [name, pin] : pins_) {
    if (!name.ends_with('i')) continue;
    std::copy_n(from, pin.bytes().size(), pin.bytes().begin());
    from += pin.bytes().size();
  }
}

void RtlModel::trace_into(VerilatedFstC& file) { library_.trace(top_, &file); }

}  // namespace weft
