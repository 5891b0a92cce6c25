// Shows the variant, and the shader, through which a file is seen, and lets the user choose others.
import * as vscode from "vscode";

import type { DocumentState, Server } from "./server";

interface Choice extends vscode.QuickPickItem {
  /** The arguments of the server's command `kiln.select`, but for the document. */
  selection?: { shader?: string; variant?: Record<string, string | null> };
}

function spell(axis: string, value: string | null): string {
  if (value === null) return `no ${axis}`;
  return value === "" ? axis : `${axis}=${value}`;
}

function choicesFor(state: DocumentState): Choice[] {
  const heading = (label: string): Choice => ({ label, kind: vscode.QuickPickItemKind.Separator });
  const choices: Choice[] = [];
  for (const { name, values, chosen } of state.axes) {
    choices.push(heading(name));
    for (const value of values) {
      const description = value === chosen ? "chosen" : "";
      choices.push({ label: spell(name, value), description, selection: { variant: { [name]: value } } });
    }
  }
  if (state.shaders.length < 2) return choices;
  choices.push(heading("As included by"));
  for (const shader of state.shaders) {
    choices.push({
      label: shader,
      description: shader === state.shader ? "chosen" : "",
      selection: { shader },
    });
  }
  return choices;
}

export async function chooseVariant(server: Server): Promise<void> {
  const state = server.stateOf(vscode.window.activeTextEditor?.document);
  const choices = state ? choicesFor(state) : [];
  if (!state || choices.length === 0) {
    void vscode.window.showInformationMessage(
      "This file has no variants. A shader's table in kiln.toml declares them.",
    );
    return;
  }
  const choice = await vscode.window.showQuickPick(choices, {
    placeHolder: "The variant to see this file in",
  });
  if (choice) await vscode.commands.executeCommand("kiln.select", { uri: state.uri, ...choice.selection });
}

export function showVariantInStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("kiln.variant", vscode.StatusBarAlignment.Right);
  item.name = "Kiln's variant";
  item.command = "kiln.chooseVariant";
  const update = (): void => {
    const state = server.stateOf(vscode.window.activeTextEditor?.document);
    if (!state?.shader) {
      item.hide();
      return;
    }
    const variant = state.axes.map(({ name, chosen }) => spell(name, chosen)).join(", ");
    item.text = `${state.live ? "$(broadcast) " : ""}${state.shader}${variant && `: ${variant}`}`;
    item.tooltip = state.live ? "A running picture draws this file" : "Choose a variant";
    item.show();
  };
  return vscode.Disposable.from(
    item,
    server.onDidChangeState(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}
