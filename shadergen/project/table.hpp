// Reads TOML tables strictly. The keys that a reader asks for are the valid ones, so no list can go stale.
#pragma once

#include <functional>
#include <initializer_list>
#include <span>

#include <toml++/toml.h>

#include "shadergen/project/description.hpp"
#include "shadergen/project/faults.hpp"

namespace kiln::project {

struct NumberRange {
  double least = 0;
  double most = 0;
  bool whole = false;
};

inline constexpr NumberRange any_float{-3e38, 3e38};

[[nodiscard]] inline std::uint32_t line_of(const toml::node& node) { return node.source().begin.line; }

/// The elements of an array, or else the node itself.
[[nodiscard]] std::vector<const toml::node*> items_of(const toml::node& node);

/// A value or a table as TOML text. A string stays on one line.
[[nodiscard]] std::string to_toml(const toml::node& node);

/// Each `read` leaves its result alone and returns false if the key is absent or its value is at fault.
class Table {
 public:
  using Reader = std::function<void(Table&)>;

  /// Reads a whole file. `reader` is called only if it is TOML, of a version from 1 to `newest_version`.
  static void read_document(std::string_view text, std::int64_t newest_version, Faults& faults,
                            const Reader& reader);

  /// Calls `reader`, then reports each key that it did not ask for. `title` is as in "[camera]".
  void enter(const toml::node& node, std::string title, const Reader& reader);
  /// The same for the table under `key`, if there is one.
  void enter(std::string_view key, std::string title, const Reader& reader);
  /// For each [key.NAME].
  void enter_each(std::string_view key, const std::function<void(const std::string& name, Table&)>& reader);
  /// For each [[key]]. `noun` is as in "pass".
  void enter_list(std::string_view key, std::string_view noun, const Reader& reader);
  /// Visits the entries of a table whose keys are the user's own.
  void for_each(std::string_view key, const std::function<void(std::string name, const toml::node&)>& visit);

  [[nodiscard]] const toml::node* find(std::string_view key);
  [[nodiscard]] bool has(std::string_view key) const { return table_.contains(key); }
  [[nodiscard]] std::uint32_t line() const { return line_of(table_); }
  void fault(const toml::node& node, std::string message);
  void fault(std::string message) { fault(table_, std::move(message)); }
  /// At the key's line, or at the table's if the key is absent.
  void fault(std::string_view key, std::string message);
  /// Reports those of the keys that are present. `reason` completes "'key' does not apply ...".
  void forbid(std::initializer_list<std::string_view> keys, std::string_view reason);

  bool read(std::string_view key, bool& result);
  bool read(std::string_view key, Mention& result);
  /// A string, or an array of them.
  bool read(std::string_view key, std::vector<Mention>& result);
  /// As those two, for names that may be paths, in which a backslash counts as a slash.
  bool read_path(std::string_view key, Mention& result);
  bool read_path(std::string_view key, std::vector<Mention>& result);
  /// A number, or an array of at least `fewest`. What it does not reach of `result` is left alone.
  bool read(std::string_view key, std::span<double> result, std::size_t fewest, NumberRange range);
  bool read(std::string_view key, double& result, NumberRange range) {
    return read(key, {&result, 1}, 1, range);
  }
  /// A whole number from 1.
  void read(std::string_view key, std::uint32_t& result, double most);
  void read(std::string_view key, std::vector<ParameterSpec>& result);

  /// `names` are in the enumerators' order.
  template <class Enum>
  bool choose(std::string_view key, Enum& result, const std::vector<std::string>& names) {
    const std::optional<std::size_t> chosen = choice(key, names);
    if (chosen) result = static_cast<Enum>(*chosen);
    return chosen.has_value();
  }
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view key,
                                                  const std::vector<std::string>& names);

  /// A define's value as the preprocessor gets it, from a number, a boolean or a string.
  [[nodiscard]] std::string define_value(std::string_view name, const toml::node& node);

  /// Flattens nested tables into dotted names, and nested arrays into one list.
  void read_parameters(const toml::node& node, std::vector<ParameterSpec>& result,
                       const std::string& prefix = {});

 private:
  Table(const toml::table& table, std::string_view text, Faults& faults)
      : table_(table), text_(text), faults_(faults) {}

  bool read_version(std::int64_t newest_version);
  bool make_portable(std::string_view key, Mention& path);
  void report_unknown_keys(std::string_view title);

  const toml::table& table_;
  /// Of the whole document.
  std::string_view text_;
  Faults& faults_;
  std::vector<std::string> asked_;
};

}  // namespace kiln::project
