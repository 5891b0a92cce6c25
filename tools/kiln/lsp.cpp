// kiln lsp: a language server for editors.
#include "tools/kiln/command.hpp"
#include "tools/kiln/lsp/serve.hpp"

namespace kiln::cli {
namespace {

class LspCommand final : public Command {
 public:
  Usage describe() override {
    return {.name = "lsp",
            .summary = "Serve an editor, by the Language Server Protocol",
            .footer =
                "An editor starts this command, and speaks to it on standard input and output. The manual's\n"
                "editors.md has the settings for VS Code and Neovim.",
            .arguments = {{"--stdio", "", "Changes nothing; some editors pass it", &stdio_}},
            .compiles = false};
  }

  Exit run(const CompileOptions& /*options*/) override { return lsp::serve() ? Exit::success : Exit::fault; }

 private:
  bool stdio_ = false;
};

}  // namespace

std::unique_ptr<Command> make_lsp_command() { return std::make_unique<LspCommand>(); }

}  // namespace kiln::cli
