// The real binary on a pack in a temporary folder, and a real Chromium on its page.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

const BINARY = path.resolve(process.env.BOSSWRIGHT ?? path.join(import.meta.dirname, "../../target/debug/bosswright"));
/** Only a failing test waits this long. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 180_000);
const DELAY_MS = 300;

/** Starts the browser in `CHROMIUM`, or else the one on the PATH. */
export function launch() {
  const folders = process.env.PATH.split(path.delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  assert(executablePath, "install Chromium, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Takes the page's scripts and styles from a folder, so that a change to them can be tried with no new build. */
function servePageFrom(folder, page, address) {
  return page.route(/\.(js|css)$/, (route) =>
    route.fulfill({ path: path.join(folder, route.request().url().slice(address.length)) }),
  );
}

/** The copy can be written to, even if the original cannot. */
function copyFolder(from, to) {
  for (const entry of fs.readdirSync(from, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const folder = path.join(to, path.relative(from, entry.parentPath));
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, entry.name), fs.readFileSync(path.join(entry.parentPath, entry.name)));
  }
}

export class Studio {
  home = fs.mkdtempSync(path.join(os.tmpdir(), "bosswright-"));
  /** Whatever the page threw, was refused by its policy, or asked of another origin. */
  faults = [];

  /**
   * @param {import("playwright-core").Browser} browser
   * @param {{ game?: string, copyOf?: string, files?: Record<string, string>, args?: string[] }} [options] `files` are laid over the pack `pack`, which
   *   `new` writes
   */
  static async open(browser, { game = "legaia", copyOf, files = {}, args = ["pack"] } = {}) {
    const studio = new Studio();
    if (copyOf) copyFolder(copyOf, path.join(studio.home, "pack"));
    else studio.run("new", "pack", "--game", game);
    Object.entries(files).forEach(([file, text]) => studio.write(file, text));
    studio.server = spawn(BINARY, ["studio", ...args, "--no-open"], {
      cwd: studio.home,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const lines = createInterface(studio.server.stdout)[Symbol.asyncIterator]();
    studio.url = (await lines.next()).value;
    assert(studio.url, "the studio did not start");
    studio.context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
    studio.context.setDefaultTimeout(PATIENCE_MS);
    studio.page = await studio.newTab();
    return studio;
  }

  async newTab() {
    const page = await this.context.newPage();
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && this.faults.push(line.text()));
    page.on("request", (request) => request.url().startsWith(this.url) || this.faults.push(request.url()));
    if (process.env.PAGE_FOLDER) await servePageFrom(process.env.PAGE_FOLDER, page, this.url);
    await page.goto(this.url);
    await page.locator("main[data-version]").waitFor();
    return page;
  }

  /** Runs another command of the binary beside the pack, and gives its stdout. */
  run(...args) {
    return execFileSync(BINARY, args, { cwd: this.home, encoding: "utf8", stdio: "pipe" });
  }

  /** The same for a command that prints JSON Lines. */
  json(...args) {
    return this.run(...args, "--json")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  read(file) {
    return fs.readFileSync(path.join(this.home, "pack", file), "utf8");
  }

  write(file, text) {
    fs.writeFileSync(path.join(this.home, "pack", file), text);
  }

  replace(file, old, now) {
    assert(this.read(file).includes(old), `${file} lacks ${old}`);
    this.write(file, this.read(file).replace(old, now));
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  region(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  async tab(name) {
    await this.page.getByRole("navigation", { name: "Views" }).getByRole("button", { name }).click();
    await this.page.locator(`main.${name.toLowerCase()}`).waitFor();
  }

  /** Does something that changes the server's state, and waits until the page has drawn that. */
  async change(act, page = this.page) {
    const version = await page.locator("main").getAttribute("data-version");
    await act();
    await page.locator(`main:not([data-version="${version}"])`).waitFor();
    await page.locator(".busy").waitFor({ state: "detached" });
  }

  press(name, within) {
    return this.change(() => this.button(name, within).click());
  }

  /** Types into a field and commits it. */
  enter(field, text) {
    return this.change(() => field.fill(text).then(() => field.press("Enter")));
  }

  /** Holds back the reply to each command, and every news of the state, as a busy machine would. */
  delayReplies() {
    return this.page.route(/\/(act|state)$/, async (route) => {
      const response = await route.fetch({ timeout: 0 }).catch(() => null);
      await new Promise((done) => setTimeout(done, DELAY_MS));
      await (response ? route.fulfill({ response }) : route.abort()).catch(() => {});
    });
  }

  /** Leaves the many-fight jobs unanswered, for a test that looks at no report. */
  skipReports() {
    const isReport = (route) => ["sim", "review", "odds", "playtest"].includes(route.request().postDataJSON().op);
    return this.page.route(/\/job$/, (route) => isReport(route) || route.fallback());
  }

  /** Waits until every command has been answered and drawn. */
  async settled() {
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await this.page.locator(".busy").waitFor({ state: "detached" });
  }

  instant() {
    return this.region("Rewind").getByLabel("Speed").selectOption("instant");
  }

  log(page = this.page) {
    return page.locator(".log li[data-event]").allTextContents();
  }

  async stopServer() {
    if (this.server.exitCode === null && this.server.signalCode === null && this.server.kill())
      await once(this.server, "exit");
  }

  async close() {
    await this.context.close();
    await this.stopServer();
    fs.rmSync(this.home, { recursive: true });
    assert.deepEqual(this.faults, []);
  }
}

/**
 * Gives a `test` whose body has a studio of its own. One browser serves a whole file.
 * @param {typeof import("node:test")} runner
 */
export function studioTests({ test, before, after }) {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());
  return (name, options, body) =>
    test(name, { skip: options.skip }, async () => {
      const studio = await Studio.open(browser, options);
      try {
        await body(studio, studio.page);
      } finally {
        await studio.close();
      }
    });
}

/** Makes an edit, and waits until the editor shows the files as they then are. */
export async function edit(studio, act) {
  await studio.change(act);
  await studio.page.locator("main [data-fresh]").waitFor();
}

/** Makes an edit by typing into a field. */
export function type(studio, field, text) {
  return edit(studio, () => field.fill(text).then(() => field.press("Enter")));
}
