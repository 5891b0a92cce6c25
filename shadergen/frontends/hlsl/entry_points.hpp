// Finds the entry points in HLSL and Slang, which the compilers must be told. It reads declarations only as
// far as that takes, and accepts any text: finding fault is the compiler's job.
#pragma once

#include <string>
#include <vector>

#include <kiln/compile_options.hpp>

namespace kiln::hlsl {

struct EntryPoint {
  std::string name;
  Stage stage = Stage::fragment;
  /// It has [shader("...")], so DXC compiles it as part of any library.
  bool is_exported = false;
};

/// The entry points that `options.stage` and `options.entry_point` leave, in the order of the source. Macros
/// and #if count. Fails with "entry-point-missing" if the source has none, as an include does, and with
/// "entry-point-unknown" or "unknown-stage".
[[nodiscard]] Result<std::vector<EntryPoint>> find_entry_points(const std::filesystem::path& file,
                                                                std::string bytes,
                                                                const CompileOptions& options);

/// Whether the text has what only HLSL and Slang have, such as a system-value semantic.
[[nodiscard]] bool looks_like_hlsl(std::string_view text);

}  // namespace kiln::hlsl
