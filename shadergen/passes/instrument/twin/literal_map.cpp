#include "shadergen/passes/instrument/twin/literal_map.hpp"

#include <algorithm>

#include "shadergen/base/text.hpp"

namespace kiln::instrument {
namespace {

/// Neither a byte order mark nor a final newline means anything.
std::string_view essential_text(std::string_view bytes) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  if (bytes.starts_with(mark)) bytes.remove_prefix(mark.size());
  if (bytes.ends_with('\n')) bytes.remove_suffix(1);
  return bytes;
}

std::size_t common_prefix_size(std::string_view one, std::string_view other) {
  // Comparing a block is one memcmp, which is many times quicker than a loop over its bytes.
  constexpr std::size_t block = 256;
  const std::size_t most = std::min(one.size(), other.size());
  std::size_t size = 0;
  while (size + block <= most && one.substr(size, block) == other.substr(size, block)) size += block;
  while (size < most && one[size] == other[size]) ++size;
  return size;
}

/// The start of the text, as far as a lexer might take it for one number or word.
std::string_view leading_literal(std::string_view text) {
  std::size_t size = 0;
  for (; size < text.size(); ++size) {
    const bool signs_exponent = (text[size] == '-' || text[size] == '+') && size > 0 &&
                                (text[size - 1] == 'e' || text[size - 1] == 'E') &&
                                !text.starts_with("tru") && !text.starts_with("fals");
    if (!is_word_character(text[size]) && text[size] != '.' && !signs_exponent) break;
  }
  return text.substr(0, size);
}

/// Whether what starts at `at` could become one token with what stands before it.
bool may_join_previous(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  if (before.ends_with("\\\n") || before.ends_with("\\\r\n")) return true;
  if (before.empty()) return false;
  return text[at] == '-' ? before.back() == '-' : is_word_character(before.back()) || before.back() == '.';
}

/// Appends the new value of each literal that differs. Returns false if anything else does.
bool read_edits(const LiteralMap::File& file, const Formulas& formulas, std::string_view save,
                std::vector<Formulas::Input>& inputs) {
  const std::string_view original = essential_text(file.text);
  auto literal = file.literals.begin();
  for (std::size_t from = 0, at = 0;; ++literal) {
    const std::size_t same = common_prefix_size(original.substr(from), save.substr(at));
    const std::size_t differs = from + same;
    if (differs == original.size() && at + same == save.size()) return true;
    literal = std::partition_point(literal, file.literals.end(),
                                   [&](const auto& next) { return next.offset + next.size < differs; });
    if (literal == file.literals.end() || literal->offset > differs) return false;

    at += literal->offset - from;
    const bool has_sign = save.substr(at).starts_with('-');
    const std::string_view text = leading_literal(save.substr(at + (has_sign ? 1 : 0)));
    const std::optional<TypedValue> edited = parse_literal(text);
    if (!edited || edited->type != formulas.type(literal->input)) return false;
    const bool flips = has_sign != literal->has_sign;
    if (flips && edited->type == Scalar::boolean) return false;
    // `return.5` is two tokens, and `return1.5` is not the same two.
    if (save[at] != original[literal->offset] && may_join_previous(save, at)) return false;
    inputs.push_back({literal->input, flips ? -edited->value : edited->value});
    at += text.size() + (has_sign ? 1 : 0);
    from = literal->offset + literal->size;
  }
}

}  // namespace

std::optional<std::vector<std::uint32_t>> LiteralMap::numbers_for(std::span<const Save> saves) const {
  std::vector<Formulas::Input> inputs;
  for (const Save& save : saves) {
    bool is_known = false;
    for (const File& file : files) {
      if (file.path.native() != save.file.native()) continue;
      is_known = true;
      if (!read_edits(file, formulas, essential_text(save.bytes), inputs)) return std::nullopt;
    }
    if (!is_known) return std::nullopt;
  }
  const std::optional<std::vector<double>> values = formulas.evaluate(inputs);
  if (!values) return std::nullopt;

  std::vector<std::uint32_t> edited = numbers;
  for (const Slot& slot : slots) {
    if (is_same_value((*values)[slot.formula], formulas.value(slot.formula))) continue;
    const std::optional<std::uint32_t> bits = bits_of((*values)[slot.formula], slot.type);
    if (!bits || !slot.lift.admits(*bits)) return std::nullopt;
    edited[slot.word] = *bits;
  }
  return edited;
}

}  // namespace kiln::instrument
