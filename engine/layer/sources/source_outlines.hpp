// What a source and its includes spell, read without compiling them and under every #if.
#pragma once

#include "engine/layer/sources/source_tree.hpp"

namespace kiln::layer {

/// A macro that the compiler's command line may have defined.
struct FreeMacro {
  std::string name;
  /// Those that the source's conditions tell apart.
  std::vector<std::string> values;
  /// The code uses its value, which may then be any of the module's constants.
  bool is_in_code = false;
};

class SourceOutlines {
 public:
  using Paths = SourceTree::Paths;

  /// A file with all that it may include.
  struct Closure {
    /// The file itself comes first.
    Paths files;
    /// Each is a list of include folders that finds the includes. There are several where names repeat.
    std::vector<Paths> include_dirs;
    /// Hashes of the identifiers, sorted.
    std::vector<std::size_t> identifiers;

    [[nodiscard]] bool spells(std::string_view name) const;
    [[nodiscard]] std::size_t count_spelt(std::span<const std::string> names) const;
  };

  explicit SourceOutlines(SourceTree& tree) : tree_(tree) {}

  /// The lists of include folders start with `known_dirs`. The reference lasts as long as this object.
  const Closure& closure_of(const std::filesystem::path& file, const Paths& known_dirs = {});

  [[nodiscard]] std::vector<FreeMacro> free_macros(const Closure& closure);

 private:
  struct Scanned {
    Paths includes;
    std::vector<std::size_t> identifiers;
  };

  const Scanned& scan(const std::filesystem::path& file);
  void follow_includes(Paths files, std::size_t next, Paths dirs, Closure& closure);
  [[nodiscard]] Paths folders_with(const std::filesystem::path& name,
                                   const std::filesystem::path& includer) const;

  SourceTree& tree_;
  std::unordered_map<std::filesystem::path::string_type, Scanned> scanned_;
  std::unordered_map<std::filesystem::path::string_type, std::map<Paths, Closure>> closures_;
};

}  // namespace kiln::layer
