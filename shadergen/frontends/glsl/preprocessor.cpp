#include "shadergen/frontends/glsl/preprocessor.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/frontends/glsl/arithmetic.hpp"
#include "shadergen/frontends/glsl/extents.hpp"
#include "shadergen/frontends/glsl/glslang.hpp"
#include "shadergen/frontends/glsl/hints.hpp"
#include "shadergen/frontends/glsl/macros.hpp"
#include "shadergen/frontends/glsl/nearest_name.hpp"
#include "shadergen/frontends/glsl/observer.hpp"
#include "shadergen/frontends/glsl/places.hpp"
#include "shadergen/frontends/glsl/source_refusal.hpp"
#include "shadergen/passes/legalize/legalize.hpp"

namespace kiln::glsl {
namespace {

LanguageVersion version_of(const Sources& sources, Dialect dialect) {
  if (dialect == Dialect::webgl2) return {300, "es"};
  if (dialect == Dialect::hlsl) return {};
  if (dialect == Dialect::opengl) {
    const LanguageVersion version = stated_version(sources).value_or(LanguageVersion{100});
    return version.number == 100 ? LanguageVersion{100, "es"} : version;
  }
  if (const Result<LanguageVersion> forced = parse_language_version(sources.options().glsl.version))
    return *forced;
  return stated_version(sources).value_or(LanguageVersion());
}

/// The tokens of one file, as far as they are asked for. It gathers the comments that it passes.
class FileReading final : public TokenSource {
 public:
  FileReading(std::string_view text, std::uint32_t index, TokenStream& stream, std::vector<Comment>& comments)
      : lexer(text),
        file(index),
        text_(text),
        stream_(stream),
        comments_(comments),
        next_sign_(text.find('@')) {}

  const Token& peek() override {
    if (!has_next_) read();
    return next_;
  }

  Token take() override {
    has_next_ = false;
    return next_;
  }

  /// Passes over the code of a branch that is not taken. Call it only after `take`.
  Token next_directive() {
    Token line = lexer.next_line();
    while (line.kind == Token::Kind::line) line = lexer.next_line();
    line.place.section = section;
    return line;
  }

  Lexer lexer;
  std::uint32_t file;
  std::uint32_t section = 0;
  bool is_conditional = false;

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - text_.data());
  }

  void read() {
    const std::size_t gap = offset_of(lexer.rest());
    const bool follows_code = next_ && next_.kind != Token::Kind::directive;
    next_ = lexer.next();
    next_.place.section = section;
    next_.is_conditional = is_conditional;
    has_next_ = true;
    if (const std::size_t start = offset_of(next_.text); next_sign_ < start) {
      read_comments(text_.substr(gap, start - gap), follows_code, next_, comments_);
      next_sign_ = text_.find('@', start);
    }
    if (lexer.line() != next_.place.line && next_.kind != Token::Kind::directive)
      next_.text = stream_.keep(spliced(next_.text));
  }

  std::string_view text_;
  TokenStream& stream_;
  std::vector<Comment>& comments_;
  /// Comments before this offset have no tags.
  std::size_t next_sign_;
  Token next_;
  bool has_next_ = false;
};

class Preprocessor {
 public:
  Preprocessor(const Input& input, Dialect dialect)
      : input_(input),
        sources_(input.sources),
        dialect_(dialect),
        version_(version_of(sources_, dialect)),
        macros_(macro_rules(), budget_, stream_) {
    const CompileOptions& options = sources_.options();
    stream_.settings = {input.stage, options.target.vulkan, generated_version(options.target),
                        dialect == Dialect::vulkan ? options.glsl : GlslOptions(), options.debug_lines};
    stream_.files = sources_.files();
    start_section({});
  }

  Result<TokenStream> run(std::string_view ending) {
    try {
      read_all(ending);
    } catch (SourceRefusal& refusal) {
      if (observer_ != nullptr) return std::move(stream_);
      if (reads_defines_ && refusal.diagnostic.code == codes::glsl_error)
        refusal.diagnostic.code = codes::bad_define;
      stream_.warnings.push_back(
          placed(std::move(refusal.diagnostic), reads_defines_ ? Place() : refusal.place, stream_));
      return tl::unexpected(std::move(stream_.warnings));
    }
    if (observer_ != nullptr) return std::move(stream_);
    read_hints(comments_, stream_, is_strict() ? PlainUniformTags::refused : PlainUniformTags::read);
    return std::move(stream_);
  }

 private:
  struct Condition {
    /// `done` is a branch after the one that was taken, or any within a branch that is skipped.
    enum class Branch : std::uint8_t { taken, waiting, done };

