#include "tools/kiln/test_json.hpp"

#include <nlohmann/json.hpp>

#include "shadergen/base/spelling.hpp"

namespace kiln::cli {
namespace {

nlohmann::ordered_json identity_of(const ShaderTest& test) {
  return {{"name", test.name}, {"file", to_utf8(test.file)}, {"line", test.line}};
}

std::string as_line(const nlohmann::ordered_json& json) {
  return json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string json_line(const ShaderTest& test) { return as_line(identity_of(test)); }

std::string json_line(const TestResult& result) {
  nlohmann::ordered_json json = identity_of(result.test);
  json["passed"] = result.passed();
  json["seconds"] = result.seconds;
  json["diagnostics"] = nlohmann::ordered_json::array();
  for (const Diagnostic& diagnostic : result.diagnostics) {
    json["diagnostics"].push_back({{"severity", to_string(diagnostic.severity)},
                                   {"code", diagnostic.code},
                                   {"message", diagnostic.message},
                                   {"file", diagnostic.file},
                                   {"line", diagnostic.line}});
  }
  return as_line(json);
}

}  // namespace kiln::cli
