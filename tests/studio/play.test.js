import assert from "node:assert/strict";
import * as runner from "node:test";

import { SCRIPT } from "./packs.js";
import { studioTests } from "./support.js";

const test = studioTests(runner);
const card = (page, name) => page.getByRole("article", { name, exact: true });
const hp = async (page, name) =>
  Number(await card(page, name).getByRole("meter", { name: "HP" }).getAttribute("aria-valuenow"));
const order = (studio, name) => studio.region("Orders").getByRole("button", { name });
const ticks = (page) => page.locator(".card.party .pill.good").allTextContents();
const isFocused = (locator) => locator.evaluate((element) => element === document.activeElement);

/** Holds back each command, and so its reply, until the returned function is called. */
async function delayReplies(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/act", async (route) => {
    await released;
    await route.continue();
  });
  return release;
}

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
  await studio.change(() => page.getByRole("checkbox", { name: "Noa" }).click());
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
    assert((await studio.log()).includes("Ripple: size 3"));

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

test("a double click orders one hero, however soon the next hero's menu comes", {}, async (studio, page) => {
  const box = await studio.button("Spirit").boundingBox();
  await page.mouse.move(box.x + 5, box.y + 5);
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await studio.region("Orders").getByText("for Noa").waitFor();
  }
  await studio.press("Undo");
  assert.deepEqual(await ticks(page), []);
});

test("with replies delayed, a second click on a hero's menu is not the next hero's order", {}, async (studio, page) => {
  const release = await delayReplies(page);
  await studio.button("Spirit").click();
  await order(studio, /^Somersault/).click();
  await studio.change(release);
  assert.deepEqual(await ticks(page), ["✓ Spirit"]);
  await studio.press("Spirit");
  assert.deepEqual(await ticks(page), ["✓ Spirit", "✓ Spirit"]);
});

test("an order that waits behind another command is not given to another hero", {}, async (studio, page) => {
  const release = await delayReplies(page);
  await studio.button("Order").click();
  await studio.button("Spirit").click();
  release();
  await page.getByText("the order was not given").waitFor();
  assert.equal((await ticks(page)).length, 1);
});

test("an order stops a hint's search, and is given", { args: ["ember", "kiln_tyrant"] }, async (studio, page) => {
  await studio.skipReports();
  await studio.button("Hint").click();
  await studio.region("Orders").getByText("Searching").waitFor();
  await studio.button("Spirit").click();
  await card(page, "Vahn").getByText("✓ Spirit").waitFor();
  assert.equal(await page.locator(".toast").count(), 0);
});

test("a hand-over stops a hint's search too", { args: ["ember", "kiln_tyrant"] }, async (studio, page) => {
  await studio.skipReports();
  await studio.instant();
  await studio.button("Hint").click();
  await studio.region("Orders").getByText("Searching").waitFor();
  await studio.press("Round");
  await page.locator(".log .round", { hasText: "Round 1" }).waitFor();
  assert.equal(await page.locator(".toast, .hint").count(), 0);
});

test("the bag, gear, counts and units are shown, and so is a lack of AP", {}, async (studio, page) => {
  await studio.instant();
  const bag = page.getByRole("list", { name: "Bag" });
  assert.match(await card(page, "Vahn").textContent(), /Short Sword/);
  assert.equal(await order(studio, /^Somersault/).textContent(), "Somersault ↑↓↑ 18 AP");
  await studio.button("Spell").click();
  assert.equal(await order(studio, /^Vera/).textContent(), "Vera 6 MP");
  await studio.button("Item").click();
  await studio.button("Healing Leaf ×5").click();
  await studio.press("Vahn", studio.region("Orders"));
  await studio.press("Spirit");
  await studio.press("Spirit");
  await bag.getByText("Healing Leaf ×4").waitFor();

  await studio.enter(page.getByLabel("Level"), "60");
  const lack = /Tri-Somersault.* needs \d+ AP, and Vahn has 50/;
  await studio.button("Not now").click();
  await studio.region("Orders").getByRole("listitem").filter({ hasText: lack }).waitFor();
  const pad = page.getByRole("group", { name: "Arrow pad" });
  for (const arrow of ["Up", "Down", "Up", "Up", "Up", "Down", "Up"]) await pad.press(`Arrow${arrow}`);
  await pad.getByText(lack).waitFor();
});