    Branch branch;
    Place place;
    bool has_else = false;
  };
  using Branch = Condition::Branch;

  /// A directive whose name has been read.
  struct DirectiveLine {
    Token whole;
    std::string_view name;
    Lexer rest;
    Place name_place;
  };

  [[nodiscard]] bool is_es() const { return version_.profile == "es"; }
  [[nodiscard]] bool is_strict() const { return dialect_ == Dialect::vulkan; }
  [[nodiscard]] bool forgives_faults() const { return dialect_ == Dialect::hlsl || observer_ != nullptr; }
  [[nodiscard]] bool keeps_directives() const { return is_strict() || dialect_ == Dialect::opengl; }
  [[nodiscard]] bool is_live() const {
    return conditions_.empty() || conditions_.back().branch == Branch::taken;
  }

  MacroRules macro_rules() {
    MacroRules rules{.forgives_calls = forgives_faults(),
                     .may_paste = !is_es() || dialect_ == Dialect::opengl || forgives_faults(),
                     .may_make_defined = !is_strict() || forgives_faults(),
                     .observer = observer_};
    if (dialect_ != Dialect::hlsl) {
      rules.predefined = [this](std::string_view name) -> std::optional<std::string> {
        // Most shaders that name one of glslang's macros name only this one.
        if (name == "GL_ES") return is_es() ? std::optional<std::string>("1") : std::nullopt;
        return predefined_macro(name, version_, is_strict() ? &stream_.settings : nullptr);
      };
    }
    // In a macro's body, it is the line on which the call ends.
    rules.line = [this](const Token& token) {
      return stream_.line_number(
          {token.place.section, token.is_from_macro ? file_->lexer.line() : token.place.line});
    };
    rules.file = [this](const Token& token) { return source_numbers_[token.place.section]; };
    return rules;
  }

  std::uint32_t start_section(Section section, std::int32_t source_number = 0) {
    stream_.sections.push_back(section);
    source_numbers_.push_back(source_number);
    return static_cast<std::uint32_t>(stream_.sections.size() - 1);
  }

  void warn(std::string message, Place place) {
    // Enough for a file, and a bound for one that is made of them.
    constexpr std::size_t most = 50;
    if (!is_strict() || reads_defines_ || stream_.warnings.size() == most) return;
    stream_.warnings.push_back(
        placed({Severity::warning, codes::glsl_warning, std::move(message)}, place, stream_));
  }

  void read_all(std::string_view ending) {
    std::string defines =
        dialect_ == Dialect::hlsl ? "" : fmt::format("#define __VERSION__ {}\n", version_.number);
    if (is_strict()) defines += "#define VULKAN 100\n";
    reads_defines_ = true;
    read(stream_.keep(defines + input_.defines), {});
    reads_defines_ = false;

    // Code is seldom denser, and memory that is never touched costs nothing.
    stream_.tokens.reserve(std::min(sources_.main().text.size() / 3, max_tokens));
    if (const VersionDirective& version = sources_.version(); keeps_directives() && !version.text.empty()) {
      stream_.tokens.push_back({.text = version.text,
                                .kind = Token::Kind::directive,
                                .place = {start_section({version.file}), version.line, 1}});
    }
    open_files_ = {0};
    for (std::uint32_t part = 1; part <= sources_.preamble_count(); ++part) read_include(part, {});
    const std::uint32_t lines = read(sources_.main().text, {});
    if (!ending.empty()) read(ending, {.line_shift = lines, .is_added = true});
    if (!conditions_.empty() && !forgives_faults()) refuse_source("missing #endif", conditions_.back().place);
  }

  /// Returns the number of lines.
  std::uint32_t read(std::string_view text, Section section) {
    FileReading reading(text, section.file, stream_, comments_);
    FileReading* const outer = std::exchange(file_, &reading);
    reading.section = start_section(section);
    budget_.spend(0, text.size(), {reading.section, 1});
    if (observer_ != nullptr) observer_->start_text(text, reading.file, stream_.tokens.size());
    for (bool is_first = true;; is_first = false) {
      reading.is_conditional = !conditions_.empty();
      reading.lexer.set_comments_continue(comments_continue_);
      const std::size_t earlier_tokens = stream_.tokens.size();
      if (is_live()) read_code(reading);
      const Token directive = is_live() ? reading.take() : reading.next_directive();
      check_comments(reading);
      if (!directive) break;
      follow(directive, is_first && stream_.tokens.size() == earlier_tokens);
      if (observer_ != nullptr)
        observer_->pass_directive(directive, reading.file, stream_.tokens.size(), is_live());
    }
    file_ = outer;
    return reading.lexer.line() - 1;
  }

