// Runs `kiln live` as a task, so that its messages have a terminal and the editor can stop it.
import * as path from "node:path";
import * as vscode from "vscode";

import { requireKiln } from "./command";
import type { Server } from "./server";

function showsSubject({ definition }: vscode.Task, subject: string): boolean {
  return definition.type === "kiln" && definition.subject === subject;
}

export async function openLiveWindow(server: Server): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.uri.scheme !== "file" || !vscode.workspace.isTrusted) {
    void vscode.window.showInformationMessage(
      "Open a saved shader, a graph or a kiln.toml in a trusted workspace first.",
    );
    return;
  }
  const kiln = requireKiln();
  if (kiln === undefined) return;
  const subject = server.stateOf(document)?.subject ?? document.uri.fsPath;
  // VS Code would save every file, and then ask which instance of the task to end.
  if (vscode.tasks.taskExecutions.some(({ task }) => showsSubject(task, subject))) {
    void vscode.window.showInformationMessage(
      `The live window of ${path.basename(subject)} is open already.`,
    );
    return;
  }
  // A task would expand these, and ${command:...} runs a command.
  if (subject.includes("${")) {
    void vscode.window.showErrorMessage(
      `VS Code cannot pass on a path with "\${" in it. Run kiln live on ${subject} from a terminal.`,
    );
    return;
  }
  const task = new vscode.Task(
    { type: "kiln", subject },
    vscode.workspace.getWorkspaceFolder(document.uri) ?? vscode.TaskScope.Workspace,
    `live ${vscode.workspace.asRelativePath(subject)}`,
    "kiln",
    new vscode.ProcessExecution(kiln, ["live", subject], { cwd: path.dirname(subject) }),
    // The server reports the same errors already.
    [],
  );
  task.presentationOptions = { reveal: vscode.TaskRevealKind.Silent, panel: vscode.TaskPanelKind.Dedicated };
  await vscode.tasks.executeTask(task);
}
