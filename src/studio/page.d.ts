// The JSON that the server sends, for the page's JSDoc. Rust's side is in view.rs, jobs.rs and edit/data.rs.

/** An action table, an event or a TOML table: its keys are the game's or the pack's. */
type Fields = Record<string, any>;
type Stamps = Record<string, string>;

interface Fault {
  brief: string;
  text: string;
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
  heroes: string[];
  give: string[];
  sets: string[];
}

interface State {
  version: number;
  loads: number;
  openings: number;
  label: string;
  writable: boolean;
  unwatched: string | null;
  undoable: string | null;
  pack: Pack | null;
  problem: Fault | null;
  choice: Choice;
  guessed_level: number | null;
  origin: { words: string; sets: string[]; has_own_packs: boolean } | null;
  replayed: { cause: "reload" | "replay"; lines: string[]; first: number | null; recorded: Recorded | null } | null;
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
  heroes: [key: string, name: string][];
  policies: Row[];
  warnings: string[];
  sets: string[];
  stamps: Stamps;
}

interface Fight {
  round: number;
  awaiting: string | null;
  outcome: string | null;
  seed: string;
  status: { title: string; level: number | null; actors: Actor[]; lines: string[] };
  places: Place[];
  orders: Fields[];
  log: Line[];
  course: { points: Point[]; present: number };
  stand_ins: string | null;
}

interface Countdown {
  name: string;
  left: number | null;
  stacks?: number;
}

interface Actor {
  id: string;
  name: string;
  side: "party" | "monsters";
  alive: boolean;
  fled: boolean;
  hp: number;
  max_hp: number;
  mp: number;
  max_mp: number;
  pools: [string, number][];
  phase: number;
  phase_name: string | null;
  charging: string | null;
  order: string | null;
  statuses: Countdown[];
  cooldowns: Countdown[];
  labels: [string, string][];
}

interface Place {
  id: string;
  x: number;
  y: number;
}
interface Line {
  event: Fields;
  depth: number;
  text: string | null;
}

interface Point {
  round: number;
  is_furthest: boolean;
  party: [number, number];
  monsters: [number, number];
  begun: string[];
  outcome: string | null;
  won: number | null;
  key: string;
}

interface Odds {
  win_rate: number;
  words: string;
}
interface Hint {
  action: Fields;
  name: string;
  rule: string | null;
}
interface Excerpt {
  file: string;
  lines: [number, string, boolean][];
}
interface Why {
  why: { reasons: string[]; misses: string[]; hits: { hit: Fields; reasons: string[] }[] };
  sources: Excerpt[];
}
interface TestResult {
  file: string;
  test: string;
  passed: boolean;
  error: string | null;
}

interface Report {
  summary: {
    title: string;
    level: number | null;
    runs: number;
    win_rate: number;
    win_rate_ci: [number, number];
    rounds: { counts: number[] };
    hp: { round: number; party: number[]; monsters: number[] }[];
    never_ran: { kind: string; name: string; source: { file: string; line: number } | null }[];
  };
  win_rate: string;
  interval: string;
  rounds: string;
  hp_left: string;
  moves: string[][];
  outliers: { name: string; seed: string; rounds: number }[];
}

interface Example {
  choice: Choice;
  player: string;
  first_win: boolean;
}

interface Verdict {
  level_matters: boolean;
  players: [string, string, string, string][];
  remarks: [string, string][];
  findings: { kind: string; text: string; command: string; example: Example | null }[];
}

interface Slider {
  path: string;
  owner: string | null;
  name: string;
  value: number;
  min: number;
  max: number;
  step: number;
  has_file: boolean;
}

type Path = (string | number)[];
interface Change {
  path: Path;
  value: unknown;
}

interface Monster {
  key: string;
  name: string;
  base: string;
  swings: string[];
  swings_are_stand_ins: boolean;
  script: Fields | null;
  is_scripted_in_lua: boolean;
}

interface Art {
  key: string;
  written: Fields;
  collisions: string[];
}

interface Data {
  stamps: Stamps;
  monsters: Monster[];
  spells: Row[];
  heroes: Row[];
  target_rules: string[];
  statuses: string[];
  lines: string[];
  xp_curve: Fields | null;
  exp: { loaded: number[]; original: number[] } | null;
  arts: Art[];
  built_in_arts: Row[];
  lua: { file: string; text: string }[];
}

/** A description of an element, which `patch` makes the document match. */
interface View {
  tag: string;
  props: Fields;
  children: (View | string)[];
}
type Child = View | string | number | null | undefined | false | Child[];
