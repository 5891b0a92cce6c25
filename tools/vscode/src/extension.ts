// Joins the extension's parts. All knowledge of shaders stays in the kiln command.
import * as vscode from "vscode";

import { dimInactiveCode } from "./dimming";
import { openLiveWindow } from "./liveWindow";
import { PictureTests } from "./pictureTests";
import { Server } from "./server";
import { chooseVariant, showVariantInStatusBar } from "./variants";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const started = (server = new Server());
  const tests = new PictureTests();
  const restart = async (): Promise<void> => {
    await Promise.all([started.restart(), tests.discover()]);
  };
  context.subscriptions.push(
    tests,
    dimInactiveCode(started),
    showVariantInStatusBar(started),
    vscode.commands.registerCommand("kiln.openLiveWindow", () => openLiveWindow(started)),
    vscode.commands.registerCommand("kiln.chooseVariant", () => chooseVariant(started)),
    vscode.commands.registerCommand("kiln.restartServer", restart),
    // The server hears of trust only as it starts.
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("kiln.path")) await restart();
      else if (change.affectsConfiguration("kiln")) await started.sendSettings();
    }),
  );
  await started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
