// Reports that fill in, the jobs behind them, and the pages that `--html` writes.

import assert from "node:assert/strict";
import path from "node:path";
import * as runner from "node:test";
import { pathToFileURL } from "node:url";

import { SCRIPT } from "./packs.js";
import { studioTests } from "./support.js";

const test = studioTests(runner);

/** Ann needs three blows for the ogre, who needs four for her. No blow has any luck in it. */
const TINY_GAME = `
local jrpg = require "bosswright/jrpg"
jrpg.game "tiny" {
  variance = 0,
  party = { "ann" },
  defaults = { hit = 100, eva = 0, crit = 0 },
  heroes = { ann = { name = "Ann", hp = 100, atk = 10, agi = 1 } },
  monsters = { ogre = { name = "Ogre", hp = 30, atk = 30, agi = 50, boss = true } },
  skills = { attack = { damage = { user = { atk = 1 } } } },
}
fight "den" { ruleset = "tiny", monsters = { "ogre" } }
route "trip" { stops = { { fight = "den" } } }
`;
const TINY = { files: { [SCRIPT]: TINY_GAME, "battle.toml": "", "tests/bog_troll.lua": "" }, args: ["pack", "den"] };

/** Has the page's reviews take their lines from `window.sendLine`, and end at `window.endReview`. */
function holdReviews(page) {
  return page.evaluate(() => {
    const realFetch = window.fetch;
    window.fetch = async (address, options) => {
      if (JSON.parse(options.body).op !== "review") return realFetch(address, options);
      const start = (stream) => {
        window.sendLine = (text) => stream.enqueue(new TextEncoder().encode(text));
        window.endReview = () => stream.close();
      };
      return new Response(new ReadableStream({ start }));
    };
  });
}

test("only a whole verdict of the present figures is a clean bill", TINY, async (studio, page) => {
  await holdReviews(page);
  await studio.tab("Balance");
  await page.waitForFunction(() => window.sendLine);
  const send = (text) => page.evaluate((line) => window.sendLine(line), text);
  const verdict = studio.region("Verdict");
  const empty = { stage: null, level_matters: false, players: [], remarks: [["Seen", "It roars."]], findings: [] };

  await send(`${JSON.stringify({ draft: { ...empty, stage: "searching" } })}\n`);
  await verdict.getByText("It roars.").waitFor();
  assert.match(await verdict.textContent(), /Reviewing: searching.*Not finished/);
  assert.doesNotMatch(await verdict.textContent(), /No findings/);

  await send(JSON.stringify({ answer: empty }));
  await page.evaluate(() => window.endReview());
  await verdict.getByText("No findings").waitFor();

  await page.getByRole("spinbutton", { name: "Ogre atk, exactly" }).fill("31");
  await page.keyboard.press("Enter");
  await verdict.getByText("earlier figures").waitFor();
  assert.doesNotMatch(await verdict.textContent(), /No findings/);
});

test("a route's playtest is playtest's, and follows the sliders", TINY, async (studio, page) => {
  await studio.tab("Balance");
  await studio.button("Route: Trip").click();
  const straight = page.locator("[data-style=straight] [aria-busy=false]");
  await straight.getByText(/^100% .* of 1,?000 runs finish/).waitFor();
  await studio.region("Playtest").getByText("No findings").waitFor();
  await studio.region("On arrival").getByRole("cell", { name: "1 den" }).waitFor();
  assert.equal(await studio.region("HP on arrival").locator(".plot .stroke").count(), 3);

  await page.getByRole("spinbutton", { name: "Ogre atk, exactly" }).fill("50");
  await page.keyboard.press("Enter");
  await straight.getByText(/^0% .* of 1,?000 runs finish/).waitFor();
  const [{ findings }] = studio.json("playtest", "pack", "trip", "--style=straight", "--set", "creatures.ogre.atk=50");
  await studio.region("Playtest").getByText(findings[0].text).waitFor();

  await studio.change(() => studio.button("Open the fight").first().click());
  await page.locator(".origin").getByText("fight 1 of run 1, at stop 1 (den)").waitFor();
  await page.locator(".log [data-event=end]", { hasText: /^Defeat/ }).waitFor();
});

test("no spinner turns once the server has stopped", {}, async (studio, page) => {
  await studio.tab("Balance");
  await studio.region("Verdict").locator(".working").waitFor();
  await studio.stopServer();
  await page.getByRole("alert").waitFor();
  assert.equal(await page.locator(".working").count(), 0);
});

test("with six windows at work, an order is answered and all of them show it", TINY, async (studio, page) => {
  const others = [];
  for (let count = 0; count < 5; count++) others.push(await studio.newTab());
  await others[0].getByRole("navigation", { name: "Views" }).getByRole("button", { name: "Balance" }).click();
  await studio.instant();
  const start = Date.now();
  await studio.change(() => studio.press("Round"), others.at(-1));
  // A request that had to wait for another window's connection would take most of 20 seconds.
  assert(Date.now() - start < 10_000);

  // The window that asked for all the others hands that on.
  await page.close();
  await studio.change(() => studio.button("Round", others[1]).click(), others[2]);
});

/** Runs in the page. The least contrast between any text and what is behind it. */
function leastContrast() {
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => {
      const share = part / 255;
      return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  const withText = [...document.querySelectorAll("body *")].filter((element) => element.textContent !== "");
  const contrasts = withText.map((element) => {
    const both = [getComputedStyle(element).color, behind(element)].map((colour) => luminance(colour) + 0.05);
    return Math.max(...both) / Math.min(...both);
  });
  return Math.min(...contrasts);
}

test("a page of --html draws its charts, and can be read in light and dark", TINY, async (studio) => {
  await studio.page.close();
  studio.run("playtest", "pack", "trip", "--runs", "2", "--vs", "pack", "--html", "trip.html");
  studio.run("sim", "pack", "den", "--level", "1..2", "--runs", "2", "--html", "sim.html");
  const page = await studio.context.newPage();
  page.on("pageerror", (error) => studio.faults.push(error.stack));
  for (const file of ["sim.html", "trip.html"]) {
    await page.goto(pathToFileURL(path.join(studio.home, file)).href);
    assert.equal(await page.locator(".plot").count(), await page.locator("[data-chart]").count());
    const backgrounds = new Set();
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
      assert((await page.evaluate(leastContrast)) >= 4.5, `${file} in ${colorScheme}`);
    }
    assert.equal(backgrounds.size, 2);
  }
  const lines = page.getByRole("img", { name: "HP on arrival" }).locator("g");
  const areGrey = await lines.evaluateAll((all) => all.map((line) => line.classList.contains("ink-grey")));
  assert.deepEqual(areGrey, [true, true, true, false, false, false]);
});
