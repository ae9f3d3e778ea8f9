// A fight as the page draws it. Rust's side is in view.rs.

interface Fight {
  round: number;
  awaiting: string | null;
  outcome: string | null;
  seed: string;
  status: Status;
  menu: MenuEntry[];
  log: Line[];
  course: { points: Point[]; present: number };
  stand_ins: string | null;
}

interface Status {
  title: string;
  level: number | null;
  actors: Actor[];
  bag: [key: string, count: number][];
  item_names: Record<string, string>;
  gear: Record<string, string[]>;
  map: MapDetails;
  lines: string[];
}

interface MenuEntry {
  order: Fields;
  details: { cost: string | null; count: number | null; note: string | null; area: Area | null };
}

interface Area {
  takes_point: boolean;
  radius: number | null;
  width: number | null;
  overshoot: number | null;
}

interface MapDetails {
  margin: number;
  marks: MapMark[];
}

interface MapMark extends Spot {
  name: string;
  radius: number | null;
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
  place: [x: number, y: number] | null;
}

interface Spot {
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
  begun_at_opening: string[];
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
