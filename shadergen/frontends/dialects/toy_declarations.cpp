// Finds the declarations in a Shadertoy shader. WebGL zeroes a variable each time its declaration is reached,
// and SPIR-V no longer says where that was, so the zeroing is written into the source.
//
// Only in a declaration does a name follow a type, so there is no need to parse statements or expressions.
// Broken code is left as it is, for glslang to report.
#include <algorithm>

#include <fmt/core.h>

#include "shadergen/frontends/dialects/toy_source.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

/// The direction that samples this pixel of this face.
constexpr std::string_view cube_ray =
    "vec2 q=2*place/iResolution.xy-1;vec3 origin=vec3(0),ray=normalize(vec3[](vec3(1,-q.y,-q.x),"
    "vec3(-1,-q.y,q.x),vec3(q.x,1,q.y),vec3(q.x,-1,-q.y),vec3(q.x,-q.y,1),vec3(-q,-1))[iCubeFace]);";

struct TokenRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool empty() const { return begin == end; }
};

/// `float[2] name[3]` has a type of four tokens, a name, and dimensions of three.
struct Declarator {
  TokenRange type;
  std::size_t name = 0;
  TokenRange dimensions;
};

class DeclarationEditor {
 public:
  explicit DeclarationEditor(ToySource& source) : source_(source), last_(source.tokens.size() - 1) {
    match_brackets();
  }

  void run() {
    // Common may define the other one, or a cube's pass may call a mainImage of its own: the later is meant.
    for (std::size_t at = 0; at < last_; at = after_[at]) {
      if (token(at).text == "mainImage" || token(at).text == "mainCubemap") entry_ = token(at).text;
    }
    for (std::size_t at = 0; at < last_;) at = global_declaration(at);
    std::ranges::stable_sort(source_.insertions, {}, &ToyInsertion::before);
  }

 private:
  [[nodiscard]] const Token& token(std::size_t at) const { return source_.tokens[std::min(at, last_)]; }
  [[nodiscard]] bool is_name(std::size_t at) const {
    return token(at).is_word() && !is_es_keyword(token(at).text);
  }

