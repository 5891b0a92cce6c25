// kiln-bench-sources SOURCES OUT MODULE.spv...
// Seeks each module's source as `kiln attach` would, and prints a line of fields with tabs between them: the
// module, how its source was found, and the files that are followed. accuracy.py judges those.
#include <iostream>

#include <kiln/utf8_path.hpp>

#include "engine/layer/sources/module_sources.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/spirv/module.hpp"

int main(int argc, char** argv) {
  using namespace kiln;
  if (argc < 4) {
    std::cerr << "usage: kiln-bench-sources SOURCES OUT MODULE.spv...\n";
    return 2;
  }
  const std::filesystem::path here = std::filesystem::current_path();
  layer::ModuleSources sources({.settings = {.source_folders = {here / utf8_path(argv[1])},
                                             .out_folder = here / utf8_path(argv[2]),
                                             .current_folder = here,
                                             .start = std::chrono::system_clock::now()},
                                .log = [](const Diagnostic& note) { std::cerr << to_string(note) << '\n'; }});
  for (const char* file : std::span(argv + 3, argv + argc)) {
    const Result<std::vector<spirv::Word>> words = read_file(utf8_path(file)).and_then(spirv::to_words);
    const Result<Reflection> entry = words.and_then([](spirv::Words read) { return reflect(read); });
    if (!entry) {
      std::cerr << file << ": " << to_string(entry.error());
      continue;
    }
    const layer::ModuleSources::Id id = sources.add({*words, entry->stage, entry->entry_point});
    sources.wait();
    const layer::SourceMatch match = sources.match(id).value_or(layer::SourceMatch());
    std::cout << file << '\t' << (match.source ? to_string(match.evidence) : match.refusal);
    if (match.source) std::cout << '\t' << to_utf8(match.source->file);
    for (const std::filesystem::path& other : match.others) std::cout << '\t' << to_utf8(other);
    std::cout << '\n';
  }
}