test("a JRPG's menu has its own counts and units", { game: "jrpg" }, async (studio, page) => {
  assert.deepEqual(await page.locator(".bag li").allTextContents(), ["Bag", "Feather ×1", "Potion ×3"]);
  assert.match(await card(page, "Knight").textContent(), /Sword/);
  await studio.button("Potion ×3").waitFor();
  await studio.press("Guard");
  await studio.press("Guard");
  assert.equal(await order(studio, /^Fire/).textContent(), "Fire 5 MP");
});

test("an area spell is aimed at a point, with its radius", { args: ["realm", "catacombs"] }, async (studio, page) => {
  await studio.instant();
  const map = page.getByRole("group", { name: "Map" });
  const middle = async (name) => {
    const box = await map.getByRole("img", { name }).locator("rect, circle").boundingBox();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  };
  const first = await middle("Skeleton at 800, 480");
  const second = await middle("Skeleton #2 at 800, 600");
  await studio.button("Spell").click();
  await order(studio, /^Fireball/).click();
  const circle = await map.locator(".aim circle").evaluate((shape) => shape.r.baseVal.value * shape.getScreenCTM().a);
  assert(Math.abs(circle - (180 / 120) * (second.y - first.y)) < 1, "the radius is 180");

  const sent = page.waitForRequest("**/act");
  await studio.change(() => page.mouse.click(first.x, (first.y + second.y) / 2));
  const { spell, target, x, y } = (await sent).postDataJSON().command.action;
  assert.deepEqual([spell, target], ["fireball", undefined]);
  assert(Math.hypot(x - 800, y - 540) < 15, `${x}, ${y}`);
  await studio.press("Round");
  assert((await hp(page, "Skeleton")) < 13);
});

test("the map leaves room to retreat, and holds still", { game: "d20" }, async (studio, page) => {
  await studio.instant();
  await studio.button("Potion ×1").waitFor();
  const scale = await page.locator(".map .scale").textContent();
  assert(parseInt(scale) >= 600, scale);
  await studio.press("Round");
  assert.equal(await page.locator(".map .scale").textContent(), scale);
});

test("a chest is drawn, and playback moves the map's tokens", { args: ["realm", "forest"] }, async (studio, page) => {
  await studio.skipReports();
  const places = () => page.locator(".token:not(.landmark) title").allTextContents();
  const before = await places();
  await page.getByRole("img", { name: "Chest at 700, 800" }).waitFor();
  await page.getByLabel("Speed").selectOption("slow");
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await studio.button("To the end").click();
  while (!(await studio.button("Skip").count())) await page.clock.runFor(20);
  assert.deepEqual(await places(), before);
  await page.clock.resume();
  await studio.button("Skip").click();
  await page.getByText("The fight is over.").waitFor();
  assert.notDeepEqual(await places(), before);
});

test("the orders are one stop for Tab, and keep the focus to the fight's end", {}, async (studio, page) => {
  await studio.instant();
  await studio.button("Spirit").focus();
  await page.keyboard.press("ArrowRight");
  const second = studio.region("Orders").locator('.choices [tabindex="0"]', { hasText: "Tornado Flame" });
  assert(await isFocused(second));
  await page.keyboard.press("Tab");
  assert(await isFocused(page.getByRole("group", { name: "Arrow pad" })));
  await page.keyboard.press("Shift+Tab");
  await studio.change(() => page.keyboard.press("Enter"));
  assert(await isFocused(studio.button("Spirit")));
  await studio.change(() => studio.button("To the end").press("Enter"));
  assert(await isFocused(page.getByText("The fight is over.")));
});