  /// Up to the next directive.
  void read_code(FileReading& reading) {
    Tokens& out = stream_.tokens;
    for (;;) {
      const Token& next = reading.peek();
      if (!next || next.kind == Token::Kind::directive) return;
      budget_.spend(1, 0, next.place);
      std::size_t checked = out.size();
      if (next.is_word() && macros_.may_be_macro(next.text)) {
        macros_.expand_next(reading, out);
      } else {
        out.push_back(reading.take());
      }
      for (; checked < out.size(); ++checked) {
        if (!out[checked].is_word()) check_token(out[checked]);
      }
    }
  }

  /// Refuses what glslang would take for a directive, a continuation, or the end of its input.
  void check_token(const Token& token) const {
    const char first = token.text[0];
    if (forgives_faults()) return;
    if (first == '#') refuse_source("a directive must be first on its line", token.place);
    if (first == '\\' || static_cast<unsigned char>(first) >= 0x7F)
      refuse_source(first == '\\' ? "unexpected backslash" : "unexpected character", token.place);
    if (first == '"' && (token.text.size() == 1 || !token.text.ends_with('"')))
      refuse_source("the string does not end on its line", token.place);
  }

  void check_comments(FileReading& reading) {
    if (const Place place = reading.lexer.take_continued_comment(); place.line != 0) {
      warn(comments_continue_ ? "the comment ends in a backslash, so the following line is still part of it"
                              : "the comment ends in a backslash, which continues it only from GLSL 4.20 on",
           {reading.section, place.line, place.column});
    }
    if (const std::uint32_t line = reading.lexer.unclosed_comment(); line != 0 && !forgives_faults())
      refuse_source("the comment is never closed",
                    {reading.section, line, reading.lexer.unclosed_comment_column()});
  }

  void follow(const Token& directive, bool is_first) {
    DirectiveLine line{directive, {}, Lexer::within_line(directive.text.substr(1))};
    const Token name = next_of(line);
    line.name = name.text;
    line.name_place = name.place;
    // In a branch that it skips, glslang takes `##else` for `#else`, and published shaders rely on that.
    while (!is_live() && line.name.starts_with('#')) line.name = next_of(line).text;
    budget_.spend(1, 0, directive.place);
    try {
      if (!follow_condition(line) && is_live()) follow_live(line, is_first);
    } catch (const SourceRefusal& refusal) {
      if (!forgives_faults() || refusal.diagnostic.code == codes::source_limit) throw;
    }
  }

  Token next_of(DirectiveLine& line) {
    Token token = line.rest.next();
    if (line.rest.line() != token.place.line) token.text = stream_.keep(spliced(token.text));
    const Place start = line.whole.place;
    token.place = {start.section, start.line + token.place.line - 1,
                   token.place.column + (token.place.line == 1 ? start.column : 0)};
    token.is_conditional = !conditions_.empty();
    return token;
  }

  [[noreturn]] static void refuse_directive(const DirectiveLine& line, std::string_view cause) {
    refuse_source(fmt::format("#{}: {}", line.name, cause), line.whole.place);
  }

  [[noreturn]] static void refuse_unknown_directive(const DirectiveLine& line) {
    NearestName nearest(line.name);
    nearest.consider_all(std::array{"define", "include", "ifdef", "ifndef", "if", "elif", "else", "endif",
                                    "undef", "version", "extension", "pragma", "line", "error"});
    refuse_source(fmt::format("there is no such directive as '#{}'{}", line.name, nearest.question()),
                  line.name_place);
  }

  Token macro_name_of(DirectiveLine& line) {
    const Token name = next_of(line);
    if (!name.is_word()) refuse_directive(line, "must be followed by a macro's name");
    return name;
  }

  void expect_end(const DirectiveLine& line, bool has_more) const {
    if (has_more && is_strict() && !forgives_faults())
      refuse_directive(line, "unexpected tokens follow the directive");
  }

