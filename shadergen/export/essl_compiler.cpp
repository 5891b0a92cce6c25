#include "shadergen/export/essl_compiler.hpp"

#include <array>
#include <charconv>
#include <sstream>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

namespace kiln {
namespace {

std::string trimmed_line(const std::string& text, int number) {
  std::istringstream lines(text);
  std::string line;
  while (number-- > 0) std::getline(lines, line);
  return line.erase(0, line.find_first_not_of(' '));
}

/// glslang writes "ERROR: 0:LINE: CAUSE". The user never sees the text, so the line is quoted.
std::string first_error(std::string_view log, const std::string& text) {
  constexpr std::string_view label = "ERROR: ";
  if (const std::size_t start = log.find(label); start != std::string_view::npos)
    log.remove_prefix(start + label.size());
  log = log.substr(0, log.find('\n'));
  log = log.substr(0, log.find_last_not_of(' ') + 1);
  int line = 0;
  if (log.starts_with("0:")) std::from_chars(log.data() + 2, log.data() + log.size(), line);
  if (line == 0) return std::string(log);
  return std::string(log.substr(log.find(' ') + 1)) + ", in: " + trimmed_line(text, line);
}

}  // namespace

std::optional<std::string> find_essl_error(const std::string& text, Stage stage) {
  [[maybe_unused]] static const bool once = glslang::InitializeProcess();
  constexpr std::array languages{EShLangVertex,   EShLangTessControl, EShLangTessEvaluation,
                                 EShLangGeometry, EShLangFragment,    EShLangCompute};
  glslang::TShader shader(languages.at(static_cast<std::size_t>(stage)));
  const char* const source = text.c_str();
  shader.setStrings(&source, 1);
  if (!shader.parse(GetDefaultResources(), 100, false, EShMsgDefault))
    return first_error(shader.getInfoLog(), text);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(EShMsgDefault)) return first_error(program.getInfoLog(), text);
  return std::nullopt;
}

}  // namespace kiln
