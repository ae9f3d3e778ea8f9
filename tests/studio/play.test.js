import assert from "node:assert/strict";
import * as runner from "node:test";

import { SCRIPT } from "./packs.js";
import { studioTests } from "./support.js";

const test = studioTests(runner);
const card = (page, name) => page.getByRole("article", { name, exact: true });
const hp = async (page, name) =>
  Number(await card(page, name).getByRole("meter", { name: "HP" }).getAttribute("aria-valuenow"));

test("a fight that is handed over is the command line's, at the chosen level and seed", {}, async (studio, page) => {
  await studio.instant();
  await studio.enter(page.getByLabel("Level"), "12");
  await studio.enter(page.getByLabel("Seed"), "7");
  await page.getByLabel("Hand over to").selectOption("novice");
  await studio.press("To the end");
  const told = studio.run("fight", "pack", "bog_troll", "--level", "12", "--seed", "7", "--player", "novice");
  const lines = told
    .trim()
    .split("\n")
    .map((line) => line.trim());
  assert.deepEqual(
    await studio.log(),
    lines.filter((line) => !/^Round \d+$/.test(line)),
  );
  assert.equal(await page.locator(".banner").textContent(), lines.at(-1));
});

test("a chosen party is ordered by mouse, with a target where there is a choice", {}, async (studio, page) => {
  await studio.instant();
  await studio.button("Party: Usual").click();
  await studio.change(() => page.getByRole("checkbox", { name: "Vahn" }).click());
  await studio.change(() => page.getByRole("checkbox", { name: "Gala" }).click());
  await page.keyboard.press("Escape");
  assert.deepEqual(await page.locator(".card.party h3").allTextContents(), ["▸ Vahn", "Gala"]);
  await studio.press("Spirit");
  await card(page, "Vahn").getByText("✓ Spirit").waitFor();
  await studio.button("Item").click();
  await studio
    .region("Orders")
    .getByRole("button", { name: /^Healing/ })
    .first()
    .click();
  await studio.press("Vahn", studio.region("Orders"));
  assert((await studio.log()).some((line) => /^Gala: Healing .* -> Vahn$/.test(line)));
});

test("the arrow pad names an art as it forms, and the keyboard alone plays a round", {}, async (studio, page) => {
  await studio.instant();
  const pad = page.getByRole("group", { name: "Arrow pad" });
  while (!(await pad.evaluate((it) => it === document.activeElement))) await page.keyboard.press("Tab");
  for (const key of ["ArrowUp", "ArrowDown", "ArrowLeft", "Backspace", "ArrowUp"]) await page.keyboard.press(key);
  await pad.getByText(/Somersault/).waitFor();
  await studio.change(() => page.keyboard.press("Enter"));
  for (let hero = 0; hero < 2; hero++) {
    await page.keyboard.press("ArrowUp");
    await studio.change(() => page.keyboard.press("Enter"));
  }
  assert((await studio.log()).some((line) => /^Vahn: .*Somersault.* -> Bog Troll$/.test(line)));
});

const SHOWY = `
status "soaked" {}
monster "bog_troll" {
  phases = { { name = "calm", moves = { { attack = 0, charge = true, cooldown = 3 } } } },
  on_round = function(self, battle)
    if battle.round == 2 then
      battle:say { text = "The bog stirs" }
      battle:emit("flash", { color = { 255, 0, 0 } })
      battle:emit("tint", { color = { 0, 0, 255 } })
      battle:emit("ripple", { size = 3 })
      self:label("mood", "sour")
      self:add_status("soaked", 4)
    end
  end,
}`;

test(
  "events are shown one by one, and the cards end as the fight stands",
  { files: { [SCRIPT]: SHOWY } },
  async (studio, page) => {
    const troll = card(page, "Bog Troll");
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    await studio.button("Round").click();
    const seen = { hp: new Set(), floaters: new Set() };
    while (!(await troll.textContent()).includes("soaked") || (await studio.button("Skip").count())) {
      await page.clock.runFor(200);
      seen.hp.add(await hp(page, "Bog Troll"));
      (await page.locator(".floater").allTextContents()).forEach((text) => seen.floaters.add(text));
    }
    const hits = (await studio.log()).flatMap((line) => [...line.matchAll(/^Bog Troll takes (\d+) \((\d+) left\)$/g)]);
    assert.equal(hits.length, 3);
    for (const [, amount, left] of hits) assert(seen.hp.has(Number(left)) && seen.floaters.has(`−${amount}`));
    for (const words of ["Phase 1: calm", "Charging", "mood: sour", "soaked · 4"])
      assert((await troll.textContent()).includes(words), words);
    assert.equal(await page.locator(".banner").textContent(), "The bog stirs");
    assert.equal(await page.locator(".flash").evaluate((it) => it.style.background), "rgb(255, 0, 0)");
    assert.equal(await page.locator(".tint").evaluate((it) => it.style.background), "rgb(0, 0, 255)");
    assert((await studio.log()).includes("[ripple] size=3"));

    await page.clock.resume();
    await studio.instant();
    await studio.press("Round");
    await troll.getByText(/^Cooldown \d: /).waitFor();
  },
);

test("a hint can be given as the order", {}, async (studio, page) => {
  await studio.button("Hint").click();
  await page.getByText("The expert would give").waitFor();
  await studio.press("Give it");
  await card(page, "Vahn").getByText(/^✓ /).waitFor();
});

test(
  "a Realm fight has a map, takes a walk from it and plays to its end",
  { args: ["realm", "wolf_pack"] },
  async (studio, page) => {
    await studio.instant();
    const map = page.getByRole("group", { name: "Map" });
    assert.equal(await map.getByRole("img").count(), await page.getByRole("article").count());
    const walker = await page.locator(".card.acting").getAttribute("aria-label");
    const place = () => map.getByRole("img", { name: walker }).getAttribute("aria-label");
    const before = await place();
    await studio.button("Walk").click();
    await studio.change(() => map.click({ position: { x: 20, y: 20 } }));
    await studio.press("Round");
    assert.notEqual(await place(), before);
    await studio.press("To the end");
    assert.match((await studio.log()).at(-1), /^(Victory|Defeat) in round/);
  },
);
