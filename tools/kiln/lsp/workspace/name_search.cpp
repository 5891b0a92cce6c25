#include "tools/kiln/lsp/workspace/name_search.hpp"

#include "engine/editor_link/messages.hpp"
#include "shadergen/compile/draft.hpp"

namespace kiln::lsp {

VariantChoice choice_for(const ProjectShader& shader, const VariantChoices& choices) {
  const auto found = choices.find(shader.manifest);
  return found != choices.end() ? found->second : VariantChoice();
}

language::Search NameSearch::shaders_for(const language::Position& position,
                                         const Cancellation& cancellation) const {
  language::Search search{{}, [cancellation] { return cancellation.is_cancelled(); }};
  std::set<std::filesystem::path> read_files;
  std::set<std::string> read_keys;
  const auto add = [&](std::shared_ptr<const language::Analysis> one) {
    for (const std::filesystem::path& file : language::files_of(*one)) {
      if (read_files.insert(file).second) read_keys.insert(editor_link::file_key(file));
    }
    search.shaders.push_back(std::move(one));
  };
  add(analysis->get());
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
        add(language::analyse(source.file, std::move(options)));
      }
    }
    for (ShaderFinder::Includer& includer : finder.all_that_include(wanted, cancellation)) {
      if (cancellation.is_cancelled() || read_keys.contains(editor_link::file_key(includer.file))) continue;
      includer.options.read_file = files.reader();
      add(language::analyse(includer.file, std::move(includer.options)));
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

std::vector<std::filesystem::path> NameSearch::doubtful_users(const language::Renaming& renaming,
                                                              const Cancellation& cancellation) const {
  if (renaming.is_local) return {};
  std::vector<std::filesystem::path> changed;
  std::set<std::string> seen;
  for (const language::Location& place : renaming.places) {
    if (seen.insert(editor_link::file_key(place.file)).second) changed.push_back(place.file);
  }
  const FileReader read = files.passing_reader();
  std::vector<std::filesystem::path> users;
  for (const std::filesystem::path& file :
       ShaderFinder(files, roots).doubtful_includers(changed, cancellation)) {
    if (seen.insert(editor_link::file_key(file)).second &&
        language::has_word(read(file).value_or(""), renaming.old_name))
      users.push_back(file);
  }
  return users;
}

}  // namespace kiln::lsp
