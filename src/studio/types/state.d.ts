// The JSON that the server sends, for the page's JSDoc. Rust's side of this file is in workbench/mod.rs.

/** An action table, an event or a TOML table: its keys are the game's or the pack's. */
type Fields = Record<string, any>;
type Stamps = Record<string, string>;

interface Fault {
  brief: string;
  text: string;
  /** Of the first of many fights that meets the fault. */
  seed?: string;
}
interface Reply<T> {
  answer?: T;
  error?: Fault;
  state?: State;
}
interface Row {
  kind: string;
  key: string;
  name: string;
  id?: number;
  about: string;
}
interface Choice {
  fight: string;
  level: number | null;
  seed: string;
  party: PartyChanges;
  give: string[];
  sets: string[];
}

interface PartyChanges {
  heroes: string[];
  bag: Record<string, number>;
  put_on: Record<string, string[]>;
  take_off: Record<string, string[]>;
}
interface Named {
  key: string;
  name: string;
}
interface PartyMenu {
  has_levels: boolean;
  file: string | null;
  heroes: (Named & { is_fighting: boolean; worn: Named[]; wearable: Named[] })[];
  bag: [Named, number][];
  items: Named[];
  skills: Named[];
}

interface State {
  version: number;
  loads: number;
  is_loaded: boolean;
  can_undo: boolean;
  openings: number;
  label: string;
  writable: boolean;
  unwatched: string | null;
  undoable: string | null;
  pack: Pack | null;
  problem: Fault | null;
  choice: Choice;
  notice: string | null;
  guessed_level: number | null;
  origin: {
    words: string;
    sets: string[];
    has_own_packs: boolean;
    player: string | null;
    plays_back_from: Status | null;
    failure: string | null;
  } | null;
  replayed: {
    cause: "reload" | "replay";
    lines: string[];
    first: number | null;
    round: number | null;
    recorded: Recorded | null;
  } | null;
  fight: Fight | null;
}

/** A replay of other rules, as it was recorded. Each line of `log` has its depth of indent. */
interface Recorded {
  note: string;
  log: [number, string][];
}

interface Pack {
  name: string;
  fights: Row[];
  policies: Row[];
  routes: Row[];
  /** By key, the name of each status that has one. */
  status_names: Record<string, string>;
  warnings: string[];
  sets: string[];
  files: string[];
}

interface TestResult {
  file: string;
  test: string;
  passed: boolean;
  has_fight: boolean;
  error: string | null;
}

/** A description of an element, which `patch` makes the document match. */
interface View {
  tag: string;
  props: Fields;
  children: (View | string)[];
}
type Child = View | string | number | null | undefined | false | Child[];
