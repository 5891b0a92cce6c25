#include "shadergen/frontends/graph/json.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "shadergen/base/excerpt.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"

namespace kiln::graph {
namespace {

/// Counts the lines that the parser has passed.
struct LineCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return *at; }
  LineCursor& operator++() {
    if (*at++ == '\n') ++*line;
    return *this;
  }
  bool operator==(const LineCursor&) const = default;

  std::string_view::iterator at;
  std::uint32_t* line;
};

/// Takes nlohmann's SAX events.
class JsonBuilder {
 public:
  bool null() { return add(Json::Form::other, "null"); }
  bool boolean(bool value) { return add(Json::Form::boolean, value ? "true" : "false", value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add_integer(value); }
  bool number_unsigned(std::uint64_t value) { return add_integer(value); }
  bool number_float(double value, const std::string& text) { return add(Json::Form::number, text, value); }
  bool string(std::string& text) { return add(Json::Form::string, std::move(text)); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_array(std::size_t /*size*/) { return open(Json::Form::array); }
  bool start_object(std::size_t /*size*/) { return open(Json::Form::object); }

  bool key(std::string& name) {
    key_ = std::move(name);
    return true;
  }

  bool end_array() {
    open_.pop_back();
    return true;
  }

  bool end_object() {
    std::vector<std::string_view> keys;
    for (const Json& item : open_.back()->items) keys.emplace_back(item.key);
    std::ranges::sort(keys);
    if (const auto twice = std::ranges::adjacent_find(keys); twice != keys.end()) {
      error = fmt::format("the key '{}' is given twice", *twice);
      return false;
    }
    return end_array();
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& cause) {
    constexpr std::size_t longest = 200;
    const std::string_view what = cause.what();
    const std::size_t dash = what.find(" - ");
    const std::size_t start = dash != std::string_view::npos ? dash + 3 : what.find(' ') + 1;
    error = fmt::format("this is not JSON: {}", what.substr(start, longest));
    error_position = position;
    return false;
  }

  Json holder;
  std::string error;
  std::size_t error_position = 0;
  std::uint32_t line = 1;

 private:
  bool add(Json::Form form, std::string text, double number = 0) {
    open_.back()->items.push_back({form, line, number, std::exchange(key_, {}), std::move(text)});
    return true;
  }

  bool add_integer(auto value) {
    const auto real = static_cast<double>(value);
    return add(std::abs(real) < 0x1p53 ? Json::Form::number : Json::Form::other, std::to_string(value), real);
  }

  bool open(Json::Form form) {
    add(form, {});
    open_.push_back(&open_.back()->items.back());
    return true;
  }

  std::vector<Json*> open_{&holder};
  std::string key_;
};

}  // namespace

Result<Json> parse_json(std::string_view text) {
  KILN_CHECK(refuse_utf16(text));
  if (text.find('\0') != std::string_view::npos)
    return fail(codes::graph_syntax, "the file holds binary data, not JSON");
  KILN_CHECK(check_json_size(text, codes::graph_limit));
  JsonBuilder builder;
  if (!nlohmann::json::sax_parse(LineCursor{text.begin(), &builder.line},
                                 LineCursor{text.end(), &builder.line}, &builder)) {
    Diagnostic error{.code = codes::graph_syntax,
                     .message = builder.error.append(json_advice(text, builder.error_position)),
                     .line = builder.line};
    if (builder.error_position != 0) mark_word_in_file(error, text, builder.error_position - 1);
    return tl::unexpected(Diagnostics{std::move(error)});
  }
  return std::move(builder.holder.items.front());
}

std::string spell_json(const Json& value) {
  const bool is_object = value.form == Json::Form::object;
  if (value.form == Json::Form::string) return quote_json(value.text);
  if (!is_object && value.form != Json::Form::array) return value.text;
  std::string text = is_object ? "{" : "[";
  for (const Json& item : value.items) {
    if (text.size() > 1) text += ", ";
    if (is_object) text += quote_json(item.key) + ": ";
    text += spell_json(item);
  }
  return text + (is_object ? "}" : "]");
}

std::string quote_json(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace kiln::graph
