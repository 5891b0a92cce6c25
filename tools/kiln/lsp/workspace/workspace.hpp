// The documents that an editor has open, the shaders that they are part of, and what is wrong with those.
// It knows nothing of the protocol.
#pragma once

#include "tools/kiln/lsp/workspace/checker.hpp"
#include "tools/kiln/lsp/workspace/document.hpp"
#include "tools/kiln/lsp/workspace/name_search.hpp"

namespace kiln::lsp {

/// For the main thread. Its calls only note what has changed, and `start_work` acts on that.
class Workspace {
 public:
  /// `on_news` is called on the main thread when work in the background has changed something.
  Workspace(const MainThread& main, std::function<void()> on_news);
  ~Workspace();

  void trust() { checker_.trust_workspace(); }
  [[nodiscard]] const std::vector<std::filesystem::path>& roots() const { return roots_; }
  void set_roots(std::vector<std::filesystem::path> roots);

  void open(OpenFile contents);
  void change(Document& document, std::int64_t version, std::shared_ptr<const Text> text);
  void save(Document& document);
  void close(const Document& document);

  /// Sees the document through the shader of that label, unless it is empty, and changes the given axes for
  /// all the shaders of that one's manifest.
  [[nodiscard]] Result<void> select(Document& document, const std::string& shader, const VariantChoice& axes);
  [[nodiscard]] std::uint32_t variant_of(const ProjectShader& shader) const;

  void start_work();

  /// Null unless it is open.
  [[nodiscard]] Document* find(const std::string& uri);
  /// By URI.
  [[nodiscard]] const std::map<std::string, Document>& documents() const { return documents_; }
  [[nodiscard]] const Snapshot& files() const { return files_; }

  [[nodiscard]] std::map<std::string, std::vector<Problem>> problems() const;
  /// Whether nothing is known yet of its newest text.
  [[nodiscard]] bool awaits_first_result(const Document& document) const;
  [[nodiscard]] bool is_checking(const Document& document) const;

  [[nodiscard]] std::shared_ptr<LazyAnalysis> analysis_of(Document& document);
  [[nodiscard]] NameSearch name_search(Document& document);

 private:
  void take_snapshot();
  void text_changed(const std::string& key, std::optional<LineEdit> edit);
  void disk_changed(const std::filesystem::path& file, const std::string& key);
  void outdate_analyses(const std::string& key);
  [[nodiscard]] bool differs_from_disk(const Document& document);
  void search(const std::function<bool(const Document&)>& is_wanted, ShaderFinder::Scope scope);
  void take_uses(Document& document, FileUses uses);
  void update_shaders();
  void start_analysing(Document& document);

  std::function<void()> on_news_;
  std::vector<std::filesystem::path> roots_;
  /// Ahead of all that may still be reading.
  DiskFiles disk_;
  Snapshot files_{disk_};
  std::map<std::string, Document> documents_;
  /// Of the document that was last opened or typed in.
  std::string active_uri_;
  VariantChoices choices_;
  Checker checker_;
  Worker finder_;
  Worker analyser_;
};

}  // namespace kiln::lsp
