// Runs `kiln lsp`, and keeps what it says of each open document.
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  NotificationType,
  type Range,
} from "vscode-languageclient/node";

import { requireKiln } from "./command";

export interface VariantAxis {
  name: string;
  /** Null leaves the macro undefined. */
  values: (string | null)[];
  chosen: string | null;
}

/** docs/editors.md describes the fields. */
export interface DocumentState {
  uri: string;
  version: number;
  inactive: Range[];
  shader: string | null;
  shaders: string[];
  axes: VariantAxis[];
  subject: string;
  live: boolean;
}

const documentState = new NotificationType<DocumentState>("kiln/documentState");

function settings(): { preview: boolean } {
  return { preview: vscode.workspace.getConfiguration("kiln").get("preview", true) };
}

export class Server {
  private client: LanguageClient | undefined;
  private readonly states = new WeakMap<vscode.TextDocument, DocumentState>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly log = vscode.window.createOutputChannel("Kiln", { log: true });
  /** Restarts take turns, so that no server is left without an owner. */
  private restarting: Promise<void> = Promise.resolve();

  readonly onDidChangeState = this.changed.event;

  stateOf(document: vscode.TextDocument | undefined): DocumentState | undefined {
    return document && this.client && this.states.get(document);
  }

  restart(): Promise<void> {
    this.restarting = this.restarting
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => {
        this.log.error(String(error));
      });
    return this.restarting;
  }

  async sendSettings(): Promise<void> {
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { kiln: settings() },
    });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.changed.fire();
    if (client?.isRunning()) await client.dispose();
  }

  private async start(): Promise<void> {
    const command = requireKiln();
    if (command === undefined) return;
    this.client = new LanguageClient(
      "kiln",
      "Kiln",
      { command, args: ["lsp"] },
      {
        documentSelector: [
          ...["glsl", "hlsl", "slang"].map((language) => ({ scheme: "file", language })),
          { scheme: "file", pattern: "**/kiln.toml" },
        ],
        initializationOptions: { ...settings(), trusted: vscode.workspace.isTrusted, documentState: true },
        outputChannel: this.log,
      },
    );
    this.client.onNotification(documentState, (state) => {
      this.keep(state);
    });
    await this.client.start();
  }

  private keep(state: DocumentState): void {
    const uri = vscode.Uri.parse(state.uri).toString();
    const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri);
    if (document === undefined) return;
    this.states.set(document, state);
    this.changed.fire();
  }
}
