#include "shadergen/project/table.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include <fmt/format.h>

#include "shadergen/base/excerpt.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/base/text.hpp"

namespace kiln::project {
namespace {

constexpr std::size_t max_document_bytes = std::size_t{1} << 20;
/// toml++ recurses once for each dot of a key, and sets no limit of its own.
constexpr std::size_t max_line_bytes = 4096;

constexpr std::string_view backslash_advice =
    "; between double quotes a backslash starts an escape, so write a path with '/'";

/// toml++ refuses both, but in terms of the byte that it met.
bool is_saved_as_toml(std::string_view text, Faults& faults) {
  if (const Result<void> narrow = refuse_utf16(text); !narrow) {
    faults.add(narrow.error()[0].code, 0, narrow.error()[0].message);
    return false;
  }
  if (text.find('\r') == std::string_view::npos || text.find('\n') != std::string_view::npos) return true;
  faults.add(codes::scene_syntax, 1,
             "the lines end in a carriage return alone; save the file with LF or CRLF");
  return false;
}

std::string explain(const toml::parse_error& error) {
  std::string message(error.description());
  const auto mentions = [&](std::string_view part) { return message.find(part) != std::string::npos; };
  if (mentions("utf-8")) message += "; save the file as UTF-8";
  if (mentions("escape sequence") || mentions("unicode scalar")) message += backslash_advice;
  return message;
}

/// toml++ counts columns in characters. A region of several lines is marked to the end of its first.
void add_at(const toml::source_region& region, std::string_view text, DiagnosticCode code,
            std::string message, Faults& faults) {
  if (faults.found.size() >= Faults::most) return;
  faults.add(code, region.begin.line, std::move(message));
  if (!region.begin) return;
  const std::string_view line = line_at(text, region.begin.line);
  const std::size_t end =
      region.end.line > region.begin.line ? line.size() : skip_characters(line, region.end.column - 1);
  mark_columns(faults.found.back(), line, skip_characters(line, region.begin.column - 1), end);
}

bool within_limits(std::string_view text, Faults& faults) {
  if (text.size() > max_document_bytes) {
    faults.add(codes::scene_limit, 0,
               fmt::format("the file is larger than {} MiB", max_document_bytes >> 20));
    return false;
  }
  for (std::uint32_t line = 1; !text.empty(); ++line) {
    if (take_line(text).size() <= max_line_bytes) continue;
    faults.add(codes::scene_limit, line, fmt::format("the line is longer than {} bytes", max_line_bytes));
    return false;
  }
  return true;
}

std::optional<double> number_in(const toml::node& node) {
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  if (const auto* real = node.as_floating_point()) return real->get();
  return std::nullopt;
}

bool flatten_numbers(const toml::node& node, std::vector<double>& numbers) {
  if (const toml::array* array = node.as_array())
    return std::ranges::all_of(*array,
                               [&](const toml::node& item) { return flatten_numbers(item, numbers); });
  const std::optional<double> number = node.is_boolean() ? node.as_boolean()->get() : number_in(node);
  if (number) numbers.push_back(*number);
  return number.has_value();
}

std::string describe_numbers(std::size_t fewest, std::size_t most, NumberRange range) {
  const std::string amount = most == 1        ? "a"
                             : fewest == most ? std::to_string(most)
                                              : fmt::format("{} to {}", fewest, most);
  const std::string bounds =
      range.most == any_float.most ? "" : fmt::format(" from {:.10g} to {:.10g}", range.least, range.most);
  return fmt::format("{} {}number{}{}", amount, range.whole ? "whole " : "", most == 1 ? "" : "s", bounds);
}

}  // namespace

std::vector<const toml::node*> items_of(const toml::node& node) {
  if (!node.is_array()) return {&node};
  std::vector<const toml::node*> items;
  for (const toml::node& item : *node.as_array()) items.push_back(&item);
  return items;
}

std::string to_toml(const toml::node& node) {
  std::ostringstream text;
  text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return text.str();
}

void Table::read_document(std::string_view text, std::int64_t newest_version, Faults& faults,
                          const Reader& reader) {
  if (!is_saved_as_toml(text, faults) || !within_limits(text, faults)) return;
  toml::table document;
  try {
    document = toml::parse(text);
  } catch (const toml::parse_error& error) {
    add_at(error.source(), text, codes::scene_syntax, explain(error), faults);
    return;
  }
  Table root(document, text, faults);
  if (!root.read_version(newest_version)) return;
  reader(root);
  root.report_unknown_keys("the top level");
  std::ranges::stable_sort(faults.found, {}, &Diagnostic::line);
}

bool Table::read_version(std::int64_t newest_version) {
  const toml::node* node = find("version");
  const std::int64_t version = node != nullptr ? node->value_or(std::int64_t{0}) : 0;
  if (version > newest_version) {
    faults_.add(codes::scene_version, line_of(*node),
                fmt::format("the file is version {}, and this Kiln reads up to version {}: update Kiln",
                            version, newest_version));
  } else if (version < 1) {
    faults_.add(codes::scene_version, node != nullptr ? line_of(*node) : 1,
                "the file must start with 'version = 1'");
  }
  return version >= 1 && version <= newest_version;
}

void Table::report_unknown_keys(std::string_view title) {
  for (const auto& [key, node] : table_) {
    if (std::ranges::find(asked_, key.str()) != asked_.end()) continue;
    add_at(key.source(), text_, codes::scene_unknown_key,
           fmt::format("{} has no key '{}'{}", title, key.str(), suggest(key.str(), asked_)), faults_);
  }
}

void Table::enter(const toml::node& node, std::string title, const Reader& reader) {
  if (!node.is_table()) return fault(node, std::move(title) + " must be a table");
  Table inner(*node.as_table(), text_, faults_);
  reader(inner);
  inner.report_unknown_keys(title);
}

void Table::enter(std::string_view key, std::string title, const Reader& reader) {
  if (const toml::node* node = find(key)) enter(*node, std::move(title), reader);
}

void Table::enter_each(std::string_view key, const std::function<void(const std::string&, Table&)>& reader) {
  for_each(key, [&](const std::string& name, const toml::node& node) {
    enter(node, fmt::format("[{}.{}]", key, name), [&](Table& table) { reader(name, table); });
  });
}

void Table::enter_list(std::string_view key, std::string_view noun, const Reader& reader) {
  const toml::node* list = find(key);
  if (list == nullptr) return;
  if (!list->is_array())
    return fault(key, fmt::format("each {} must start with [[{}]], in double brackets", noun, key));
  for (const toml::node& node : *list->as_array()) enter(node, fmt::format("the {}", noun), reader);
}

void Table::for_each(std::string_view key, const std::function<void(std::string, const toml::node&)>& visit) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  if (!node->is_table()) return fault(*node, fmt::format("'{}' must be a table of names", key));
  for (const auto& [name, entry] : *node->as_table()) visit(std::string(name.str()), entry);
}

