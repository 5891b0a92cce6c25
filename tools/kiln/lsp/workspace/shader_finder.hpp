// Finds the shaders that a file is part of, each built as the nearest kiln.toml says.
#pragma once

#include <set>

#include "tools/kiln/lsp/workspace/cancellation.hpp"
#include "tools/kiln/lsp/workspace/files.hpp"
#include "tools/kiln/lsp/workspace/project_shader.hpp"

namespace kiln::lsp {

[[nodiscard]] bool is_manifest(const std::filesystem::path& file);

struct FileUses {
  /// Those whose own file it is come first.
  ProjectShaders shaders;
  /// Whether it is only included.
  bool is_include = true;
  /// What the manifest says of any file, for one that no shader reads.
  CompileOptions options;
  /// With any, the manifest gives no shaders.
  Diagnostics manifest_errors;
};

/// It remembers what it has read, so one serves one round of questions, on one thread at a time. Manifests
/// are read as they are saved, since a command that is half typed must not run.
class ShaderFinder {
 public:
  /// `roots` are the editor's workspace folders.
  ShaderFinder(const Snapshot& files, std::vector<std::filesystem::path> roots);

  enum class Scope : std::uint8_t { project, workspace };

  /// The manifest's shaders that read the file; else the file, if it is a shader; else, with the wider scope,
  /// any that includes it.
  [[nodiscard]] FileUses uses_of(const std::filesystem::path& file, Scope scope,
                                 const Cancellation& cancellation);

  /// Every shader that may read one of the files, under whatever condition.
  [[nodiscard]] ProjectShaders all_that_read(const std::vector<std::filesystem::path>& wanted,
                                             const Cancellation& cancellation);

  struct Includer {
    std::filesystem::path file;
    CompileOptions options;
  };

  /// Every GLSL file that includes one of the files, however indirectly, be it a shader or not.
  [[nodiscard]] std::vector<Includer> all_that_include(const std::vector<std::filesystem::path>& wanted,
                                                       const Cancellation& cancellation);

  /// Those with an #include that cannot be followed and may mean one of the files: it leads nowhere, but has
  /// the name of one, or it is a macro.
  [[nodiscard]] std::set<std::filesystem::path> doubtful_includers(
      const std::vector<std::filesystem::path>& wanted, const Cancellation& cancellation);

 private:
  using Keys = std::set<std::string>;

  struct Includes {
    std::vector<std::filesystem::path> found;
    /// The file names of the others. That of a macro is empty.
    std::vector<std::filesystem::path> lost;
  };

  struct Project {
    std::filesystem::path manifest;
    std::shared_ptr<const Text> text;
    Diagnostics errors;
    project::BuildSettings build;
    project::CodeSettings code;
    ProjectShaders declared;
    /// For each file that has been looked at, those that it includes.
    std::map<std::filesystem::path, Includes> includes;
  };

  /// Shaders, each once.
  struct Readers {
    ProjectShaders shaders;
    std::set<std::string> ids;
    std::set<std::string> file_keys;
  };

  Project& project_of(const std::filesystem::path& folder);
  void load(Project& project);
  [[nodiscard]] CompileOptions options_in(const Project& project) const;
  [[nodiscard]] ProjectShaders undeclared_shaders(const Project& project,
                                                  const std::filesystem::path& file) const;

  const std::string& key_of(const std::filesystem::path& file);
  const Includes& includes_of(Project& project, const std::filesystem::path& file);
  bool reaches(Project& project, const std::filesystem::path& shader, const std::filesystem::path& preamble,
               const Keys& keys);
  void add_reader(const std::shared_ptr<const ProjectShader>& shader, Readers& readers);
  void add_declared_readers(Project& project, const Keys& keys, Readers& readers);
  void add_undeclared_reader(const std::filesystem::path& file, const Keys& keys, Readers& readers);
  ProjectShaders readers_among(const std::vector<std::filesystem::path>& files, const Keys& keys,
                               const Cancellation& cancellation);
  /// The manifests and the sources among which the files' readers are sought. Some come twice.
  std::vector<std::filesystem::path> files_around(const std::vector<std::filesystem::path>& wanted,
                                                  const Cancellation& cancellation);
  Keys keys_of(const std::vector<std::filesystem::path>& files);
  const std::vector<std::filesystem::path>& files_below(const std::filesystem::path& root,
                                                        const Cancellation& cancellation);

  Snapshot saved_;
  FileReader read_;
  /// They may have any name, and need not be on disk.
  std::vector<std::filesystem::path> open_files_;
  std::vector<std::filesystem::path> roots_;
  /// By the manifest's path, which is empty for files that have none.
  std::map<std::filesystem::path, Project> projects_;
  std::map<std::filesystem::path, Project*> project_by_folder_;
  std::map<std::filesystem::path, std::string> keys_;
  std::map<std::filesystem::path, std::vector<std::filesystem::path>> files_by_root_;
};

}  // namespace kiln::lsp
