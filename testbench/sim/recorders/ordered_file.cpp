#include "recorders/ordered_file.hpp"

#include "input/input_error.hpp"
#include "processes/messages.hpp"
#include "weft/kernel/event_scheduler.hpp"

namespace weft {

OrderedFile::OrderedFile(ProcessGroup& processes, const std::filesystem::path& path,
                         std::string_view heading)
    : processes_(processes) {
  if (processes.leads()) file_.emplace(path).write(heading);
}

void OrderedFile::add(Time at, int device, int port, std::string record) {
  pending_.emplace(Key{at, device, port, turns_++}, std::move(record));
  if (processes_.count() == 1) settle(kernel_time());
}

void OrderedFile::settle(Time time) {
  gather(processes_, pending_, {}, [&](auto& theirs) { pending_.merge(theirs); });
  if (!file_) return pending_.clear();
  try {
    while (!pending_.empty() && pending_.begin()->first.at < time)
      file_->write(pending_.extract(pending_.begin()).mapped());
  } catch (const InputError&) {
    error_ = std::current_exception();
    throw;
  }
}

void OrderedFile::repeat_error() const {
  if (error_) std::rethrow_exception(error_);
}

}  // namespace weft