  /// Returns whether it is a directive of a condition.
  bool follow_condition(DirectiveLine& line) {
    if (line.name == "if" || line.name == "ifdef" || line.name == "ifndef") {
      conditions_.push_back({is_live() ? Branch::waiting : Branch::done, line.whole.place});
    } else if (line.name != "elif" && line.name != "else" && line.name != "endif") {
      return false;
    } else if (conditions_.empty()) {
      refuse_directive(line, "there is no #if before it");
    }
    if (line.name == "else" || line.name == "endif") expect_end(line, static_cast<bool>(line.rest.next()));
    if (line.name == "endif") {
      conditions_.pop_back();
      return true;
    }
    Condition& condition = conditions_.back();
    if (std::exchange(condition.has_else, line.name == "else")) refuse_directive(line, "it follows an #else");
    const bool is_candidate = condition.branch == Branch::waiting;
    // In HLSL, a branch whose condition is refused stays taken.
    condition.branch = is_candidate ? Branch::taken : Branch::done;
    if (is_candidate && !is_taken(line)) condition.branch = Branch::waiting;
    return true;
  }

  bool is_taken(DirectiveLine& line) {
    return observer_ != nullptr ? observer_->takes_branch(line.whole, file_->file, holds(line)) : holds(line);
  }

  bool holds(DirectiveLine& line) {
    if (line.name == "else") return true;
    if (line.name.ends_with("def")) {
      const bool is_defined = macros_.is_defined(macro_name_of(line));
      expect_end(line, static_cast<bool>(line.rest.next()));
      return is_defined == (line.name == "ifdef");
    }
    const Tokens tokens = expression_of(line);
    std::span<const Token> rest = tokens;
    const std::int32_t value = take_value(line, rest);
    expect_end(line, !rest.empty());
    return value != 0;
  }

  Tokens expression_of(const DirectiveLine& line) {
    Tokens tokens;
    lex_directive(line.rest.rest(), line.whole.place, stream_, tokens);
    budget_.spend(tokens.size(), 0, line.whole.place);
    tokens = macros_.expand_expression(tokens);
    check_depth(tokens);
    return tokens;
  }

  std::int32_t take_value(const DirectiveLine& line, std::span<const Token>& tokens) const {
    const Evaluation result = evaluate(tokens);
    if (!result.value)
      refuse_directive(line, "bad expression; it takes only whole numbers, operators and macros");
    if (result.divides_by_zero) refuse_directive(line, "division by 0");
    if (result.name != nullptr && is_es() && is_strict())
      refuse_directive(line,
                       fmt::format("{} is undefined, which GLSL ES does not allow here", result.name->text));
    tokens = tokens.subspan(result.size);
    return *result.value;
  }

  void follow_live(DirectiveLine& line, bool is_first) {
    if (line.name == "define") {
      const Token name = macro_name_of(line);
      if (may_change(line, name)) macros_.define(name, line.rest.rest());
    } else if (line.name == "undef") {
      const Token name = macro_name_of(line);
      if (may_change(line, name)) macros_.undefine(name);
      expect_end(line, static_cast<bool>(line.rest.next()));
    } else if (line.name == "include") {
      include(line);
    } else if (line.name == "line") {
      renumber(line);
    } else if (line.name == "pragma" || line.name == "extension") {
      pass_on(line);
    } else if (line.name == "version") {
      check_version(line, is_first);
    } else if (line.name == "error") {
      refuse_source(fmt::format("#error {}", trimmed(spliced(line.rest.rest()))), line.whole.place);
    } else if (!line.name.empty()) {
      refuse_unknown_directive(line);
    }
  }

  /// Whether a #define or #undef of the name has any effect.
  bool may_change(const DirectiveLine& line, const Token& name) {
    if (reads_defines_ || dialect_ == Dialect::hlsl) return true;
    if (name.text.starts_with("GL_") && !has_spirv_intrinsics_)
      refuse_directive(line, fmt::format("names that start with GL_ are reserved: {}", name.text));
    if (name.text == "defined") refuse_directive(line, "'defined' cannot be a macro's name");
    if (name.text.find("__") != std::string_view::npos && !has_spirv_intrinsics_) {
      warn(
          fmt::format("#{}: names containing consecutive underscores are reserved: {}", line.name, name.text),
          name.place);
    }
    return name.text != "__VERSION__";
  }

  /// The one that counts is at the head of the stream already.
  void check_version(const DirectiveLine& line, bool is_first) {
    // A main file that includes itself has more to be told of than this.
    if (!is_strict() || (file_->file == 0 && open_files_.size() > 1)) return;
    const bool may_stand_here =
        sources_.version().text.empty() ||
        (file_->file <= sources_.preamble_count() && (is_first || sources_.preamble_count() != 0));
    if (!may_stand_here || !files_with_version_.insert(file_->file).second)
      refuse_directive(line, "must occur first in shader");
  }

