import assert from "node:assert/strict";
import * as runner from "node:test";

import { SCRIPT } from "./packs.js";
import { studioTests } from "./support.js";

const test = studioTests(runner);
const AT_LEVEL = { args: ["pack", "--level", "6"] };

/** Waits until a player's tile shows what `sim` gives with `flags`, and gives that. */
async function showsSim(studio, player, ...flags) {
  const [{ win_rate }] = studio.json(
    "sim",
    "pack",
    "bog_troll",
    "--level",
    "6",
    "--runs",
    "1100",
    "--player",
    player,
    ...flags,
  );
  const words = Number.isInteger(win_rate) ? `${win_rate * 100}%` : `${(win_rate * 100).toFixed(1)}%`;
  await studio.page.locator(`[data-player=${player}] [aria-busy=false]`).getByText(words, { exact: true }).waitFor();
  return win_rate;
}

test("sliders give sim's win rates, and apply writes the TOML or the Lua", AT_LEVEL, async (studio, page) => {
  await studio.tab("Balance");
  const [battle, script, saved] = [studio.read("battle.toml"), studio.read(SCRIPT), await showsSim(studio, "auto")];
  await page.getByRole("slider", { name: "Bog Troll attack" }).fill("130");
  await page.getByRole("slider", { name: "Bog Troll regrowth" }).fill("150");
  const sets = ["--set", "monsters.bog_troll.attack=130", "--set", "params.regrowth=150"];
  assert((await showsSim(studio, "auto", ...sets)) < saved);
  await showsSim(studio, "novice", ...sets);
  assert.equal(studio.read("battle.toml"), battle);

  await studio.press("Apply Bog Troll attack");
  await studio.press("Apply Bog Troll regrowth");
  assert.equal(studio.read("battle.toml"), battle.replace("attack = 100", "attack = 130"));
  assert.equal(studio.read(SCRIPT), script.replace('"regrowth", 100', '"regrowth", 150'));
  await showsSim(studio, "auto");
  await studio.press("Undo edit");
  assert.equal(studio.read(SCRIPT), script);

  studio.write("battle.toml", battle);
  assert.equal(await showsSim(studio, "auto"), saved);
});

test("an outlier opens its fight, and leaves the chosen one as it was", AT_LEVEL, async (studio, page) => {
  await studio.instant();
  await studio.tab("Balance");
  const outlier = studio.region("Outliers").getByRole("button").last();
  const [, seed, rounds] = (await outlier.textContent()).match(/seed (\d+), (\d+) round/);
  await studio
    .region("Enemy moves")
    .getByText(/bog_troll\.lua:\d+/)
    .first()
    .waitFor();
  await studio.change(() => outlier.click());
  await page.locator(".origin").getByText(`seed ${seed}`).waitFor();
  await page.locator(".log [data-event=end]", { hasText: new RegExp(` in round ${rounds}\\b`) }).waitFor();
  assert.equal(await page.getByLabel("Seed").inputValue(), "1");
});

test(
  "the verdict has review's findings, and one opens its fight",
  { args: ["retail", "Gimard", "--level", "20"] },
  async (studio, page) => {
    await studio.instant();
    await studio.tab("Balance");
    const [{ findings, levels }] = studio.json("review", "retail", "Gimard", "--level", "20");
    const shown = studio.region("Verdict").getByRole("listitem");
    await shown.first().waitFor();
    await studio.region("Verdict").locator(".working").waitFor({ state: "detached" });
    assert.equal(await shown.count(), findings.length);
    assert((await shown.first().textContent()).includes(findings[0].text.replaceAll("`", "")));
    await page.locator("[data-player=expert]").getByText(`wins 90% at level ${levels.expert}`).waitFor();
    await page.waitForFunction(
      () => document.querySelectorAll('[aria-label="Win rate by level"] .ink-2 .dot').length === 7,
    );
    await studio.press("Open the fight", shown.first());
    await page.locator(".log [data-event=end]", { hasText: /^Victory/ }).waitFor();
  },
);

test(
  "a guessed level stays through edits and restarts, until the pack states one",
  { files: { [SCRIPT]: "" } },
  async (studio, page) => {
    const level = () => page.getByLabel("Level").getAttribute("placeholder");
    const guess = await level();
    await studio.change(() => studio.replace("battle.toml", "attack = 100", "attack = 400"));
    await studio.press("Restart");
    assert.equal(await level(), guess);
    await studio.change(() => studio.write(SCRIPT, 'monster "bog_troll" { intended_level = 44 }'));
    assert.equal(await level(), "44");
  },
);

const LATE_FAULT = `monster "dragon" { on_round = function(_, battle) if battle.round == 3 then error("boom") end end }`;

test(
  "a fault in the simulated fights opens the fight that meets it",
  { game: "jrpg", files: { "scripts/late.lua": LATE_FAULT } },
  async (studio, page) => {
    await studio.instant();
    await studio.tab("Balance");
    await studio.button("Open the fight").click();
    await page.locator(".origin").getByText("meets a fault").waitFor();
    await page.locator(".log").getByText("Round 2").waitFor();
    await page.locator(".toast.bad").getByText("boom").waitFor();
  },
);
