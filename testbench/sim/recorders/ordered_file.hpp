#pragma once

#include <exception>
#include <map>
#include <optional>
#include <string>

#include "processes/process_group.hpp"
#include "system/output_file.hpp"
#include "weft/base/time.hpp"

namespace weft {

/// A file of records in order of time, which the leader writes. Devices run ahead of each other,
/// so a record waits here until none can come before it.
class OrderedFile {
 public:
  OrderedFile(ProcessGroup& processes, const std::filesystem::path& path, std::string_view heading);

  /// `at` is not before the kernel's time.
  void add(Time at, int device, int port, std::string record);
  /// Every process calls it, once all have done all work before `time`.
  void settle(Time time);
  /// The kernel turns one that it has thrown into a report.
  void repeat_error() const;

  /// These two are for the leader: before any record, or once all are settled.
  void append(std::string_view text) { file_->write(text); }
  void commit() { file_->commit(); }

 private:
  struct Key {
    Time at;
    int device;
    int port;
    std::uint64_t turn;  // a multimap's equal keys would not keep their order in a message

    auto operator<=>(const Key&) const = default;
  };

  ProcessGroup& processes_;
  std::optional<OutputFile> file_;
  std::map<Key, std::string> pending_;
  std::uint64_t turns_ = 0;
  std::exception_ptr error_;
};

}  // namespace weft
