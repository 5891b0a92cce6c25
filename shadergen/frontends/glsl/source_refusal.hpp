#pragma once

#include <string>
#include <utility>

#include "shadergen/base/refusal.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {

/// Its diagnostic names no file yet. Whoever catches it gives both to `placed`.
struct SourceRefusal : Refusal {
  Place place;
};

[[noreturn, gnu::cold]] inline void refuse_source(std::string message, Place place,
                                                  DiagnosticCode code = codes::glsl_error) {
  throw SourceRefusal{{{.code = code, .message = std::move(message)}}, place};
}

}  // namespace kiln::glsl
