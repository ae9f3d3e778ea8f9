// The party sheet: who fights, what each wears, and what the bag holds. It changes no file.

import { measured } from "../balance/reports.js";
import { h, holdFields } from "../core/dom.js";
import { orLast, want } from "../core/jobs.js";
import { button, checkbox, chip, labelled, numberInput, picker } from "../core/widgets.js";
import { isPartyChanged, NO_PARTY_CHANGES, start } from "./choosing.js";

/**
 * @param {State} state
 * @returns {import("../core/jobs.js").Result<PartyMenu>}
 */
export function partyMenu(state) {
  if (state.choice.fight === "") return { isFresh: true };
  const request = { op: "party", choice: measured(state, []) };
  const result = orLast(`party ${state.choice.fight}`, want("look", request));
  if (!result.isFresh && document.querySelector("#party:popover-open")) holdFields();
  return result;
}

/** @param {(party: PartyChanges) => Partial<PartyChanges>} change */
function changeParty(change) {
  start(({ party }) => ({ party: { ...party, ...change(party) } }));
}

/**
 * @param {Named[]} things
 * @returns {import("../core/widgets.js").Option[]}
 */
function optionsOf(things) {
  return things.map(({ key, name }) => [key, name]);
}

/**
 * @param {PartyMenu} menu
 * @param {string} key
 * @param {boolean} isFighting
 */
function seat(menu, key, isFighting) {
  changeParty(({ heroes }) => {
    const seated = heroes.length > 0 ? heroes : menu.heroes.filter((hero) => hero.is_fighting).map((hero) => hero.key);
    const everyone = menu.heroes.map((hero) => hero.key);
    return { heroes: everyone.filter((other) => (other === key ? isFighting : seated.includes(other))) };
  });
}

/**
 * @param {PartyMenu["heroes"][number]} hero
 * @param {string} piece
 * @param {boolean} isWorn
 */
function wear(hero, piece, isWorn) {
  changeParty(({ put_on, take_off }) => {
    const isStillWorn = (/** @type {string} */ other) => hero.worn.some(({ key }) => key === other);
    const putOn = (put_on[hero.key] ?? []).filter((other) => other !== piece && (isWorn || isStillWorn(other)));
    const takeOff = (take_off[hero.key] ?? []).filter((other) => other !== piece);
    (isWorn ? putOn : takeOff).push(piece);
    return { put_on: { ...put_on, [hero.key]: putOn }, take_off: { ...take_off, [hero.key]: takeOff } };
  });
}

/**
 * @param {PartyMenu} menu
 * @param {PartyMenu["heroes"][number]} hero
 */
function heroRow(menu, hero) {
  const isLastOne = hero.is_fighting && menu.heroes.filter((other) => other.is_fighting).length === 1;
  const unworn = hero.wearable.filter((piece) => hero.worn.every(({ key }) => key !== piece.key));
  return h(
    "div.chips",
    { key: hero.key },
    checkbox(hero.name, hero.is_fighting, (isOn) => seat(menu, hero.key, isOn), { disabled: isLastOne }),
    hero.worn.map(({ key, name }) => chip(name, `Take ${name} off ${hero.name}`, () => wear(hero, key, false))),
    picker(`Gear for ${hero.name}`, "Put on…", optionsOf(unworn), (piece) => wear(hero, piece, true)),
  );
}

/** @param {PartyMenu} menu */
function bag(menu) {
  /** @type {(item: string, count: number) => void} */
  const stock = (item, count) => changeParty((party) => ({ bag: { ...party.bag, [item]: count } }));
  const counts = menu.bag.map(([{ key, name }, count]) =>
    labelled(
      name,
      numberInput(count, (typed) => stock(key, typed ?? 0), { key, min: 0 }),
    ),
  );
  const lacking = menu.items.filter((item) => menu.bag.every(([{ key }]) => key !== item.key));
  const adder = picker("Add an item", "Add…", optionsOf(lacking), (item) => stock(item, 1));
  return (counts.length > 0 || adder) && h("fieldset.chips", null, h("legend", null, "Bag"), counts, adder);
}

/**
 * @param {Choice} choice
 * @param {PartyMenu} menu
 */
function gifts(choice, menu) {
  const given = choice.give.map((key) => {
    const name = menu.skills.find((skill) => skill.key === key)?.name ?? key;
    return chip(name, `Take back ${name}`, () => start(({ give }) => ({ give: give.filter((gift) => gift !== key) })));
  });
  const offered = optionsOf(menu.skills.filter(({ key }) => !choice.give.includes(key)));
  const adder = picker("Teach a skill", "Teach…", offered, (key) => start(({ give }) => ({ give: [...give, key] })));
  return (given.length > 0 || adder) && h("fieldset.chips", null, h("legend", null, "Everyone knows"), given, adder);
}

/**
 * @param {Choice} choice
 * @param {PartyMenu} menu
 * @param {boolean} isFresh whether `menu` shows the latest change
 */
export function party(choice, menu, isFresh) {
  const isChanged = isPartyChanged(choice);
  const base = menu.file ?? "Usual";
  const summary = isChanged ? `${base}, changed` : base;
  const opener = h("button", { type: "button", popovertarget: "party", "aria-label": `Party: ${summary}` }, summary);
  const reset = () => start(() => ({ party: NO_PARTY_CHANGES, give: [] }));
  const sheet = h(
    "div.sheet",
    { id: "party", popover: "auto", "data-fresh": isFresh },
    h("p.soft", null, "A change starts the fight again, and is written to no file."),
    menu.heroes.map((hero) => heroRow(menu, hero)),
    bag(menu),
    gifts(choice, menu),
    isChanged && button("Take back the changes", reset, { class: "quiet" }),
  );
  return h("div.party", null, h("span.field", null, h("span", null, "Party"), opener), sheet);
}
