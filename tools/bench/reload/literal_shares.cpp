#include "tools/bench/reload/literal_shares.hpp"

#include <fmt/core.h>

#include "shadergen/base/files.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/frontends/literals/map_literals.hpp"
#include "shadergen/passes/instrument/canonical.hpp"
#include "shadergen/passes/instrument/numbers.hpp"
#include "tools/bench/reload/bench.hpp"
#include "tools/bench/reload/edits.hpp"

namespace kiln::bench {
namespace {

constexpr std::size_t most_sampled_literals = 100;

/// Estimated from the samples.
struct LiteralCounts {
  double spelt = 0;
  /// An edit gives other code, or an error.
  double reaching = 0;
  /// Among those.
  double without_driver = 0;
  double without_compiler = 0;
  /// The map gave other numbers than a compile does.
  int wrong = 0;

  LiteralCounts& operator+=(const LiteralCounts& other) {
    spelt += other.spelt;
    reaching += other.reaching;
    without_driver += other.without_driver;
    without_compiler += other.without_compiler;
    wrong += other.wrong;
    return *this;
  }
};

struct TwinTimes {
  std::vector<double> twin;
  std::vector<double> map;
  std::vector<double> edit;
};

struct LiftedShader {
  explicit LiftedShader(const Shader& shader) {
    spirv::Module module = must(spirv::parse(shader.words));
    plan = must(instrument::plan_lifts(spirv::Index(module)));
    numbers = instrument::lift_numbers(module, plan, 0);
    twin = must(instrument::canonical(module)).words();
  }

  instrument::LiftPlan plan;
  std::vector<std::uint32_t> numbers;
  std::vector<std::uint32_t> twin;
};

void list_literals(glsl::Lexer lexer, const glsl::SourceFile& file,
                   std::vector<std::pair<const glsl::SourceFile*, std::string_view>>& literals) {
  while (const glsl::Token token = lexer.next()) {
    if (token.is_literal()) literals.emplace_back(&file, token.text);
    if (token.kind != glsl::Token::Kind::directive) continue;
    glsl::Lexer inner = glsl::Lexer::within_line(token.text.substr(1));
    const std::string_view name = inner.next().text;
    if (name == "define" || name == "if" || name == "elif") list_literals(inner, file, literals);
  }
}

LiteralCounts count_literals(const std::filesystem::path& shader, TwinTimes& times) {
  QuickCompilation first = compile_quickly(shader, {});
  const Shader original = must(std::move(first.compilation.shader));
  std::optional<LiftedShader> lifted;
  times.twin.push_back(milliseconds_of([&] { lifted.emplace(original); }));
  std::optional<instrument::LiteralMap> map;
  times.map.push_back(milliseconds_of(
      [&] { map = literals::map_literals(*first.tokens, {}, original.words, lifted->plan); }));
  if (!map) fmt::print("{}: its literals cannot be mapped\n", shader.filename().string());

  std::vector<std::pair<const glsl::SourceFile*, std::string_view>> sample;
  for (const glsl::SourceFile& file : *first.tokens->files)
    list_literals(glsl::Lexer(file.text), file, sample);
  LiteralCounts counts{.spelt = static_cast<double>(sample.size())};
  std::ranges::shuffle(sample, std::mt19937(1));
  sample.resize(std::min(sample.size(), most_sampled_literals));
  const double weight = counts.spelt / static_cast<double>(sample.size());

  for (const auto& [file, literal] : sample) {
    const std::string text =
        std::string(file->text).replace(literal.data() - file->text.data(), literal.size(), nudged(literal));
    const instrument::LiteralMap::Save save{file->path, text};
    std::optional<std::vector<std::uint32_t>> quick;
    const double time = milliseconds_of([&] { quick = map ? map->numbers_for({&save, 1}) : std::nullopt; });
    if (quick) times.edit.push_back(time);

    const auto read = [&](const std::filesystem::path& path) {
      return path == save.file ? text : read_file(path);
    };
    const Result<Shader> edited = compile_quickly(shader, {.read_file = read}).compilation.shader;
    if (edited && edited->words == original.words && quick.value_or(lifted->numbers) == lifted->numbers)
      continue;
    const std::optional<LiftedShader> next = edited ? std::optional(LiftedShader(*edited)) : std::nullopt;
    const bool has_same_twin = next && next->twin == lifted->twin;
    counts.reaching += weight;
    counts.without_driver += has_same_twin || quick ? weight : 0;
    counts.without_compiler += quick ? weight : 0;
    counts.wrong += quick && (!next || (has_same_twin && *quick != next->numbers)) ? 1 : 0;
  }
  return counts;
}

void print_counts(std::string_view name, const LiteralCounts& counts) {
  const auto percent = [](double part, double whole) { return whole == 0 ? 0 : 100 * part / whole; };
  fmt::print("{:<34}{:>7.0f}{:>7.0f}{:>13.0f}%{:>13.0f}%{:>13.0f}%{:>7}\n", name, counts.spelt,
             counts.reaching, percent(counts.spelt - counts.reaching + counts.without_driver, counts.spelt),
             percent(counts.without_driver, counts.reaching),
             percent(counts.without_compiler, counts.reaching), counts.wrong);
}

}  // namespace

void print_literal_shares(std::span<const std::filesystem::path> shaders, bool lists_each) {
  fmt::print("{:<48}{:>14}{:>14}{:>14}\n", "", "no driver,", "no driver,", "no compiler,");
  fmt::print("{:<34}{:>7}{:>7}{:>14}{:>14}{:>14}{:>7}\n", "literals", "spelt", "reach", "of spelt",
             "of reaching", "of reaching", "wrong");
  LiteralCounts total;
  TwinTimes times;
  for (const std::filesystem::path& shader : shaders) {
    const LiteralCounts counts = count_literals(shader, times);
    if (lists_each) print_counts(shader.filename().string(), counts);
    total += counts;
  }
  print_counts("all", total);
  fmt::print(
      "ms, median (p95): making the twin {:.2f} ({:.2f}), mapping its literals {:.2f} ({:.2f}), reading an "
      "edit {:.3f} ({:.3f})\n",
      median(times.twin), percentile(times.twin, 95), median(times.map), percentile(times.map, 95),
      median(times.edit), percentile(times.edit, 95));
}

}  // namespace kiln::bench
