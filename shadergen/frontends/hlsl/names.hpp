// What HLSL and Slang call their files, stages and entry points.
#pragma once

#include <optional>
#include <string_view>

#include <kiln/compile_options.hpp>

namespace kiln::hlsl {

/// From an enumerator's name.
[[nodiscard]] std::optional<SourceLanguage> language_named(std::string_view name);

/// The one that is stated, or else the extension's. `glsl` stands for each dialect, and for every other kind
/// of file.
[[nodiscard]] SourceLanguage language_of(const std::filesystem::path& file,
                                         std::optional<SourceLanguage> stated = {});

struct StageSpelling {
  Stage stage;
  /// As in [shader("...")] and slangc's -stage.
  std::string_view attribute;
  /// As in DXC's ps_6_0. Ray-tracing stages have "lib".
  std::string_view profile;
};

[[nodiscard]] const StageSpelling& spelling_of(Stage stage);

/// From any name that GLSL, HLSL or Slang has for it, in any letter case: "frag", "pixel", "PS" and so on.
[[nodiscard]] std::optional<Stage> stage_of_word(std::string_view word);

/// From names such as "a.frag.hlsl", "a_ps.hlsl", "blurCS.hlsl", "PixelShader.hlsl" and "a.frag".
[[nodiscard]] std::optional<Stage> stage_of_file_name(const std::filesystem::path& file);

/// From names such as "VSMain", "main_ps", "fragmentMain" and "vert".
[[nodiscard]] std::optional<Stage> stage_of_function_name(std::string_view name);

}  // namespace kiln::hlsl