const toml::node* Table::find(std::string_view key) {
  asked_.emplace_back(key);
  return table_.get(key);
}

void Table::fault(const toml::node& node, std::string message) {
  // A fault of a whole table, such as a key that it lacks, is at no column.
  if (node.is_table() && !node.as_table()->is_inline())
    return faults_.add(codes::scene_value, line_of(node), std::move(message));
  add_at(node.source(), text_, codes::scene_value, std::move(message), faults_);
}

void Table::fault(std::string_view key, std::string message) {
  fault(has(key) ? *find(key) : table_, std::move(message));
}

void Table::forbid(std::initializer_list<std::string_view> keys, std::string_view reason) {
  for (const std::string_view key : keys) {
    if (has(key)) fault(key, fmt::format("'{}' does not apply {}", key, reason));
  }
}

bool Table::read(std::string_view key, bool& result) {
  const toml::node* node = find(key);
  if (node == nullptr) return false;
  if (node->is_boolean()) {
    result = node->as_boolean()->get();
  } else {
    fault(*node, fmt::format("'{}' must be true or false, without quotes", key));
  }
  return node->is_boolean();
}

bool Table::read(std::string_view key, Mention& result) {
  const toml::node* node = find(key);
  if (node == nullptr) return false;
  const std::string_view name = node->value_or(std::string_view());
  if (name.empty()) {
    fault(*node, fmt::format("'{}' must be a name in quotes", key));
  } else {
    result = {std::string(name), line_of(*node)};
  }
  return !name.empty();
}

