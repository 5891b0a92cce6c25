// The tests of each kiln.toml, in the Test Explorer: an item for the file, and under it one for each test.
import * as path from "node:path";
import * as vscode from "vscode";

import { findKiln, requireKiln } from "./command";
import { type ListedTest, runKilnTest, type TestDiagnostic, type TestResult } from "./testCommand";

function placeOf(folder: string, { file, line }: { file: string; line: number }): vscode.Location {
  return new vscode.Location(
    vscode.Uri.file(path.resolve(folder, file)),
    new vscode.Position(Math.max(line - 1, 0), 0),
  );
}

function childrenOf(items: vscode.TestItemCollection): vscode.TestItem[] {
  return Array.from(items, ([, item]) => item);
}

/** The first error leads, and the failure's pictures are under it. */
function messagesFor(folder: string, result: TestResult): vscode.TestMessage[] {
  const pictures = result.diagnostics.filter(({ code }) => code === "test-pictures-kept");
  const errors = result.diagnostics.filter(({ severity }) => severity === "error");
  return errors.map((error, index) => {
    const text = new vscode.MarkdownString().appendText(error.message);
    for (const picture of index === 0 ? pictures : []) {
      text.appendMarkdown("\n\n").appendText(picture.message);
      text.appendMarkdown(`: [open](<${placeOf(folder, picture).uri.toString()}>)`);
    }
    const message = new vscode.TestMessage(text);
    message.location = placeOf(folder, error.line > 0 ? error : result);
    return message;
  });
}

function spell({ file, line, severity, message }: TestDiagnostic): string {
  const place = line > 0 ? `${file}:${String(line)}: ` : file && `${file}: `;
  return `${place}${severity}: ${message}\n`;
}

export class PictureTests implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("kiln", "Kiln");
  private readonly watcher = vscode.workspace.createFileSystemWatcher("**/kiln.toml");
  private discovering: Promise<void> = Promise.resolve();

  constructor() {
    const discover = (): Promise<void> => this.discover();
    this.controller.resolveHandler = this.controller.refreshHandler = discover;
    this.watcher.onDidCreate(discover);
    this.watcher.onDidChange(discover);
    this.watcher.onDidDelete(discover);
    const { Run } = vscode.TestRunProfileKind;
    this.controller.createRunProfile("Run", Run, (request, token) => this.run(request, token, []), true);
    this.controller.createRunProfile("Update references", Run, (request, token) =>
      this.run(request, token, ["--update"]),
    );
  }

  dispose(): void {
    this.watcher.dispose();
    this.controller.dispose();
  }

  /** Searches take turns, so that an older one cannot replace a newer one's tests. */
  discover(): Promise<void> {
    const search = (): Promise<void> => this.search();
    this.discovering = this.discovering.then(search, search);
    return this.discovering;
  }

  private async search(): Promise<void> {
    const kiln = findKiln();
    if (kiln === undefined || !vscode.workspace.isTrusted) return;
    const files = new Map<string, vscode.TestItem>();
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      // A kiln.toml with a mistake is listed as a test, and running that gives the cause.
      for await (const test of runKilnTest<ListedTest>(kiln, uri.fsPath, ["--list"], () => undefined)) {
        const place = placeOf(uri.fsPath, test);
        if (place.uri.fsPath === uri.fsPath) continue; // The failure of a search that found nothing.
        const id = place.uri.fsPath;
        const file =
          files.get(id) ?? this.controller.createTestItem(id, vscode.workspace.asRelativePath(id), place.uri);
        files.set(id, file);
        const item = this.controller.createTestItem(test.name, test.name, place.uri);
        item.range = place.range;
        file.children.add(item);
      }
    }
    this.controller.items.replace([...files.values()]);
  }

  private async run(
    request: vscode.TestRunRequest,
    cancellation: vscode.CancellationToken,
    flags: string[],
  ): Promise<void> {
    const kiln = requireKiln();
    if (kiln === undefined) return;
    const all = childrenOf(this.controller.items).flatMap((file) => childrenOf(file.children));
    const covers = (items: readonly vscode.TestItem[], test: vscode.TestItem): boolean =>
      items.some((item) => item === test || item === test.parent);
    const chosen = all.filter(
      (test) => (!request.include || covers(request.include, test)) && !covers(request.exclude ?? [], test),
    );
    const run = this.controller.createTestRun(request);
    try {
      for (const test of chosen) run.enqueued(test);
      for (const folder of vscode.workspace.workspaceFolders ?? []) {
        const isHere = ({ uri }: vscode.TestItem): boolean =>
          uri !== undefined && vscode.workspace.getWorkspaceFolder(uri) === folder;
        const tests = chosen.filter(isHere);
        if (tests.length === 0 || cancellation.isCancellationRequested) continue;
        const only = tests.length === all.length ? [] : tests.map(({ id }) => `--only=${id}`);
        await runInFolder(kiln, folder.uri.fsPath, [...flags, ...only], tests, run);
      }
    } finally {
      run.end();
    }
  }
}

async function runInFolder(
  kiln: string,
  folder: string,
  flags: string[],
  tests: vscode.TestItem[],
  run: vscode.TestRun,
): Promise<void> {
  const print = (text: string, test?: vscode.TestItem): void => {
    run.appendOutput(text.replace(/\r?\n/g, "\r\n"), undefined, test);
  };
  let complaints = "";
  const complain = (text: string): void => {
    complaints += text;
    print(text);
  };
  const waiting = new Map(tests.map((test) => [test.id, test]));
  for await (const result of runKilnTest<TestResult>(kiln, folder, flags, complain, run.token)) {
    const test = waiting.get(result.name);
    if (test === undefined) continue;
    waiting.delete(result.name);
    print(
      `${result.passed ? "pass" : "FAIL"} ${result.name}\n${result.diagnostics.map(spell).join("")}`,
      test,
    );
    if (result.passed) run.passed(test, result.seconds * 1000);
    else run.failed(test, messagesFor(folder, result), result.seconds * 1000);
  }
  if (run.token.isCancellationRequested) return;
  for (const test of waiting.values())
    run.errored(test, new vscode.TestMessage(complaints || "kiln test gave no result."));
}
