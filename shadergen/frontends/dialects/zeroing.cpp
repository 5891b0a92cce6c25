#include "shadergen/frontends/dialects/zeroing.hpp"

#include <fmt/core.h>

#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

class Zeroer {
 public:
  explicit Zeroer(EditedSource& source) : source_(source) {}

  void zero_global(const Global& global) {
    for (std::size_t at = global.qualifiers.begin; at < global.qualifiers.end; ++at) {
      const EditedToken& qualifier = source_[at];
      if (!qualifier.is_dropped && !is_precision(qualifier.text) && qualifier.text != "precise") return;
    }
    for (const Declarator& declarator : global.declarators) {
      const EditedToken& name = source_[declarator.name];
      if (lacks_initializer(declarator) && !name.is_moved && !name.is_dropped)
        source_.insert(declarator.dimensions.end, "={}");
    }
  }

  void zero_in_function(const Global& function) {
    const TokenRange body = body_of(source_, function);
    if (body.empty()) return;
    for (const auto& [qualifiers, declarator] : read_parameters(source_, function)) {
      if (source_.has(qualifiers, "out") && source_.is_name(declarator.name))
        zero_parameter(declarator, body.begin + 1);
    }
    for (std::size_t at = body.begin + 1; at < body.end;) at = local_declaration(at);
    if (source_[function.type.begin].text != "void" && source_.has(body, "return"))
      return_zero(function.type, body.end - 1);
  }

 private:
  [[nodiscard]] bool lacks_initializer(const Declarator& declarator) const {
    const Token& next = source_[declarator.dimensions.end];
    const bool is_unsized = !declarator.dimensions.empty() && source_[declarator.name + 2].is(']');
    return (next.is(',') || next.is(';')) && !is_unsized;
  }

  [[nodiscard]] bool has_plain_constructor(const Declarator& declarator) const {
    const EditedToken& type = source_[declarator.type.begin];
    return declarator.dimensions.empty() && declarator.type.end == declarator.type.begin + 1 &&
           type.is_keyword && is_value_type(type.text);
  }

  /// For a function that runs off its end, whose result SPIR-V would leave undefined.
  void return_zero(TokenRange type, std::size_t brace) {
    if (!source_[brace].is('}') || !(source_[brace - 1].is(';') || source_[brace - 1].is('}'))) return;
    const std::string zero = declare_zero({type, type.end}, brace);
    source_.insert(brace, "return " + zero + ";");
  }

  std::size_t local_declaration(std::size_t at) {
    const TokenRange type = read_type(source_, at);
    if (type.empty() || is_qualifier(source_[at])) return at + 1;
    if (!source_.is_name(type.end) || source_[type.end + 1].is('(')) return type.end;
    const std::vector<Declarator> declarators = read_declarators(source_, type);
    for (const Declarator& declarator : declarators) {
      if (lacks_initializer(declarator) && source_[at - 1].text != "const") zero_local(declarator);
    }
    return end_of(declarators.back());
  }

  // `={}` zeroes any type, but once per call and not per loop iteration. So it goes on a twin that is never
  // written, and the variable starts as a copy of that.
  void zero_local(const Declarator& declarator) {
    if (has_plain_constructor(declarator)) {
      source_.insert(declarator.dimensions.end, fmt::format("={}(0)", source_[declarator.type.begin].text));
      return;
    }
    const std::string twin = source_.new_name("zero");
    source_.insert(declarator.name, twin, declarator.dimensions);
    // In `light light;`, glslang takes the name for a type unless it follows one.
    const bool hides_type = source_[declarator.name].text == source_[declarator.type.begin].text;
    source_.insert(declarator.name, hides_type ? "={};" : "={},",
                   hides_type ? declarator.type : TokenRange{});
    source_.insert(declarator.dimensions.end, "=" + twin);
  }

  /// An expression for a zero of the declarator's type, with any declaration that it needs put at `place`.
  std::string declare_zero(const Declarator& declarator, std::size_t place) {
    if (has_plain_constructor(declarator)) return fmt::format("{}(0)", source_[declarator.type.begin].text);
    std::string twin = source_.new_name("zero");
    source_.insert(place, "", declarator.type);
    source_.insert(place, twin, declarator.dimensions);
    source_.insert(place, "={};");
    return twin;
  }

  void zero_parameter(const Declarator& declarator, std::size_t body) {
    const std::string zero = declare_zero(declarator, body);
    source_.insert(body, "", {declarator.name, declarator.name + 1});
    source_.insert(body, "=" + zero + ";");
  }

  EditedSource& source_;
};

}  // namespace

void zero_variables(EditedSource& source, std::span<const Global> globals) {
  Zeroer zeroer(source);
  for (const Global& global : globals) {
    if (global.kind == Global::Kind::variables) zeroer.zero_global(global);
    if (global.kind == Global::Kind::function) zeroer.zero_in_function(global);
  }
}

}  // namespace kiln::glsl
