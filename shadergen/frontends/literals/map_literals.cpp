// A module does not say which expression a constant came from. So the shader is compiled again with a label,
// a number that is like no other, for each scalar of each constant expression. The two modules then have the
// same instructions, and wherever the second has a label, the first has that scalar. A label counts only if
// its formula gives the very bits that glslang did.
#include "shadergen/frontends/literals/map_literals.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/glslang.hpp"
#include "shadergen/frontends/literals/find_constants.hpp"
#include "shadergen/passes/finish.hpp"
#include "shadergen/passes/instrument/twin/constant_uses.hpp"

namespace kiln::literals {
namespace {

using instrument::LiteralMap;
using instrument::Number;
using spirv::Op;

/// Labels are the whole numbers from this up to its double, which an int and a float hold alike.
constexpr std::uint32_t first_label = 1 << 23;
/// A boolean has no room for a label, so it becomes a specialization constant. Their ids count down from the
/// highest that glslang takes.
constexpr std::uint32_t last_constant_id = 2046;
constexpr std::uint32_t max_boolean_labels = 1024;

std::string type_spelling(const Constant& constant) {
  std::string dimensions;
  const Constant* element = &constant;
  for (; element->structure.empty() && !element->parts.empty(); element = &element->parts.front())
    dimensions += fmt::format("[{}]", element->parts.size());
  return (element->structure.empty() ? element->type.name() : std::string(element->structure)) + dimensions;
}

Scalar scalar_of(const spirv::Index& index, const Number& number) {
  const spirv::Instruction type = index.definition(number.scalar[1]);
  if (type.op() == Op::TypeInt) return type[3] != 0 ? Scalar::sint : Scalar::uint;
  return type.op() == Op::TypeBool ? Scalar::boolean : Scalar::real;
}

class LiteralMapper {
 public:
  LiteralMapper(const glsl::TokenStream& stream, Constants constants)
      : stream_(stream), constants_(std::move(constants)) {}

  glsl::TokenStream labelled_stream() {
    std::ranges::sort(constants_.sites, {}, &Site::begin);
    std::vector<std::string> spellings;
    spellings.reserve(constants_.sites.size());
    for (const Site& site : constants_.sites) spellings.push_back(labelled(site));

    glsl::TokenStream result = stream_.with_tokens({});
    std::size_t copied = 0;
    const auto copy_until = [&](std::size_t end) {
      for (; copied < end; ++copied) result.tokens.push_back(stream_.tokens[copied]);
    };
    while (copied < stream_.tokens.size() && stream_.tokens[copied].kind == glsl::Token::Kind::directive)
      copy_until(copied + 1);
    result.append(declarations_, {});
    for (std::size_t at = 0; at < spellings.size(); ++at) {
      const Site& site = constants_.sites[at];
      copy_until(site.begin);
      result.append(std::move(spellings[at]), stream_.tokens[site.begin].place);
      copied = site.end;
    }
    copy_until(stream_.tokens.size());
    return result;
  }

  std::optional<LiteralMap> match(const spirv::Index& plain, const spirv::Index& labelled,
                                  const instrument::LiftPlan& plan) {
    const std::vector<Number> numbers = instrument::numbers_of(plain);
    const std::vector<Number> labels = instrument::numbers_of(labelled);
    const auto use_of = [](const Number& number) { return std::pair(number.user.op(), number.at); };
    if (plan.size() != numbers.size() || !std::ranges::equal(numbers, labels, {}, use_of, use_of))
      return std::nullopt;

    LiteralMap map;
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      const LiteralMap::Slot slot{spirv::word(map.numbers.size()), 0, scalar_of(plain, numbers[at]),
                                  plan[at]};
      if (slot.lift.is_lifted) map.numbers.push_back(numbers[at].bits());
      if (numbers[at].scalar.op() != labels[at].scalar.op() ||
          !std::ranges::equal(numbers[at].scalar.words(3), labels[at].scalar.words(3)))
        add_slot(slot, numbers[at], find_label(labelled, labels[at]), map);
    }
    fix_missing_labels();
    map.formulas = std::move(constants_.formulas);
    list_files(map);
    return map;
  }

 private:
  struct Label {
    Formula formula = 0;
    std::uint32_t function = 0;
    bool is_found = false;
  };

  std::string labelled(const Site& site) {
    const Constant& value = site.value;
    const bool is_boolean = value.scalars.size() == 1 && value.type.scalar == Scalar::boolean;
    if (!is_boolean || boolean_labels_ == max_boolean_labels) return labelled(value, site.function);
    const std::uint32_t id = last_constant_id - boolean_labels_++;
    labels_[id] = {value.scalars.front(), site.function};
    declarations_ += fmt::format("layout(constant_id = {0}) const bool kiln_label_{0} = false;", id);
    return fmt::format("kiln_label_{}", id);
  }