  void pass_on(DirectiveLine& line) {
    const std::string_view subject = next_of(line).text;
    if (line.name == "pragma" && subject == "once") {
      included_once_.insert(sources_.original_of(file_->file));
      return;
    }
    if (line.name == "extension" && line.rest.next().is(':') && line.rest.next().text != "disable") {
      has_spirv_intrinsics_ |= subject == "GL_EXT_spirv_intrinsics";
      comments_continue_ |= subject == "GL_ARB_shading_language_420pack";
    }
    if (keeps_directives()) stream_.tokens.push_back(line.whole);
  }

  void renumber(const DirectiveLine& line) {
    const Tokens tokens = expression_of(line);
    std::span<const Token> rest = tokens;
    Section section = stream_.sections[file_->section];
    std::int32_t source_number = source_numbers_[file_->section];
    // Before GLSL 3.30, it gives the number of its own line rather than of the next.
    const bool numbers_next_line = is_es() || version_.number >= 330;
    section.line_shift =
        std::int64_t{take_value(line, rest)} - file_->lexer.line() - (numbers_next_line ? 1 : 0);
    if (!rest.empty() && rest[0].kind == Token::Kind::string) {
      check_token(rest[0]);
      section.name = rest[0].text.substr(1, rest[0].text.size() - 2);
      rest = rest.subspan(1);
    } else if (!rest.empty()) {
      source_number = take_value(line, rest);
    }
    expect_end(line, !rest.empty());
    file_->section = start_section(section, source_number);
  }

  void include(DirectiveLine& line) {
    const Token first = next_of(line);
    const std::string text = std::string(first.text) + spliced(line.rest.rest());
    const bool quoted = text.starts_with('"');
    const std::size_t close = text.find(quoted ? '"' : '>', 1);
    if ((!quoted && !text.starts_with('<')) || close == std::string::npos)
      refuse_directive(line, "must be followed by a file's name, in quotes or in <>");
    expect_end(line, static_cast<bool>(Lexer(std::string_view(text).substr(close + 1)).next()));
    if (++inclusions_ > max_inclusions) {
      refuse_source(fmt::format("files are included more than {} times", max_inclusions), line.whole.place,
                    codes::include_limit);
    }
    Result<std::uint32_t> found = sources_.find_include(text.substr(1, close - 1), quoted, file_->file);
    if (!found) {
      Diagnostic& error = found.error().front();
      if (!error.file.empty())
        error.message = fmt::format("cannot include {}: {}", error.file, error.message);
      throw SourceRefusal{{std::move(error)}, quoted ? first.place : line.whole.place};
    }
    if (observer_ != nullptr) observer_->find_include(line.whole, *found);
    read_include(*found, line.whole.place);
    file_->section = start_section(stream_.sections[file_->section], source_numbers_[file_->section]);
  }

  void read_include(std::uint32_t index, Place place) {
    const SourceFile& file = sources_.file(index);
    const std::uint32_t original = sources_.original_of(index);
    if (included_once_.contains(original)) return;
    if (static_cast<std::size_t>(std::ranges::count(open_files_, original)) >= max_reentries) {
      refuse_source(
          fmt::format("{} includes itself without end; give it #pragma once or a guard", to_utf8(file.path)),
          place, codes::include_cycle);
    }
    if (open_files_.size() > max_include_depth)
      refuse_source(fmt::format("includes nest more than {} deep", max_include_depth), place,
                    codes::include_limit);
    open_files_.push_back(original);
    read(file.text, {index});
    open_files_.pop_back();
  }

  const Input& input_;
  Sources& sources_;
  PreprocessorObserver* observer_ = input_.observer;
  Dialect dialect_;
  LanguageVersion version_;
  TokenStream stream_;
  Budget budget_;
  Macros macros_;
  std::vector<Comment> comments_;
  std::vector<Condition> conditions_;
  /// What __FILE__ stands for in each section.
  std::vector<std::int32_t> source_numbers_;

  FileReading* file_ = nullptr;
  /// These two hold originals.
  std::vector<std::uint32_t> open_files_;
  std::set<std::uint32_t> included_once_;
  std::set<std::uint32_t> files_with_version_;
  std::size_t inclusions_ = 0;

  bool reads_defines_ = false;
  /// That extension's headers define reserved names.
  bool has_spirv_intrinsics_ = false;
  bool comments_continue_ = is_es() || version_.number >= 420;
};

}  // namespace

std::optional<LanguageVersion> stated_version(const Sources& sources) {
  if (sources.version().text.empty()) return std::nullopt;
  return version_in(sources.version().text);
}

Result<TokenStream> preprocess(const Input& input, Dialect dialect, std::string_view ending) {
  return Preprocessor(input, dialect).run(ending);
}

}  // namespace kiln::glsl
