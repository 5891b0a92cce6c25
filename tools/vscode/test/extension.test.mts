// One session with the packaged extension, whose steps build on each other. tests/tools/vscode_test.sh runs it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, test } from "node:test";

import { Workbench } from "./workbench.mts";

const kiln = process.env.KILN!;
const bench = new Workbench();

before(async () => {
  bench.write("tone.glsl", "// Halves a colour.\nvec3 dim(vec3 colour) { return colour * 0.5; }\n");
  bench.write(
    "sky.frag",
    `#version 450
#include "tone.glsl"
layout(location = 0) out vec4 colour;
void main() {
  vec3 sky = vec3(0.2, 0.4, 1.0);
#if FOG == 1
  sky = mix(sky, vec3(1), 0.5);
#endif
  colour = vec4(dim(sky), 1);
}
`,
  );
  bench.write("broken.comp", "#version 450\nvoid main() {\n  absent = 1;\n}\n");
  bench.write(
    "kiln.toml",
    `version = 1
[shaders.sky]
file = "sky.frag"
variants = { FOG = [0, 1] }

[[tests]]
name = "blue"
shader = "sky"
pixels = [{ value = [0.1, 0.2, 0.5] }]

[[tests]]
name = "unrecorded"
shader = "sky"
reference = "sky.png"
`,
  );
  mkdirSync(path.join(bench.project, ".vscode"));
  const compile = {
    label: "compile",
    type: "process",
    command: kiln,
    args: ["compile", "broken.comp"],
    problemMatcher: "$kiln",
  };
  bench.write(".vscode/tasks.json", JSON.stringify({ version: "2.0.0", tasks: [compile] }));
  bench.configure("Machine", { "kiln.path": "absent-kiln" });
  await bench.start(process.env.KILN_VSIX!, path.dirname(kiln));
});
afterEach((context) => bench.screenshot(context.name));
after(() => bench.stop());

const style = async (word: string, property: "color" | "opacity"): Promise<string> => {
  const token = await bench.shows(".view-line > span > span", word);
  return token.evaluate((element, name) => getComputedStyle(element)[name], property);
};

async function until(condition: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 90_000;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `it is not so that ${condition.toString()}`);
    await bench.page.waitForTimeout(100);
  }
}

test("a missing command gets advice", async () => {
  await bench.shows(".notification-toast", /"absent-kiln" was not found.*PATH.*kiln\.path/);
  await bench.command("Notifications: Clear All Notifications");
  // The other steps find it on the PATH.
  bench.configure("Machine", {});
});

test("types, numbers and names have their own colours", async () => {
  await bench.open("sky.frag");
  await until(
    async () =>
      new Set([await style("void", "color"), await style("0.4", "color"), await style("main", "color")])
        .size === 3,
  );
});

test("choosing a variant lights its code", async () => {
  await until(async () => (await style("mix", "opacity")) !== "1");
  await bench.command("Kiln: Choose Variant");
  await bench.pick("FOG=1");
  await bench.shows(".statusbar-item", "FOG=1");
  await until(async () => (await style("mix", "opacity")) === "1");
});

test("hover shows a declaration from an include", async () => {
  await (await bench.shows(".view-line > span > span", /^dim$/)).hover();
  await bench.shows(".monaco-hover", "Halves a colour.");
});

test("an unsaved typo is marked", async () => {
  await (await bench.shows(".view-line", "dim(sky)")).click();
  await bench.page.keyboard.press("End");
  await bench.page.keyboard.insertText(" colour.rgb += skye;");
  await bench.command("Problems: Focus on Problems View");
  await bench.shows(".markers-panel .monaco-list-row", /skye.*sky.*Ln 9, Col 45/);
  await bench.screenshot("typo");
  await bench.command("File: Revert File");
  await bench.shows(".markers-panel", "No problems");
});

test("the problem matcher reads the command's errors", async () => {
  await bench.command("Tasks: Run Task");
  await bench.pick("compile");
  await bench.shows(".statusbar-item[aria-label*='Errors: 1']");
  await bench.command("Problems: Focus on Problems View");
  await bench.shows(".markers-panel .monaco-list-row", /absent.*Ln 3/);
});

test("the live window opens and joins the editor", async () => {
  await bench.open("sky.frag");
  await bench.command("Kiln: Open Live Window");
  await bench.shows(".statusbar-item .codicon-broadcast");
});

test("the live window is not opened twice", async () => {
  await bench.command("Kiln: Open Live Window");
  await bench.shows(".notification-toast", "is open already");
  await bench.command("Notifications: Clear All Notifications");
});

test("a probed pixel's values stand at the ends of their lines", async () => {
  const point = "search --onlyvisible --name Kiln$ windowfocus mousemove --window %1 100 150";
  const probe = "keydown ctrl sleep 0.3 mousedown 1 sleep 0.3 mouseup 1 sleep 0.3 keyup ctrl";
  const line = bench.page.locator(".view-line", {
    hasText: /dim\(sky\).*colour\s=\s\(0\.1,\s0\.2,\s0\.5,\s1\)/,
  });
  // A window that has only just opened may miss a click.
  await until(() => {
    for (const words of [point, probe]) spawnSync("xdotool", words.split(" "));
    return line.isVisible();
  });
});

test("ending the task ends the live window", async () => {
  await bench.command("Tasks: Terminate Task");
  await bench.pick("live");
  await bench.page.locator(".statusbar-item .codicon-broadcast").waitFor({ state: "hidden" });
});

test("the Test Explorer gives each test's verdict", async () => {
  await bench.command("Testing: Focus on Test Explorer View");
  await (
    await bench.shows(".test-explorer .monaco-list-row", "kiln.toml")
  )
    .locator(".monaco-tl-twistie")
    .click();
  await bench.command("Test: Run All Tests");
  await bench.shows(".test-explorer [aria-label^='blue (Passed)']");
  await bench.shows(".test-explorer [aria-label^='unrecorded (Failed)']");
  assert.ok(!existsSync(path.join(bench.project, "sky.png")), "only an update writes a reference");
});
