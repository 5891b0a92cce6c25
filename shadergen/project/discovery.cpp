#include "shadergen/project/discovery.hpp"

#include <algorithm>
#include <array>
#include <list>
#include <set>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/frontends/dialects/detect.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"
#include "shadergen/frontends/glsl/sources.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/frontends/hlsl/front_end.hpp"
#include "shadergen/frontends/hlsl/names.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/staging.hpp"

namespace kiln::project {
namespace {

namespace fs = std::filesystem;

struct FolderListing {
  std::vector<fs::path> files;
  std::vector<fs::path> folders;
};

FolderListing sorted_listing(std::span<const platform::FolderEntry> entries) {
  FolderListing listing;
  for (const auto& [path, is_folder] : entries) {
    if (!to_utf8(path.filename()).starts_with('.'))
      (is_folder ? listing.folders : listing.files).push_back(path);
  }
  // By UTF-8, so that the order is the same on every system.
  std::ranges::sort(listing.files, {}, to_utf8);
  std::ranges::sort(listing.folders, {}, to_utf8);
  return listing;
}

Result<std::string> read_source_text(const fs::path& file, const FileReader& read) {
  return (read ? read(file) : read_file(file)).and_then([](std::string bytes) {
    // A shader in UTF-16 must be found, to be refused.
    std::erase_if(bytes, [](char c) { return c == '\0' || c == '\xFE' || c == '\xFF'; });
    return glsl::source_text(std::move(bytes));
  });
}

/// What was compiled from a source beside it would only repeat that.
bool lies_beside_its_source(const fs::path& module) {
  std::string source = to_utf8(module.stem());
  if (const std::size_t variant = source.find('='); variant != std::string::npos)
    source.erase(std::min(source.rfind('.', variant), source.size()));
  return platform::is_present(module.parent_path() / utf8_path(source));
}

bool outlines_a_shader(const glsl::Outline& outline) {
  return outline.has_main_image || (outline.pragma_stage && (outline.version || outline.has_main));
}

/// A quick look through the includes, under whatever condition, which spares most headers the preprocessor.
bool may_include_an_entry(const fs::path& file, std::string_view text, const CompileOptions& options,
                          std::set<fs::path>& seen) {
  constexpr std::size_t most_files = 1024;
  for (const glsl::IncludeDirective& include : glsl::include_directives(text)) {
    const fs::path next = find_include(include.name, file, options.include_dirs);
    if (next.empty() || !seen.insert(platform::real_path(next)).second) continue;
    const std::string included = read_source_text(next, options.read_file).value_or("");
    const glsl::Outline outline = glsl::outline_of(included);
    if (outline.has_main_image || outline.has_main || outline.pragma_stage || seen.size() > most_files ||
        may_include_an_entry(next, included, options, seen))
      return true;
  }
  return false;
}

bool is_glsl_shader(const fs::path& file, const std::string& text, const CompileOptions& options) {
  const glsl::Outline outline = glsl::outline_of(text);
  if (outlines_a_shader(outline)) return true;
  // Without a stage it is a fault to report, unless its extension says that the file is not meant for Kiln.
  const bool needs_no_stage = options.stage || lower_case_extension(file) == ".glsl";
  if (outline.version && outline.has_main && needs_no_stage) return true;
  if (std::set<fs::path> seen; !may_include_an_entry(file, text, options, seen)) return false;
  Compilation record;
  const Result<glsl::Expansion> expansion = glsl::expand_source(file, text, options, record);
  if (!expansion) return true;
  const glsl::Outline whole = glsl::outline_of(expansion->text);
  return outlines_a_shader(whole) || (outline.version && whole.has_main && options.stage);
}

/// One with no entry point is an include or a module. Any other fault is for the compile to report.
bool is_hlsl_shader(const fs::path& file, CompileOptions options) {
  // As --emit hlsl writes it.
  if (file.stem().has_extension() && lies_beside_its_source(file)) return false;
  options.stage.reset();
  const std::string stated = std::exchange(options.entry_point, {});
  const Result<std::vector<hlsl::EntryPoint>> found = hlsl::entry_points_in(file, options);
  if (found || !has_code(found.error(), codes::entry_point_missing)) return true;
  if (stated.empty()) return false;
  const std::string text = read_source_text(file, options.read_file).value_or("");
  glsl::Lexer lexer(text);
  while (const glsl::Token token = lexer.next()) {
    if (token.text == stated) return true;
  }
  return false;
}

/// Only its contents can tell, and a page of notes or a C++ file may quote a shader.
bool is_shader_under_another_name(const fs::path& file, const CompileOptions& options) {
  const std::string extension = lower_case_extension(file);
  const bool is_backup = to_utf8(file).ends_with('~') || extension == ".bak" || extension == ".orig";
  if (is_backup || !platform::is_plain_file(file)) return false;
  std::array<char, 512> bytes{};
  const auto read_start = [&](const platform::File& opened) { return opened.read_at(0, bytes); };
  // It may be a database or a log that another program keeps locked, and is not worth a wait.
  if (platform::is_locked(file)) return false;
  const std::string_view start(bytes.data(), platform::File::open(file).and_then(read_start).value_or(0));
  const SourceKind kind = kind_of_source(file, start);
  if (kind == SourceKind::spirv) return !lies_beside_its_source(file);
  if (kind != SourceKind::glsl || start.find('\0') != std::string_view::npos) return false;

  const std::string text = read_source_text(file, options.read_file).value_or("");
  if (!is_glsl_shader(file, text, options)) return false;
  const glsl::Directive version = glsl::outline_of(text).version;
  const bool starts_as_glsl = version && glsl::Lexer(text).next().text.data() == text.data() + version.offset;
  return starts_as_glsl || compile(file, options).shader.has_value();
}

/// F#, C# and the C shell share OpenGL's extensions, and their files may quote a shader.
bool starts_with_a_declaration(std::string_view text) {
  constexpr glsl::WordSet first_words("attribute", "const", "flat", "highp", "in", "invariant", "layout",
                                      "lowp", "mediump", "out", "precision", "smooth", "struct", "uniform",
                                      "varying", "void");
  glsl::Lexer lexer(text);
  glsl::Token token = lexer.next();
  while (token && token.kind == glsl::Token::Kind::directive) token = lexer.next();
  return token && (first_words.contains(token.text) || glsl::is_value_type(token.text));
}

}  // namespace

fs::path scene_file_in(const fs::path& folder) {
  fs::path usual = platform::joined_as_on_disk(folder, "kiln.toml");
  if (platform::is_present(usual)) return usual;
  const auto entries = platform::list_folder(folder);
  for (const fs::path& file : entries.map(sorted_listing).value_or(FolderListing()).files) {
    if (lower_case(to_utf8(file.filename())) == "kiln.toml") return file;
  }
  return usual;
}

Result<fs::path> find_input(const fs::path& input) {
  fs::path file = platform::is_folder(input) ? scene_file_in(input) : input;
  // A model may be far larger than any source.
  KILN_CHECK(is_model_file(file) ? open_file(file).map([](const auto&) {})
                                 : read_file(file).map([](const auto&) {}));
  return file;
}

Diagnostics search_folders(const fs::path& root, const FolderVisitor& visit) {
  Diagnostics errors;
  std::set<fs::path> visited;
  // Not a deque: lld cannot link that together with the one inside MinGW's std::filesystem.
  for (std::list<fs::path> open{root}; !open.empty();) {
    const fs::path folder = std::move(open.front());
    open.pop_front();
    if (!visited.insert(platform::real_path(folder)).second) continue;
    const auto entries = platform::list_folder(folder);
    const FolderListing listing = entries.map(sorted_listing).value_or(FolderListing());
    if (!entries) {
      errors.push_back({.code = codes::file_unreadable,
                        .message = "cannot read it: " + entries.error().message(),
                        .file = to_utf8(folder)});
    }
    if (!visit(folder, listing.files)) continue;
    // Links wait until every folder that can be reached without them has its name.
    std::list<fs::path> ahead;
    for (const fs::path& inner : listing.folders) (platform::is_link(inner) ? open : ahead).push_back(inner);
    open.splice(open.begin(), ahead);
  }
  return errors;
}

bool is_shader_file(const fs::path& file, const CompileOptions& options) {
  if (glsl::stage_of_file(to_utf8(file.filename())) || graph::is_graph_file(file)) return true;
  const std::string extension = lower_case_extension(file);
  if (hlsl::language_of(file) != SourceLanguage::glsl &&
      hlsl::language_of(file, options.language) != SourceLanguage::glsl)
    return is_hlsl_shader(file, options);
  if (extension == ".spv") return !lies_beside_its_source(file);
  if (extension != ".json" && extension != ".glsl") return is_shader_under_another_name(file, options);
  const Result<std::string> text = read_source_text(file, options.read_file);
  if (extension == ".json") return text && text->find("\"renderpass\"") != std::string::npos;
  return !text || is_glsl_shader(file, *text, options);
}

bool is_opengl_style_file(const fs::path& file, const CompileOptions& options) {
  const bool names_a_stage = glsl::stage_of_opengl_file(to_utf8(file.filename())).has_value();
  if (options.language == SourceLanguage::vulkan || !platform::is_plain_file(file) ||
      (!names_a_stage && lower_case_extension(file) != ".glsl"))
    return false;
  const std::string text = read_source_text(file, options.read_file).value_or("");
  const glsl::Outline outline = glsl::outline_of(text);
  if (!outline.has_main) return false;
  if (outline.version) return glsl::Lexer(text).next().text.data() == text.data() + outline.version.offset;
  return (!names_a_stage || starts_with_a_declaration(text)) &&
         glsl::versionless_text_is_opengl(text, options);
}

fs::path find_include(const fs::path& name, const fs::path& includer, std::vector<fs::path> folders) {
  folders.insert(folders.begin(), includer.parent_path());
  for (const fs::path& folder : folders) {
    if (fs::path file = platform::joined(folder, name); platform::is_plain_file(file)) return file;
  }
  return {};
}

void add_included_files(const fs::path& file, const std::vector<fs::path>& include_dirs,
                        std::set<fs::path>& included) {
  for (std::vector<fs::path> unread{file}; !unread.empty();) {
    const fs::path includer = std::move(unread.back());
    unread.pop_back();
    for (const glsl::IncludeDirective& include :
         glsl::include_directives(read_source_text(includer, {}).value_or(""))) {
      fs::path next = find_include(include.name, includer, include_dirs);
      if (!next.empty() && included.insert(platform::real_path(next)).second)
        unread.push_back(std::move(next));
    }
  }
}

}  // namespace kiln::project