  std::string labelled(const Constant& value, std::uint32_t function) {
    if (value.scalars.size() == 1) return labelled(value.scalars.front(), function);
    std::string text = type_spelling(value) + '(';
    for (const Formula scalar : value.scalars) text += labelled(scalar, function) + ',';
    for (const Constant& part : value.parts) text += labelled(part, function) + ',';
    text.back() = ')';
    return text;
  }

  std::string labelled(Formula formula, std::uint32_t function) {
    const Scalar type = constants_.formulas.type(formula);
    if (type == Scalar::boolean) {
      constants_.formulas.fix(formula);
      return constants_.formulas.value(formula) != 0 ? "true" : "false";
    }
    // An odd stride reaches every label once, and keeps arithmetic on one from giving its neighbour.
    constexpr std::uint32_t stride = 5'184'443;
    const std::uint32_t label = first_label + spirv::word(labels_.size() + 1) * stride % first_label;
    labels_[label] = {formula, function};
    return fmt::format("{}{}", label, type == Scalar::real ? "." : type == Scalar::uint ? "u" : "");
  }

  Label* find_label(const spirv::Index& index, const Number& number) {
    std::uint32_t key = 0;
    if (number.scalar.op() == Op::SpecConstantFalse) {
      key = index.decoration_value(number.scalar[2], spirv::Decoration::SpecId).value_or(0);
    } else if (number.scalar.op() == Op::Constant && index.definition(number.scalar[1])[2] == 32) {
      const bool is_real = scalar_of(index, number) == Scalar::real;
      key = is_real ? instrument::bits_of(std::bit_cast<float>(number.bits()), Scalar::uint).value_or(0)
                    : number.bits();
      if (key < first_label) return nullptr;
    }
    const auto label = labels_.find(key);
    return label != labels_.end() ? &label->second : nullptr;
  }

  void add_slot(LiteralMap::Slot slot, const Number& number, Label* label, LiteralMap& map) {
    if (label == nullptr) {
      has_stray_label_ = true;
      return;
    }
    label->is_found = true;
    slot.formula = label->formula;
    if (slot.lift.is_lifted &&
        instrument::bits_of(constants_.formulas.value(slot.formula), slot.type) == number.bits()) {
      map.slots.push_back(slot);
    } else {
      constants_.formulas.fix(slot.formula);
    }
  }

  /// Such a label may have been folded further, unless glslang has dropped its whole function.
  void fix_missing_labels() {
    std::set<std::uint32_t> functions{0};
    for (const auto& [key, label] : labels_) {
      if (label.is_found) functions.insert(label.function);
    }
    for (const auto& [key, label] : labels_) {
      if (!label.is_found && (has_stray_label_ || functions.contains(label.function)))
        constants_.formulas.fix(label.formula);
    }
  }

  void list_files(LiteralMap& map) const {
    for (const glsl::SourceFile& file : *stream_.files) map.files.push_back({file.path, file.text});
    for (const auto& [spelling, literal] : constants_.literals) {
      const std::size_t sign = literal.has_sign ? 1 : 0;
      const std::size_t offset = spelling.offset - (*stream_.files)[spelling.file].mark_size - sign;
      map.files[spelling.file].literals.push_back(
          {offset, spelling.size + sign, literal.has_sign, literal.input});
    }
  }

  const glsl::TokenStream& stream_;
  Constants constants_;
  /// By their numbers, or by the ids of their specialization constants.
  std::unordered_map<std::uint32_t, Label> labels_;
  std::uint32_t boolean_labels_ = 0;
  std::string declarations_;
  /// Some constant differs between the modules, and is no label.
  bool has_stray_label_ = false;
};

Result<spirv::Module> compile_labelled(const glsl::TokenStream& stream, const Target& target) {
  return glsl::translate(stream)
      .and_then([&](const Draft& draft) {
        return finish(draft.words, target,
                      {.provenance = draft.provenance, .validate = false, .reflect = false});
      })
      .and_then([](const Shader& shader) { return spirv::parse(shader.words); });
}

}  // namespace

std::optional<LiteralMap> map_literals(const glsl::TokenStream& stream, const Target& target,
                                       spirv::Words words, const instrument::LiftPlan& plan) {
  std::optional<Constants> constants = find_constants(stream);
  if (!constants) return std::nullopt;
  LiteralMapper mapper(stream, std::move(*constants));
  const Result<spirv::Module> labelled = compile_labelled(mapper.labelled_stream(), target);
  const Result<spirv::Module> plain = spirv::parse(words);
  if (!labelled || !plain) return std::nullopt;
  return mapper.match(spirv::Index(*plain), spirv::Index(*labelled), plan);
}

}  // namespace kiln::literals
