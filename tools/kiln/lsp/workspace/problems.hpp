// Diagnostics as an editor lists them: by file, each with its notes, and each once.
#pragma once

#include <map>
#include <set>

#include <kiln/result.hpp>

#include "tools/kiln/lsp/workspace/text.hpp"

namespace kiln::lsp {

struct Problem {
  Diagnostic diagnostic;
  Diagnostics notes;
  /// Of its file.
  std::string key;
  /// As in "2 variants of lit, all with FOG=1". Empty until a bake has found it.
  std::string variants;
  bool is_in_all_variants = true;
  /// The quick check finds it too, and so can tell when it has gone.
  bool is_found_quickly = false;
  /// The round in which a bake first found it.
  std::uint64_t first_round = 0;

  bool operator==(const Problem&) const = default;
};

/// What is known of one shader. While it is typed in, a quick check renews a part, and the rest stands until
/// the next bake, so that nothing flickers.
struct Findings {
  /// Moves the problems with their lines, and drops those that the edit may have mended.
  void follow_edit(const std::string& key, LineEdit edit);
  /// Returns the problems that have gone.
  std::vector<Problem> take_quick_check(Findings quick);
  /// Rounds count from 1, and rise with each change.
  void take_bake(Findings baked, std::uint64_t its_round);
  void drop(const std::vector<Problem>& gone);

  std::vector<Problem> problems;
  /// The keys of the files that were read, or tried.
  std::set<std::string> inputs;
  /// The last for which they are complete. It is 0 before any bake, and once an edit has dropped a problem.
  std::uint64_t round = 0;
};

/// By key. A problem that is not in every variant of every shader which reads its file says where it is.
[[nodiscard]] std::map<std::string, std::vector<Problem>> problems_by_file(
    const std::vector<const Findings*>& shaders);

}  // namespace kiln::lsp
