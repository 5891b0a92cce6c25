// kiln new: starts a shader, a graph or a scene from a template.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/spelling.hpp"
#include "shadergen/base/text.hpp"
#include "tools/kiln/command.hpp"
#include "tools/kiln/new_files.hpp"

namespace kiln::cli {
namespace {

struct Starter {
  std::string_view kind;
  /// Of the file that it makes. A scene is a folder, and has none.
  std::string_view ending;
  std::string_view source;
};

/// For a kind or an ending alone, the first that fits is taken.
constexpr Starter starters[]{{"shader", ".frag", "shader.frag"},
                             {"shader", ".comp", "shader.comp"},
                             {"shader", ".vert", "shader.vert"},
                             {"shader", ".glsl", "shader.glsl"},
                             {"material", ".frag", "material.frag"},
                             {"graph", ".graph.json", "fragment.graph.json"},
                             {"surface", ".graph.json", "surface.graph.json"},
                             {"compute-graph", ".graph.json", "compute.graph.json"},
                             {"subgraph", ".graph.json", "subgraph.graph.json"},
                             {"scene", "", "scene.toml"}};

std::string template_named(std::string_view name) {
  const std::map<std::string_view, std::string_view> templates{
#include "generated/templates.inc"
  };
  return std::string(templates.at(name));
}

class NewCommand final : public Command {
 public:
  Usage describe() override {
    return {.name = "new",
            .summary = "Start a shader, a graph or a scene from a template",
            .footer =
                "KIND is shader, material, graph, surface, compute-graph, subgraph or scene. Without it, the "
                "ending\n"
                "of PATH decides: .frag, .comp, .vert, .glsl (Shadertoy), .graph.json, or none for a scene's "
                "folder.\n"
                "No file is ever replaced.\n\n"
                "Examples:\n  kiln new waves.frag\n  kiln new material\n  kiln new surface rust\n  kiln new "
                "scene demo",
            .arguments = {{"WHAT", "[KIND] PATH", "What to make, and where", &words_, true}},
            .compiles = false};
  }

  Exit run(const CompileOptions& /*options*/) override {
    if (words_.size() > 2 || words_.back().empty()) return misuse("new takes a path, or a kind and a path");
    // It is a copy of one particular shader, so it has a name of its own.
    if (words_ == std::vector<std::string>{"material"}) words_.emplace_back("material");
    const std::string kind = words_.size() == 2 ? words_[0] : "";
    std::vector<std::string> kinds;
    for (const Starter& starter : starters) kinds.emplace_back(starter.kind);
    if (!kind.empty() && std::ranges::count(kinds, kind) == 0)
      return misuse(fmt::format("there is no template '{}'{}", kind, suggest(kind, kinds)));
    if (kind.empty() && std::ranges::count(kinds, words_[0]) != 0)
      return misuse(fmt::format("give it a path too, as in `kiln new {} demo`", words_[0]));

    std::filesystem::path path = utf8_path(words_.back());
    if (path.filename() == "kiln.toml") path = path.has_parent_path() ? path.parent_path() : ".";
    const bool bare = kind == "scene" || !path.has_extension();
    const auto* starter = std::ranges::find_if(starters, [&](const Starter& one) {
      if (bare) return kind.empty() ? one.ending.empty() : one.kind == kind;
      return (kind.empty() || one.kind == kind) && !one.ending.empty() &&
             lower_case(to_utf8(path)).ends_with(one.ending);
    });
    if (starter == std::end(starters))
      return misuse(
          fmt::format("no {}template ends as '{}' does", kind.empty() ? "" : kind + " ", to_utf8(path)));
    if (bare && !starter->ending.empty() && !path.has_filename())
      return misuse("the path needs a file's name");
    if (bare) path += utf8_path(starter->ending);
    return create(*starter, path);
  }

 private:
  static Exit create(const Starter& starter, const std::filesystem::path& path) {
    const NewFiles files = !starter.ending.empty()
                               ? NewFiles{{path, template_named(starter.source)}}
                               : NewFiles{{path / "mesh.vert", template_named("shader.vert")},
                                          {path / "lit.frag", template_named("lit.frag")},
                                          {path / "kiln.toml", template_named(starter.source)}};
    const Result<void> written = write_new_files(files, "and `kiln new` replaces nothing");
    return written ? print(list_paths(files)) : failure(written.error());
  }

  std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Command> make_new_command() { return std::make_unique<NewCommand>(); }

}  // namespace kiln::cli
