// The requests about one document. Each is answered from a Question alone, and so on any thread.
#pragma once

#include "tools/kiln/lsp/client.hpp"
#include "tools/kiln/lsp/workspace/name_search.hpp"

namespace kiln::lsp {

/// A request, with the texts as they were when it came.
struct Question {
  /// These throw as Json does if the request has no position.
  [[nodiscard]] std::size_t offset() const { return client.offset_of(params.at("position"), *text); }
  [[nodiscard]] language::Position position() const { return {file, offset()}; }
  [[nodiscard]] language::Cursor cursor() const { return {file, text->bytes(), offset()}; }

  [[nodiscard]] Json range_of(language::Range bytes) const { return client.range_of(bytes, *text); }
  [[nodiscard]] const language::Analysis& analysis() const { return *search.analysis->get(); }

  Json params;
  Client client;
  Cancellation cancellation;
  std::filesystem::path file;
  std::shared_ptr<const Text> text;
  NameSearch search;
};

/// What an answer takes, which decides where it is worked out.
enum class Needs : std::uint8_t {
  /// An analysis, which may be of an earlier text.
  any_analysis,
  /// The current text, and perhaps its analysis.
  document,
  /// Every shader that shares a file with it.
  workspace,
};

struct Answerer {
  std::string_view method;
  Needs needs = Needs::document;
  /// An error's message is for the user.
  Result<Json> (*answer)(const Question&) = nullptr;
};

[[nodiscard]] std::span<const Answerer> glsl_answerers();
[[nodiscard]] std::span<const Answerer> manifest_answerers();

}  // namespace kiln::lsp
