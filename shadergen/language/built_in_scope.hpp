// The names that a shader need not declare: glslang's for its stage, and its dialect's.
#pragma once

#include <map>
#include <mutex>

#include "shadergen/frontends/glsl/built_ins.hpp"
#include "shadergen/frontends/glsl/preprocessor.hpp"
#include "shadergen/language/bindings.hpp"

namespace kiln::language {

/// They become symbols as the user's own do, by binding their declarations. Any thread may use it.
class BuiltInScope {
 public:
  /// It lasts as long as the process.
  [[nodiscard]] static const BuiltInScope& of(glsl::Dialect dialect, glsl::LanguageVersion version,
                                              const glsl::GlslangSettings& settings);

  BuiltInScope(const glsl::BuiltIns& listed, glsl::Dialect dialect, Stage stage);

  /// Null if there is none. The other overloads of a function are `earlier`, the most usual first.
  [[nodiscard]] const Symbol* find(std::string_view name) const;
  [[nodiscard]] const glsl::BuiltIns& from_glslang() const { return listed_; }
  [[nodiscard]] const SymbolsByName& from_dialect() const { return dialect_.bindings.globals; }

 private:
  struct Declarations {
    explicit Declarations(std::string code);
    Declarations(const Declarations&) = delete;
    Declarations& operator=(const Declarations&) = delete;

    std::string text;
    glsl::Tokens tokens;
    Bindings bindings;
  };

  const glsl::BuiltIns& listed_;
  Declarations dialect_;
  mutable std::mutex mutex_;
  /// Glslang's are bound on demand, since there are thousands.
  mutable std::map<std::string_view, Declarations> bound_;
};

}  // namespace kiln::language
