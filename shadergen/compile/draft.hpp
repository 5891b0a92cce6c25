// The two halves of `compile`. The baker works between them, so that equal drafts are completed once.
#pragma once

#include <kiln/compile.hpp>

#include "shadergen/base/stopwatch.hpp"
#include "shadergen/frontends/draft.hpp"

namespace kiln {

enum class SourceKind : std::uint8_t { glsl, spirv, json, hlsl_or_slang };

/// Shadertoy's dialect counts as GLSL, and so does whatever is not recognized.
[[nodiscard]] SourceKind kind_of_source(const std::filesystem::path& file, std::string_view bytes,
                                        std::optional<SourceLanguage> stated = {});

/// Runs the file's front end, and notes in `record` the paths that it tries.
[[nodiscard]] Result<Draft> make_draft(const std::filesystem::path& file, const CompileOptions& options,
                                       Compilation& record, Stopwatch& stopwatch,
                                       Unreachable unreachable = Unreachable::checked_now);

/// The runtime validates only what reaches the driver, which a number edit does not. A foreign module is
/// always validated at once.
enum class Validation : std::uint8_t { now, left_to_caller };

/// Runs `finish`. The draft's own warnings are left to the caller.
[[nodiscard]] Result<Shader> complete_draft(const Draft& draft, const CompileOptions& options,
                                            Stopwatch& stopwatch, Validation validation = Validation::now);

[[nodiscard]] Compilation compile(const std::filesystem::path& file, const CompileOptions& options,
                                  Validation validation);

/// The last two are the draft's.
struct QuickCompilation {
  Compilation compilation;
  std::shared_ptr<const glsl::TokenStream> tokens;
  std::function<Diagnostics()> check_unreachable;
};

/// The shortest way to a picture. It leaves validation and the unreachable functions to the caller.
[[nodiscard]] QuickCompilation compile_quickly(const std::filesystem::path& file,
                                               const CompileOptions& options);

}  // namespace kiln
