// code-server with the packaged extension, in a headless Chromium.
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { chromium, type Browser, type Locator, type Page } from "playwright-core";

export class Workbench {
  readonly root = mkdtempSync(path.join(tmpdir(), "kiln-"));
  readonly project = path.join(this.root, "my shaders é");
  page!: Page;
  private browser: Browser | undefined;
  private server: ChildProcess | undefined;

  write(name: string, text: string): void {
    mkdirSync(this.project, { recursive: true });
    writeFileSync(path.join(this.project, name), text);
  }

  /** Those of the scope "Machine" are the server's, and the browser has the rest. */
  configure(scope: "User" | "Machine", settings: Record<string, unknown>): void {
    mkdirSync(path.join(this.root, "data", scope), { recursive: true });
    writeFileSync(path.join(this.root, "data", scope, "settings.json"), JSON.stringify(settings));
  }

  /** `commands` is a folder to put on the PATH. */
  async start(vsix: string, commands: string): Promise<void> {
    this.configure("User", {
      "workbench.startupEditor": "none",
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "files.autoSave": "off",
      "chat.disableAIFeatures": true,
    });
    const home = Object.fromEntries(
      ["CONFIG_HOME", "DATA_HOME", "STATE_HOME", "RUNTIME_DIR"].map((name) => [`XDG_${name}`, this.root]),
    );
    // With no gallery, it looks for no updates of extensions.
    const env = { ...process.env, ...home, EXTENSIONS_GALLERY: "{}" };
    const folders = [
      "--user-data-dir",
      path.join(this.root, "data"),
      "--extensions-dir",
      path.join(this.root, "extensions"),
    ];
    execFileSync("code-server", [...folders, "--install-extension", vsix], { env });
    const password = crypto.randomUUID();
    const flags = [
      "--bind-addr",
      "127.0.0.1:0",
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-workspace-trust",
    ];
    const server = spawn("code-server", [...folders, ...flags], {
      // Without VSCODE_CLI, it would take the PATH of a login shell.
      env: { ...env, PASSWORD: password, PATH: `${commands}:${process.env.PATH!}`, VSCODE_CLI: "1" },
      stdio: ["ignore", "pipe", "inherit"],
      detached: true,
    });
    this.server = server;
    let address: string | undefined;
    for await (const line of createInterface(server.stdout)) {
      address = /listening on (http:\S+)/.exec(line)?.[1];
      if (address) break;
    }
    if (!address) throw new Error("code-server did not start");
    server.stdout.resume();

    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    this.browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
    this.page = await this.browser.newPage({ viewport: { width: 1280, height: 720 } });
    this.page.setDefaultTimeout(90_000);
    await this.page.route(
      (url) => url.hostname !== "127.0.0.1",
      (route) => route.abort(),
    );
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.project)}`);
    await this.page.locator("input[type=password]").fill(password);
    await this.page.keyboard.press("Enter");
    await this.shows(".explorer-folders-view", "kiln.toml");
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid) {
      const ended = once(this.server, "exit");
      process.kill(-this.server.pid, "SIGKILL");
      await ended;
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Waits for such an element. */
  async shows(selector: string, text?: string | RegExp): Promise<Locator> {
    const found = this.page.locator(selector, { hasText: text }).first();
    await found.waitFor();
    return found;
  }

  async pick(label: string): Promise<void> {
    await (await this.shows(".quick-input-list .monaco-list-row", label)).click();
  }

  async command(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.pick(title);
  }

  async open(name: string): Promise<void> {
    await this.page.keyboard.press("Control+P");
    await this.page.locator(".quick-input-box input").fill(name);
    await this.pick(name);
    await this.shows(".tab.active", name);
  }

  /** Keeps a picture for a person to look at, if KILN_SCREENSHOTS names a folder. */
  async screenshot(name: string): Promise<void> {
    const folder = process.env.KILN_SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: path.join(folder, `${name}.png`) });
  }
}
