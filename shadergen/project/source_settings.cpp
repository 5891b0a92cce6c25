#include "shadergen/project/source_settings.hpp"

#include "shadergen/frontends/hlsl/names.hpp"

namespace kiln::project {

SourceSettings SourceSettings::of(const CompileOptions& options) {
  return {.preamble_file = options.preamble_file,
          .preamble = options.preamble,
          .language = options.language,
          .entry_point = options.entry_point};
}

SourceSettings SourceSettings::over(SourceSettings base) const {
  if (!preamble_file.empty()) base.preamble_file = preamble_file;
  if (!preamble.empty()) base.preamble = preamble;
  if (language) base.language = language;
  if (stage) base.stage = stage;
  if (!entry_point.empty()) base.entry_point = entry_point;
  return base;
}

bool SourceSettings::is_hlsl_or_slang(const std::filesystem::path& file,
                                      const ExternalCompiler& compiler) const {
  return compiler.command.empty() && hlsl::language_of(file, language) != SourceLanguage::glsl;
}

}  // namespace kiln::project
