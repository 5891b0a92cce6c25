#include "shadergen/frontends/glsl/unreachable.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "shadergen/base/error.hpp"
#include "shadergen/frontends/glsl/fingerprints.hpp"

namespace kiln::glsl {
namespace {

using Fingerprints = std::vector<std::optional<Fingerprint>>;

/// The functions in which glslang has found no error and nothing to warn of.
class PassedFunctions {
 public:
  static PassedFunctions& of_process() {
    static PassedFunctions passed;
    return passed;
  }

  std::vector<bool> which_of(const Fingerprints& fingerprints) {
    std::vector<bool> known;
    known.reserve(fingerprints.size());
    const std::lock_guard lock(mutex_);
    for (const std::optional<Fingerprint>& one : fingerprints) known.push_back(one && passed_.contains(*one));
    return known;
  }

  void add(const Fingerprints& fingerprints) {
    // A few megabytes. Forgetting costs only another check.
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

/// As coopmat, fcoopmatNV, coopvecNV and tensorLayoutNV are.
bool is_cooperative_type(std::string_view word) {
  return word.size() > 6 &&
         (word.starts_with("coop") || word.substr(1).starts_with("coop") || word.starts_with("tensor"));
}

/// Chooses the declarations that go to glslang. A call keeps every function of its name, whatever the
/// overload.
class Selection {
 public:
  /// Starts with all that bears on the module.
  explicit Selection(const TokenStream& stream)
      : stream_(stream),
        declarations_(split_declarations(stream.tokens)),
        is_kept_(declarations_.size(), true),
        shaping_names_(stream.guessed_names.begin(), stream.guessed_names.end()) {
    for (std::size_t at = 0; at < declarations_.size(); ++at) {
      const Declaration& declaration = declarations_[at];
      if (declaration.kind == Declaration::Kind::function) {
        dropped_[declaration.name].push_back(at);
        is_kept_[at] = false;
      } else if (declaration.kind == Declaration::Kind::other) {
        note_unsized_arrays(declaration);
      }
    }
    keep("main");
    for (const Declaration& declaration : declarations_) {
      if (declaration.kind == Declaration::Kind::other) keep_callees(declaration);
    }
    follow_calls();
    for (std::size_t at = 0; at < declarations_.size(); ++at) {
      if (!is_kept_[at] && shapes_module(declarations_[at])) keep(declarations_[at].name);
    }
    follow_calls();
  }

  [[nodiscard]] bool is_whole() const { return dropped_.empty(); }

  /// Adds the functions that have not passed yet. Returns whether there were any.
  bool keep_unchecked() {
    if (is_whole()) return false;
    fingerprints_ = fingerprints_of(declarations_, stream_.settings);
    const std::vector<bool> has_passed = PassedFunctions::of_process().which_of(fingerprints_);
    const std::size_t names = dropped_.size();
    for (std::size_t at = 0; at < declarations_.size(); ++at) {
      if (!is_kept_[at] && !has_passed[at]) keep(declarations_[at].name);
    }
    follow_calls();
    return dropped_.size() != names;
  }

  /// Call it when what `keep_unchecked` left has compiled.
  void record_pass(const Diagnostics& warnings) const {
    const auto is_of_no_function = [&](const Diagnostic& warning) {
      return warning.message.starts_with("'#extension'") ||
             std::ranges::count(stream_.warnings, warning) != 0;
    };
    if (std::ranges::all_of(warnings, is_of_no_function)) PassedFunctions::of_process().add(fingerprints_);
  }

  [[nodiscard]] Tokens tokens() const {
    if (is_whole()) return stream_.tokens;
    std::size_t size = 0;
    for (std::size_t at = 0; at < declarations_.size(); ++at)
      size += is_kept_[at] ? declarations_[at].tokens.size() : 0;
    Tokens kept;
    kept.reserve(size);
    for (std::size_t at = 0; at < declarations_.size(); ++at) {
      if (is_kept_[at])
        kept.insert(kept.end(), declarations_[at].tokens.begin(), declarations_[at].tokens.end());
    }
    return kept;
  }

 private:
  /// Such an array is as long as its highest index in any function says.
  void note_unsized_arrays(const Declaration& declaration) {
    const auto is_empty_pair = [](const Token& a, const Token& b) { return a.is('[') && b.is(']'); };
    if (declaration.tokens[0].text == "const" ||
        std::ranges::adjacent_find(declaration.tokens, is_empty_pair) == declaration.tokens.end())
      return;
    for (const std::string_view name : declared_names(declaration)) shaping_names_.insert(name);
  }

  /// Whether glslang's merely reading the function can change the module. Naming a built-in variable declares
  /// it, writing gl_FragDepth sets an execution mode, and a cooperative type chooses the memory model.
  [[nodiscard]] bool shapes_module(const Declaration& function) const {
    const auto shapes = [&](const Token& token) {
      if (!token.is_word()) return false;
      const std::string_view word = token.text;
      return (word.starts_with("gl_") && word != "gl_FragCoord") || is_cooperative_type(word) ||
             (!shaping_names_.empty() && shaping_names_.contains(word));
    };
    return std::ranges::any_of(function.tokens, shapes) || changes_rules(function);
  }

  void keep(std::string_view name) {
    const auto found = dropped_.find(name);
    if (found == dropped_.end()) return;
    for (const std::size_t at : found->second) {
      is_kept_[at] = true;
      unread_.push_back(at);
    }
    dropped_.erase(found);
  }

  /// A variable or a type counts as a callee, so that glslang sees when a function has taken its name.
  void keep_callees(const Declaration& declaration) {
    const std::span<const Token> tokens = declaration.tokens;
    const bool is_function = declaration.kind == Declaration::Kind::function;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
      if (tokens[at].is_word() && (!is_function || tokens[at + 1].is('('))) keep(tokens[at].text);
    }
  }

  void follow_calls() {
    while (!unread_.empty()) {
      const std::size_t at = unread_.back();
      unread_.pop_back();
      keep_callees(declarations_[at]);
    }
  }

  const TokenStream& stream_;
  std::vector<Declaration> declarations_;
  std::vector<bool> is_kept_;
  /// The indices of the functions that are not kept.
  std::unordered_map<std::string_view, std::vector<std::size_t>> dropped_;
  /// Functions that are kept, but whose calls are yet to be followed.
  std::vector<std::size_t> unread_;
  /// Variables whose type depends on their uses.
  std::unordered_set<std::string_view> shaping_names_;
  Fingerprints fingerprints_;
};

/// A failure is found again in the whole shader, so that its messages never depend on what was dropped.
Result<Draft> translate_and_record(const TokenStream& stream, const Selection& selection, Product product) {
  Result<Draft> draft =
      translate(selection.is_whole() ? stream : stream.with_tokens(selection.tokens()), product);
  if (draft) selection.record_pass(draft->warnings);
  return draft || selection.is_whole() ? std::move(draft) : translate(stream, product);
}

Diagnostics check_unreachable(const TokenStream& stream, const Diagnostics& reported) {
  Selection selection(stream);
  if (!selection.keep_unchecked()) return {};
  Result<Draft> checked = translate_and_record(stream, selection, Product::diagnostics);
  Diagnostics found = std::move(checked ? checked->warnings : checked.error());
  std::erase_if(found, [&](const Diagnostic& one) { return std::ranges::count(reported, one) != 0; });
  return found;
}

}  // namespace

Tokens unchecked_tokens(const TokenStream& stream) {
  Selection selection(stream);
  selection.keep_unchecked();
  return selection.tokens();
}

Result<Draft> translate_reachable(const std::shared_ptr<const TokenStream>& stream, Unreachable unreachable) {
  Selection selection(*stream);
  if (unreachable == Unreachable::checked_now) {
    selection.keep_unchecked();
    return translate_and_record(*stream, selection, Product::module);
  }
  auto reached = selection.is_whole()
                     ? stream
                     : std::make_shared<const TokenStream>(stream->with_tokens(selection.tokens()));
  Result<Draft> draft = translate(*reached);
  if (!draft && !selection.is_whole()) {
    reached = stream;
    draft = translate(*reached);
  }
  if (!draft) return draft;
  if (reached != stream) {
    draft->check_unreachable = [stream, reported = draft->warnings] {
      return check_unreachable(*stream, reported);
    };
  }
  draft->tokens = std::move(reached);
  return draft;
}

}  // namespace kiln::glsl