  void match_brackets() {
    after_.resize(last_ + 1);
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at <= last_; ++at) {
      after_[at] = std::min(at + 1, last_);
      if (token(at).opens()) {
        open.push_back(at);
      } else if (token(at).closes() && !open.empty()) {
        after_[open.back()] = at + 1;
        open.pop_back();
      }
    }
    for (const std::size_t at : open) after_[at] = last_;
  }

  [[nodiscard]] std::size_t after_dimensions(std::size_t at) const {
    while (token(at).is('[')) at = after_[at];
    return at;
  }

  /// The `,` or `;` that ends a declarator or parameter, or the bracket that closes around it.
  [[nodiscard]] std::size_t end_of_item(std::size_t at) const {
    while (at < last_ && !token(at).is(',') && !token(at).is(';') && !token(at).is(')') &&
           !token(at).is('}')) {
      at = after_[at];
    }
    return at;
  }

  /// Reads a type at `at`, which may define a struct. It is empty if no type could start there.
  TokenRange read_type(std::size_t at) {
    if (token(at).text != "struct") {
      const bool possible = token(at).is_word() && token(at).text != "return" && token(at).text != "else" &&
                            token(at).text != "do" && token(at).text != "case";
      return {at, possible ? after_dimensions(at + 1) : at};
    }
    std::size_t body = at + 1;
    if (is_name(body)) source_.callables.insert(token(body++).text);
    return {at, token(body).is('{') ? after_dimensions(after_[body]) : at};
  }

  [[nodiscard]] bool is_sampler_type(std::size_t at) const {
    return token(at).text.find("sampler") != std::string_view::npos && is_es_keyword(token(at).text);
  }

  [[nodiscard]] bool is_qualifier(std::size_t at) const {
    const std::string_view word = token(at).text;
    return is_es_keyword(word) && !is_value_type(word) && word != "struct" && word != "void" &&
           !is_sampler_type(at);
  }

  /// Where the qualifiers that start at `at` end.
  [[nodiscard]] std::size_t after_qualifiers(std::size_t at) const {
    while (is_qualifier(at))
      at = token(at).text == "layout" && token(at + 1).is('(') ? after_[at + 1] : at + 1;
    return at;
  }

  [[nodiscard]] bool has_word(TokenRange range, std::string_view word) const {
    for (std::size_t at = range.begin; at < range.end; ++at) {
      if (token(at).text == word) return true;
    }
    return false;
  }

  template <class Visit>
  std::size_t for_each_declarator(TokenRange type, Visit visit) {
    for (std::size_t name = type.end; is_name(name);) {
      const Declarator declarator{type, name, {name + 1, after_dimensions(name + 1)}};
      visit(declarator);
      const std::size_t end = end_of_item(declarator.dimensions.end);
      if (!token(end).is(',')) return end;
      name = end + 1;
    }
    return type.end;
  }

  [[nodiscard]] bool lacks_initializer(const Declarator& declarator) const {
    const Token& next = token(declarator.dimensions.end);
    return next.is(',') || next.is(';');
  }

  [[nodiscard]] bool has_plain_constructor(const Declarator& declarator) const {
    return declarator.dimensions.empty() && declarator.type.end == declarator.type.begin + 1 &&
           is_value_type(token(declarator.type.begin).text);
  }

  void insert(std::size_t before, std::string text, TokenRange repeat = {}) {
    source_.insertions.push_back({before, std::move(text), repeat.begin, repeat.end});
  }

  void drop(TokenRange range) {
    for (std::size_t at = range.begin; at < range.end; ++at) source_.tokens[at].dropped = true;
  }

  std::size_t global_declaration(std::size_t start) {
    const TokenRange qualifiers{start, after_qualifiers(start)};
    const TokenRange type = read_type(qualifiers.end);
    if (type.empty() || !is_name(type.end)) return std::max(after_[start], type.end);
    if (token(type.end + 1).is('(')) return function(start, type);
    if (has_word(qualifiers, "uniform")) return uniforms(qualifiers, type);

    // An output is left over from a `main` of the user's own, which never runs.
    if (has_word(qualifiers, "out") || has_word(qualifiers, "in")) drop(qualifiers);
    return for_each_declarator(type, [&](const Declarator& declarator) {
      source_.globals.insert(token(declarator.name).text);
      if (lacks_initializer(declarator) && !has_word(qualifiers, "const")) {
        insert(declarator.dimensions.end, "={}");
      }
    });
  }

  /// Shaders that also run in other players declare Shadertoy's uniforms themselves. Nothing sets a uniform
  /// of the user's own, so it becomes a variable that stays zero.
  std::size_t uniforms(TokenRange qualifiers, TokenRange type) {
    const bool is_sampler = is_sampler_type(type.begin);
    bool all_ours = true;
    const std::size_t end = for_each_declarator(type, [&](const Declarator& declarator) {
      const bool ours = is_toy_uniform(token(declarator.name).text);
      all_ours &= ours;
      if (is_sampler) return note_channel(token(declarator.name).text, token(type.begin).text);
      if (ours) {
        insert(declarator.name, fmt::format("kiln_unused_{}", twins_++));
        drop({declarator.name, declarator.name + 1});
      } else if (lacks_initializer(declarator)) {
        insert(declarator.dimensions.end, "={}");
      }
    });
    if (!is_sampler) drop(qualifiers);
    if (is_sampler && all_ours) drop({qualifiers.begin, end});
    return end;
  }

  void note_channel(std::string_view name, std::string_view type) {
    if (is_toy_uniform(name) && is_digit(name.back())) source_.channel_types[name.back() - '0'] = type;
  }

  std::size_t function(std::size_t start, TokenRange result) {
    const std::size_t name = result.end;
    source_.callables.insert(token(name).text);
    const TokenRange header{start, after_[name + 1]};
    if (!token(header.end).is('{')) return header.end;

    std::size_t parameters = 0;
    for (std::size_t at = name + 2; at + 1 < header.end; at = end_of_item(at) + 1, ++parameters) {
      const TokenRange qualifiers{at, after_qualifiers(at)};
      const TokenRange type = read_type(qualifiers.end);
      if (has_word(qualifiers, "out") && is_name(type.end)) {
        zero_parameter({type, type.end, {type.end + 1, after_dimensions(type.end + 1)}}, header.end + 1);
      }
    }
    if (token(name).text == entry_) add_main(header, parameters);
    const std::size_t end = after_[header.end];
    for (std::size_t at = header.end + 1; at < end;) at = local_declaration(at);
    if (token(result.begin).text != "void" && has_word({header.end, end}, "return"))
      return_zero(result, end - 1);
    return end;
  }

  /// For a function that runs off its end, whose result SPIR-V would leave undefined.
  void return_zero(TokenRange type, std::size_t brace) {
    if (!token(brace).is('}') || !(token(brace - 1).is(';') || token(brace - 1).is('}'))) return;
    const std::string zero = declare_zero({type, type.end, {}}, brace);
    insert(brace, "return " + zero + ";");
  }

  /// `main` goes on the entry's own line, so that is where a wrong signature is reported.
  void add_main(TokenRange header, std::size_t parameters) {
    if (has_main_) return;
    const bool draws_cube = entry_ == "mainCubemap";
    if (parameters != (draws_cube ? 4 : 2)) {
      // It may be an overload, with the real one to follow.
      for (std::size_t at = header.end; at < last_; at = after_[at]) {
        if (token(at).text == entry_) return;
      }
    }
    has_main_ = true;
    insert(header.begin, "", header);
    insert(header.begin,
           fmt::format(";void main(){{vec4 colour=vec4(0);vec2 place=gl_FragCoord.xy;{}"
                       // A branch on a uniform makes Mesa 22 compile at every draw. With a plain variable it
                       // is a select.
                       "{}{}(colour,place{});float "
                       "alpha=colour.a;kiln_colour=vec4(colour.rgb,iKeepAlpha!=0?alpha:1.);}}",
                       draws_cube ? cube_ray : "", toy_name_prefix, entry_, draws_cube ? ",origin,ray" : ""));
  }

  std::size_t local_declaration(std::size_t at) {
    const TokenRange type = read_type(at);
    if (type.empty() || is_qualifier(at)) return at + 1;
    if (!is_name(type.end)) return type.end;
    if (token(type.end + 1).is('(')) {
      // A missing brace has put a function inside another. It keeps its name, so that the error is the brace.
      source_.callables.insert(token(type.end).text);
      return type.end;
    }
    const bool is_constant = token(at - 1).text == "const";
    return for_each_declarator(type, [&](const Declarator& declarator) {
      if (lacks_initializer(declarator) && !is_constant) zero_local(declarator);
    });
  }

  // `={}` zeroes any type, but once per call and not per loop iteration. So it goes on a twin that is never
  // written, and the variable starts as a copy of that.
  void zero_local(const Declarator& declarator) {
    if (has_plain_constructor(declarator)) {
      insert(declarator.dimensions.end, fmt::format("={}(0)", token(declarator.type.begin).text));
      return;
    }
    const std::string twin = fmt::format(" kiln_zero_{}", twins_++);
    insert(declarator.name, twin, declarator.dimensions);
    // In `light light;`, glslang takes the name for a type unless it follows one.
    const bool hides_type = token(declarator.name).text == token(declarator.type.begin).text;
    insert(declarator.name, hides_type ? "={};" : "={},", hides_type ? declarator.type : TokenRange{});
    insert(declarator.dimensions.end, "=" + twin);
  }

  /// An expression for a zero of the declarator's type, with any declaration that it needs put at `place`.
  std::string declare_zero(const Declarator& declarator, std::size_t place) {
    if (has_plain_constructor(declarator)) return fmt::format("{}(0)", token(declarator.type.begin).text);
    std::string twin = fmt::format(" kiln_zero_{}", twins_++);
    insert(place, "", declarator.type);
    insert(place, twin, declarator.dimensions);
    insert(place, "={};");
    return twin;
  }

  void zero_parameter(const Declarator& declarator, std::size_t body) {
    const std::string zero = declare_zero(declarator, body);
    insert(body, "", {declarator.name, declarator.name + 1});
    insert(body, "=" + zero + ";");
  }

  ToySource& source_;
  std::size_t last_;
  /// The token after each token, or after the bracket that closes it.
  std::vector<std::size_t> after_;
  std::size_t twins_ = 0;
  std::string_view entry_;
  bool has_main_ = false;
};

}  // namespace

void edit_declarations(ToySource& source) { DeclarationEditor(source).run(); }

}  // namespace kiln::glsl