bool Table::read(std::string_view key, std::vector<Mention>& result) {
  const toml::node* node = find(key);
  if (node == nullptr) return false;
  std::vector<Mention> names;
  for (const toml::node* item : items_of(*node)) {
    names.push_back({item->value_or(std::string()), line_of(*item)});
    if (!names.back().name.empty()) continue;
    fault(*item, fmt::format("'{}' must be a name in quotes, or an array of them", key));
    return false;
  }
  result = std::move(names);
  return true;
}

bool Table::read_path(std::string_view key, Mention& result) {
  return read(key, result) && make_portable(key, result);
}

bool Table::read_path(std::string_view key, std::vector<Mention>& result) {
  return read(key, result) &&
         std::ranges::all_of(result, [&](Mention& path) { return make_portable(key, path); });
}

bool Table::make_portable(std::string_view key, Mention& path) {
  std::ranges::replace(path.name, '\\', '/');
  // "shaders\toon.frag" is good TOML, with a tab in it.
  if (std::ranges::none_of(path.name, [](unsigned char letter) { return letter < ' '; })) return true;
  faults_.add(codes::scene_value, path.line,
              fmt::format("'{}' holds a control character{}", key, backslash_advice));
  return false;
}

bool Table::read(std::string_view key, std::span<double> result, std::size_t fewest, NumberRange range) {
  const toml::node* node = find(key);
  if (node == nullptr) return false;
  const std::vector<const toml::node*> items = items_of(*node);
  const auto fits = [&](const toml::node* item) {
    const std::optional<double> number = number_in(*item);
    return number && *number >= range.least && *number <= range.most &&
           (!range.whole || std::floor(*number) == *number);
  };
  if (items.size() < fewest || items.size() > result.size() || !std::ranges::all_of(items, fits)) {
    fault(*node, fmt::format("'{}' must be {}", key, describe_numbers(fewest, result.size(), range)));
    return false;
  }
  std::ranges::transform(items, result.begin(), [](const toml::node* item) { return *number_in(*item); });
  return true;
}

void Table::read(std::string_view key, std::uint32_t& result, double most) {
  if (double number = 0; read(key, number, {1, most, true})) result = static_cast<std::uint32_t>(number);
}

void Table::read(std::string_view key, std::vector<ParameterSpec>& result) {
  if (const toml::node* node = find(key)) read_parameters(*node, result);
}

std::optional<std::size_t> Table::choice(std::string_view key, const std::vector<std::string>& names) {
  Mention word;
  if (!read(key, word)) return std::nullopt;
  if (const auto found = std::ranges::find(names, word.name); found != names.end())
    return found - names.begin();
  add_at(table_.get(key)->source(), text_, codes::scene_unknown_name,
         fmt::format("'{}' cannot be '{}'{}", key, word.name, suggest(word.name, names)), faults_);
  return std::nullopt;
}

std::string Table::define_value(std::string_view name, const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* real = node.as_floating_point()) {
    const std::string digits = fmt::to_string(real->get());
    return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
  }
  if (const std::optional<std::int64_t> whole = node.value<std::int64_t>()) return std::to_string(*whole);
  fault(node, fmt::format("the define '{}' must be a number, true, false or a string", name));
  return {};
}

void Table::read_parameters(const toml::node& node, std::vector<ParameterSpec>& result,
                            const std::string& prefix) {
  if (!node.is_table()) return fault(node, "parameters must be a table of names and values");
  for (const auto& [key, entry] : *node.as_table()) {
    ParameterSpec parameter{prefix + std::string(key.str()), line_of(entry)};
    if (entry.is_table()) {
      read_parameters(entry, result, parameter.name + ".");
    } else if (flatten_numbers(entry, parameter.value)) {
      result.push_back(std::move(parameter));
    } else {
      fault(entry, fmt::format("'{}' must be a number, true, false, or an array of them", parameter.name));
    }
  }
}

}  // namespace kiln::project
