// What the sliders and the editors show. Rust's side is in edit/.

interface Slider {
  path: string;
  owner: string;
  name: string;
  value: number;
  min: number;
  max: number;
  step: number;
  allowed: [number, number];
  product: number | null;
}

/** Null is the place past the end of a list. */
type Path = (string | number | null)[];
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
  keys_in_lua: Record<string, string>;
}

interface Art {
  key: string;
  written: Fields;
  collisions: string[];
}

/** The part of JSON Schema that the games use. `x-names` lists the sections whose keys a value or its keys may be. */
interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  "x-names"?: string[];
}

interface DataTable {
  file: string;
  section: string | null;
  keys_in_lua: Record<string, Record<string, string> | undefined>;
  schema: Schema | null;
  entries: Fields;
}

interface Data {
  stamps: Stamps;
  expansion: Expansion | null;
  tables: DataTable[];
  names: Record<string, string[]>;
  lua: { file: string; text: string }[];
}

/** A pack in Legend of Legaia's expansion format. */
interface Expansion {
  monsters: Monster[];
  spells: Row[];
  heroes: Row[];
  target_rules: string[];
  statuses: string[];
  lines: string[];
  xp_curve: Fields | null;
  exp: { loaded: number[]; original: number[]; most: number } | null;
  arts: Art[];
  built_in_arts: Row[];
}
