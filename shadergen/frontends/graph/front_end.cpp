#include "shadergen/frontends/graph/front_end.hpp"

#include <kiln/utf8_path.hpp>

#include "shadergen/base/dependencies.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"

namespace kiln::graph {
namespace {

Result<Program> load_recording(const std::filesystem::path& file, std::string_view text,
                               const CompileOptions& options, Compilation& record) {
  KILN_TRY(Graph graph, parse(text, file));
  CompileOptions recording = options;
  recording.read_file = [&](const std::filesystem::path& path) {
    return read_and_record(path, options, record);
  };
  return Program(std::move(graph), file, recording);
}

}  // namespace

bool is_graph_file(const std::filesystem::path& file) {
  return lower_case(to_utf8(file.filename())).ends_with(".graph.json");
}

Result<Draft> translate(const std::filesystem::path& file, std::string_view text,
                        const CompileOptions& options, Compilation& record) {
  KILN_TRY(const Program program, load_recording(file, text, options, record));
  KILN_TRY(Code code, program.emit(options));
  return Draft{
      .words = std::move(code.words), .provenance = Provenance::compiled, .hints = std::move(code.hints)};
}

Result<std::vector<Switch>> switches_of(const std::filesystem::path& file, const CompileOptions& options,
                                        Compilation& record) {
  KILN_TRY(const std::string text, read_and_record(file, options, record));
  KILN_TRY(const Program program, load_recording(file, text, options, record));
  return program.switches();
}

}  // namespace kiln::graph
