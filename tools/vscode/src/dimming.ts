// Fades the code that the chosen variant leaves out.
import * as vscode from "vscode";

import type { Server } from "./server";

export function dimInactiveCode(server: Server): vscode.Disposable {
  const faded = vscode.window.createTextEditorDecorationType({ opacity: "0.45" });
  const update = (): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      const state = server.stateOf(editor.document);
      // The editor has moved the last ranges along with the typing, so they beat those of an older text.
      if (state && state.version !== editor.document.version) continue;
      const ranges = (state?.inactive ?? []).map(
        ({ start, end }) => new vscode.Range(start.line, start.character, end.line, end.character),
      );
      editor.setDecorations(faded, ranges);
    }
  };
  return vscode.Disposable.from(
    faded,
    server.onDidChangeState(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
  );
}
