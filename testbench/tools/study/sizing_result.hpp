#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/outcome.hpp"

namespace weft {

/// What a value gave on its seeds: the last run, with the most memory of all.
struct SizingRun {
  bool passed = false;
  bool cut_short = false;
  std::optional<double> measured;
  std::int64_t seed = 0;
  Status status{};
  std::optional<std::int64_t> sram_bytes;  ///< these two are empty in a fabric with no switch
  std::optional<std::int64_t> peak_buffer_bytes;

  void fields(auto& field) {
    field("passed", passed);
    field("cut_short", cut_short);
    field("measured", measured);
    field("seed", seed);
    field("status", status);
    field("sram_bytes", sram_bytes);
    field("peak_buffer_bytes", peak_buffer_bytes);
  }
};

/// A value is first searched for at `tlm`, and then confirmed.
enum class Stage : std::uint8_t { search, confirm };

constexpr auto names_of(Stage /*stage*/) { return std::array{"search", "confirm"}; }

/// One value that was tried.
struct SizingTrial {
  Stage stage{};
  std::string setting;
  double value = 0;
  SizingRun run;

  void fields(auto& field) {
    field("stage", stage);
    field("setting", setting);
    field("value", value);
    run.fields(field);
  }
};

/// A setting that keeps every value from passing, and what it had to be relaxed to.
struct BindingRow {
  std::string key;
  std::string setting;
  std::string relaxed;

  void fields(auto& field) {
    field("key", key);
    field("setting", setting);
    field("relaxed", relaxed);
  }
};

/// The result of a search for the least value of a key. docs/sizing.md explains each field.
struct Sizing {
  int format = 1;
  Outcome status{};
  std::string key;
  std::optional<double> value;
  std::string unit;
  std::optional<std::string> setting;
  std::optional<std::string> fails_at;
  std::optional<std::int64_t> sram_bytes;
  std::optional<std::int64_t> peak_buffer_bytes;
  std::vector<BindingRow> binds;
  std::string until;
  int seeds = 0;
  std::string from;
  std::string to;
  std::string confirmed_at;
  std::optional<double> search_value;
  std::optional<std::string> search_setting;
  bool monotonic = false;
  std::optional<std::string> fails_again_at;
  bool steady = false;
  Status run_status{};
  bool cut_short = false;
  std::optional<double> textbook;
  std::optional<std::string> textbook_formula;
  std::vector<SizingTrial> trials;

  void fields(auto& field) {
    field("format", format);
    field("status", status);
    field("key", key);
    field("value", value);
    field("unit", unit);
    field("setting", setting);
    field("fails_at", fails_at);
    field("sram_bytes", sram_bytes);
    field("peak_buffer_bytes", peak_buffer_bytes);
    field("binds", binds);
    field("until", until);
    field("seeds", seeds);
    field("from", from);
    field("to", to);
    field("confirmed_at", confirmed_at);
    field("search_value", search_value);
    field("search_setting", search_setting);
    field("monotonic", monotonic);
    field("fails_again_at", fails_again_at);
    field("steady", steady);
    field("run_status", run_status);
    field("cut_short", cut_short);
    field("textbook", textbook);
    field("textbook_formula", textbook_formula);
    field.if_any("trials", trials);
  }
};

/// What a reader should know beside the value.
std::string caveat_of(const Sizing& sizing);
std::string summarise_sizing(const Sizing& sizing);

}  // namespace weft
