#include "shadergen/frontends/glsl/unreachable.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "shadergen/base/add_once.hpp"
#include "shadergen/base/error.hpp"
#include "shadergen/frontends/glsl/fingerprints.hpp"
#include "shadergen/frontends/glsl/selection.hpp"

namespace kiln::glsl {
namespace {

using Fingerprints = std::vector<std::optional<Fingerprint>>;

/// The declarations in which glslang has found no error and nothing to warn of.
class PassedDeclarations {
 public:
  static PassedDeclarations& of_process() {
    static PassedDeclarations passed;
    return passed;
  }

  /// The indices of those that `selection` lacks and that have not passed.
  std::vector<std::size_t> unchecked(const Fingerprints& fingerprints, const Selection& selection) {
    std::vector<std::size_t> indices;
    const std::lock_guard lock(mutex_);
    for (std::size_t at = 0; at < fingerprints.size(); ++at) {
      if (!selection.has(at) && !(fingerprints[at] && passed_.contains(*fingerprints[at])))
        indices.push_back(at);
    }
    return indices;
  }

  void add(const Fingerprints& fingerprints) {
    // About ten megabytes. Forgetting costs only another check.
    constexpr std::size_t most = std::size_t{1} << 18;
    const std::lock_guard lock(mutex_);
    if (passed_.size() > most) passed_.clear();
    for (const std::optional<Fingerprint>& one : fingerprints) {
      if (one) passed_.insert(*one);
    }
  }

 private:
  std::mutex mutex_;
  std::unordered_set<Fingerprint> passed_;
};

/// A shader's declarations, and those of them that make its module.
struct Reach {
  explicit Reach(const TokenStream& stream, Product product = Product::module)
      : declarations(split_declarations(stream.tokens)), selection(declarations) {
    if (product == Product::module) selection.keep_module(stream.guessed_names);
  }
  Reach(const Reach&) = delete;
  Reach& operator=(const Reach&) = delete;

  std::vector<Declaration> declarations;
  Selection selection;
};

/// Checks the unreachable declarations that have not passed yet.
class RestCheck {
 public:
  RestCheck(const TokenStream& stream, const Reach& reach)
      : stream_(stream),
        reach_(reach),
        fingerprints_(fingerprints_of(reach.declarations, stream.settings)),
        unchecked_(PassedDeclarations::of_process().unchecked(fingerprints_, reach.selection)) {}

  [[nodiscard]] Selection added_to(Selection selection) const {
    for (const std::size_t index : unchecked_) selection.keep(index);
    return selection;
  }

  /// A shader of just them, and of what they need.
  [[nodiscard]] TokenStream alone() const {
    const Selection selection = added_to(Selection(reach_.declarations));
    TokenStream rest = stream_.with_tokens(selection.tokens());
    if (selection.lacks_function("main")) rest.append("void main() {}", {});
    return rest;
  }

  /// `reported` are the warnings of the reachable part, which has compiled. If the rest has any more to say,
  /// this gives the diagnostics of the whole shader, so that they never depend on what had passed before.
  [[nodiscard]] Diagnostics run(const Diagnostics& reported) const {
    const auto is_reported = [&](const Diagnostic& one) { return std::ranges::count(reported, one) != 0; };
    const std::optional<Draft> rest =
        unchecked_.empty() ? Draft() : try_to_translate(alone(), Product::diagnostics);
    if (rest && std::ranges::all_of(rest->warnings, is_reported)) {
      record_pass(reported);
      return {};
    }
    Result<Draft> whole = translate(stream_, Product::diagnostics);
    return std::move(whole ? whole->warnings : whole.error());
  }

  /// Call it when all of the shader has compiled or had passed before.
  void record_pass(const Diagnostics& warnings) const {
    const auto is_of_no_declaration = [&](const Diagnostic& warning) {
      return warning.message.starts_with("'#extension'") ||
             std::ranges::count(stream_.warnings, warning) != 0;
    };
    if (std::ranges::all_of(warnings, is_of_no_declaration))
      PassedDeclarations::of_process().add(fingerprints_);
  }

 private:
  const TokenStream& stream_;
  const Reach& reach_;
  Fingerprints fingerprints_;
  std::vector<std::size_t> unchecked_;
};

/// As in `translate_and_defer`, a failure is found again in the whole shader, so that its messages never
/// depend on what was left out.
Result<Draft> translate_and_check(const TokenStream& stream) {
  const Reach reach(stream);
  if (reach.selection.is_whole()) return translate(stream);
  const RestCheck check(stream, reach);

  // glslang leaves uncalled functions out of the module, so one run does both jobs unless variables come too.
  const Selection both = check.added_to(reach.selection);
  if (both.lacking_variables() == reach.selection.lacking_variables()) {
    std::optional<Draft> part =
        both.is_whole() ? std::nullopt : try_to_translate(stream.with_tokens(both.tokens()));
    Result<Draft> draft = part ? std::move(*part) : translate(stream);
    if (draft) check.record_pass(draft->warnings);
    return draft;
  }

  std::optional<Draft> draft = try_to_translate(stream.with_tokens(reach.selection.tokens()));
  if (!draft) return translate(stream);
  Diagnostics found = check.run(draft->warnings);
  if (has_errors(found)) return tl::unexpected(std::move(found));
  if (!found.empty()) {
    add_once(found, draft->warnings);
    draft->warnings = std::move(found);
  }
  return std::move(*draft);
}

Result<Draft> translate_whole(const std::shared_ptr<const TokenStream>& stream) {
  Result<Draft> draft = translate(*stream);
  if (draft) draft->tokens = stream;
  return draft;
}

Result<Draft> translate_and_defer(const std::shared_ptr<const TokenStream>& stream) {
  const auto reach = std::make_shared<const Reach>(*stream);
  if (reach->selection.is_whole()) return translate_whole(stream);
  auto reached = std::make_shared<const TokenStream>(stream->with_tokens(reach->selection.tokens()));
  std::optional<Draft> draft = try_to_translate(*reached);
  if (!draft) return translate_whole(stream);
  draft->tokens = std::move(reached);
  draft->check_unreachable = [stream, reach, reported = draft->warnings] {
    Diagnostics found = RestCheck(*stream, *reach).run(reported);
    std::erase_if(found, [&](const Diagnostic& one) { return std::ranges::count(reported, one) != 0; });
    return found;
  };
  return std::move(*draft);
}

}  // namespace

Diagnostics check_changes(const TokenStream& stream) {
  const Reach reach(stream, Product::diagnostics);
  const RestCheck check(stream, reach);
  // Text whose brackets do not balance has no declarations to choose from.
  Result<Draft> changes =
      translate(reach.declarations.empty() ? stream : check.alone(), Product::diagnostics);
  if (changes) check.record_pass(changes->warnings);
  return std::move(changes ? changes->warnings : changes.error());
}

Tokens unchecked_tokens(const TokenStream& stream) {
  const Reach reach(stream);
  return RestCheck(stream, reach).added_to(Selection(reach.declarations)).tokens();
}

Result<Draft> translate_reachable(const std::shared_ptr<const TokenStream>& stream, Unreachable unreachable) {
  return unreachable == Unreachable::checked_now ? translate_and_check(*stream) : translate_and_defer(stream);
}

}  // namespace kiln::glsl
