// Finds the kiln command, or tells the user how to provide it.
import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

function configuredName(): string {
  return vscode.workspace.getConfiguration("kiln").get<string>("path")?.trim() || "kiln";
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The folders to look in. The current one is never among them, since a workspace could have its own kiln.exe. */
function foldersFor(name: string): string[] {
  if (name === path.basename(name))
    return (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  if (path.isAbsolute(name)) return [path.dirname(name)];
  const root = vscode.workspace.workspaceFolders?.[0];
  return root && vscode.workspace.isTrusted ? [root.uri.fsPath] : [];
}

/** An absolute path. */
export function findKiln(): string | undefined {
  const name = configuredName();
  const file = process.platform === "win32" && !/\.exe$/i.test(name) ? `${name}.exe` : name;
  return foldersFor(file)
    .map((folder) => path.resolve(folder, file))
    .find(isProgram);
}

/** As `findKiln`, for what the user has asked for: a missing command gets a message. */
export function requireKiln(): string | undefined {
  const kiln = findKiln();
  if (kiln === undefined) void explainMissingKiln();
  return kiln;
}

async function explainMissingKiln(): Promise<void> {
  const answer = await vscode.window.showErrorMessage(
    `The command "${configuredName()}" was not found. Install Kiln and put its bin folder on the PATH, or set kiln.path to the program.`,
    "Set kiln.path",
  );
  if (answer !== undefined)
    await vscode.commands.executeCommand("workbench.action.openSettings", "kiln.path");
}
