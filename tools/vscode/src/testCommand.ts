// Runs `kiln test --json`. docs/testing.md describes its lines.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type * as vscode from "vscode";

export interface ListedTest {
  name: string;
  file: string;
  /** 0 for a kiln.toml that cannot be read. */
  line: number;
}

export interface TestDiagnostic {
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  file: string;
  line: number;
}

export interface TestResult extends ListedTest {
  passed: boolean;
  seconds: number;
  diagnostics: TestDiagnostic[];
}

/** Yields each line as it comes, and hands what the command says on standard error to `complain`. */
export async function* runKilnTest<Line extends ListedTest>(
  kiln: string,
  folder: string,
  flags: string[],
  complain: (text: string) => void,
  cancellation?: vscode.CancellationToken,
): AsyncGenerator<Line> {
  const child = spawn(kiln, ["test", folder, "--json", ...flags], {
    cwd: folder,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const closed = new Promise((resolve) => child.on("close", resolve));
  child.on("error", (error) => {
    complain(error.message);
  });
  child.stderr.setEncoding("utf8").on("data", complain);
  const stopping = cancellation?.onCancellationRequested(() => child.kill());
  try {
    for await (const line of createInterface(child.stdout)) {
      // A driver or a layer may print there too.
      if (line.startsWith('{"name":') && line.endsWith("}")) yield JSON.parse(line) as Line;
    }
    await closed;
  } finally {
    stopping?.dispose();
  }
}
