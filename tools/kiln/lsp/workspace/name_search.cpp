#include "tools/kiln/lsp/workspace/name_search.hpp"

#include "shadergen/compile/draft.hpp"

namespace kiln::lsp {

VariantChoice choice_for(const ProjectShader& shader, const VariantChoices& choices) {
  const auto found = choices.find(shader.manifest);
  return found != choices.end() ? found->second : VariantChoice();
}

language::Search NameSearch::shaders_for(const language::Position& position,
                                         const Cancellation& cancellation) const {
  language::Search search{{analysis->get()}, [cancellation] { return cancellation.is_cancelled(); }};
  ShaderFinder finder(files, roots);
  std::set<std::string> shader_ids;
  const auto add_readers = [&](const std::vector<std::filesystem::path>& wanted) {
    for (const std::shared_ptr<const ProjectShader>& shader : finder.all_that_read(wanted, cancellation)) {
      const project::BakeSource& source = shader->source;
      if (kind_of_source(source.file, {}, source.settings.language) != SourceKind::glsl ||
          cancellation.is_cancelled() || !shader_ids.insert(shader->id).second)
        continue;
      for (const std::uint32_t variant : shader->variants_around(choice_for(*shader, choices))) {
        CompileOptions options = shader->options_of(variant);
        options.read_file = files.reader();
        search.shaders.push_back(language::analyse(source.file, std::move(options)));
      }
    }
  };
  // Each shader that is added may use the name in yet another include.
  std::set<std::filesystem::path> searched;
  for (std::size_t known = 0; known != search.shaders.size();) {
    known = search.shaders.size();
    std::vector<language::Reference> references = language::find_references(search, position);
    // The chosen shader may not know a name that another declares.
    references.push_back({{position.file}});
    std::vector<std::filesystem::path> unsearched;
    for (const language::Reference& reference : references) {
      if (searched.insert(reference.location.file).second) unsearched.push_back(reference.location.file);
    }
    if (!unsearched.empty()) add_readers(unsearched);
  }
  return search;
}

}  // namespace kiln::lsp
