// The types of the search page's scripts.

interface SearchScripts {
  terms: Terms;
  files: Files;
  qualifiers: Qualifiers;
  targets: Targets;
  parseQuery(typed: string): Query;
  matching: Matching;
  pasted: Pasted;
  filters: Filters;
  scores(index: Index, matcher: Matcher, phrases: Phrase[]): Promise<Scores>;
  answer(index: Index, query: Query): Promise<Answer>;
  /** The query with better spellings for the phrases that are in no item, or null. */
  respelled(index: Index, typed: string, unknown: Phrase[]): Promise<string | null>;
  drawResult(id: ItemId, item: ItemText, run: Run): HTMLElement;
}

// terms.js

interface Terms {
  OPERATORS: string[];
  /** The text without case or accents. */
  simplify(text: string): string;
  words(text: string): Word[];
  /** A word's terms: itself, and each run of its camel-case humps. */
  parts(word: string): Part[];
  /** The terms that say how one of a text's words was written, such as "c _++". */
  variants(text: string, words: Word[], at: number): string[];
}

/** A stretch of a string, as `slice` takes it. */
interface Stretch {
  start: number;
  end: number;
}

interface Word {
  word: string;
  term: string;
  start: number;
}

/** A term, and its place in a word. */
interface Part extends Stretch {
  term: string;
}

// files.js

interface Files {
  /** How many an item has: its title, its description, its comments, and its commits and paths. */
  FIELDS: number;
  /** The field that a place is in, counted through all items. */
  fieldOf(place: number): number;
  /** Does the work. If that fails, reads the index afresh and does it once more. */
  withIndex<T>(work: (index: Index) => Promise<T>): Promise<T>;
}

/** An item's place in the index, which has the oldest first. */
type ItemId = number;
/** By ItemId: 1 for a member, and otherwise 0. */
type ItemSet = Uint8Array;
/** Where words stand, in rising order. The next word of the same text has the next number. */
type Places = Float64Array;

/** The files of one build. */
interface Index {
  table: StoredTable;
  /** How many items there are. */
  size: number;
  /** Those of the shard that has this term, its other forms, and all that begin with its first two letters. */
  entries(term: string): Promise<Entry[]>;
  places(entry: Entry): Places;
  values(qualifier: string): Promise<ValueTable>;
  /** By ItemId: a count, or a time in seconds since 1970, with 0 for none. */
  column(name: string): Promise<number[]>;
  spellings(): Promise<string[]>;
  text(item: ItemId): Promise<ItemText>;
}

/** A file: a line of JSON, and the bytes after it. */
interface Unpacked {
  stamp: string;
  head: unknown;
  rest: Uint8Array;
}

interface StoredTable {
  repos: string[];
  /** Every name that a repository has had, in lower case, with its place in `repos`. */
  formerNames: Record<string, number>;
  /** By ItemId: its place in `repos`. */
  repo: number[];
  /** By ItemId: its number, negative for an issue. */
  number: number[];
  /** By ItemId. */
  comments: number[];
  /** For each field of each item, how many words it has. */
  lengths: number[];
  /** How many items make a chunk of postings, and a block of texts. */
  chunk: number;
  block: number;
  /** Into how many shards the terms of one first letter go. */
  split: number;
  /** For each other file of this build, the stamp that it carries. */
  stamps: Record<string, string>;
}

/** A term, and the stretch of `bytes` that has its postings. */
interface Entry extends Stretch {
  term: string;
  /** The term without a variant's tag. */
  word: string;
  stem: string;
  bytes: Uint8Array;
}

type ValueTable = { value: string; items: ItemId[] }[];

interface ItemText extends RowItem {
  passages: Passage[];
}

/** One text of an item, such as a comment. */
interface Passage {
  kind: string;
  anchor: string;
  author: string;
  text: string;
  /** The file that a review comment is on, where the query asks about it. */
  path?: string;
}

// qualifiers.js

interface Qualifiers {
  DATES: string[];
  /** The qualifier that is written so, under its main name. */
  named(written: string): string | null;
  meaning(name: string, value: string): Meaning;
}

/** It has one of these. */
interface Meaning {
  filter?: Filter;
  fields?: number[];
  sort?: Sort | null;
  /** Why it cannot be used, as the rest of a sentence that begins with its name. */
  fault?: string;
}

/** Passes the items that have any of the values, or a number in the span. */
type Filter = { name: string; values: string[] } | { name: string; span: Span };

/** Both ends count. */
interface Span {
  first: number;
  last: number;
}

interface Sort {
  column: string;
  isAscending: boolean;
}

// targets.js

interface Targets {
  /** Those that a query's words name. */
  among(texts: string[]): Target[];
  items(index: Index, target: Target): Promise<ItemId[]>;
}

/** A number, hash or URL that names an item. */
interface Target {
  sha?: string;
  repo?: string;
  number?: number;
  anchor?: string;
}

// query.js

interface Query {
  tree: Condition | null;
  /** Then `line` is the text, `wanted` has each of its words once, and `tree` only what was typed around it. */
  isPasted?: boolean;
  /** The phrases that are not under a NOT, in their order. */
  wanted: Phrase[];
  /** All but the qualifiers, as if it was pasted from a text. */
  line: Phrase | null;
  targets: Target[];
  similarTo?: Target;
  /** Those that `in:` names. Null means all. */
  fields: number[] | null;
  /** Null means by relevance. */
  sort: Sort | null;
  /** Sentences about what could not be understood. */
  hints: string[];
}

type Condition =
  // `unless` is a flag such as -v between its neighbours. An item that has it so is not left out.
  | { kind: "and" | "or" | "not"; parts: Condition[]; unless?: Phrase }
  | { kind: "phrase"; phrase: Phrase; written: string }
  | FilterCondition;

interface FilterCondition {
  kind: "filter";
  filter: Filter;
  written: string;
}

/** A word, or several that must stand in this order. */
interface Phrase {
  written: string;
  words: { term: string; variants: string[] }[];
  isQuoted: boolean;
  /** The last word may still be unfinished. */
  isPrefix: boolean;
}

// matching.js

interface Matching {
  stemOf(term: string, entries: Pick<Entry, "word" | "stem">[]): string;
  merged(lists: Places[]): Places;
  /** Those of the firsts that have one of the seconds this many words on. */
  followedBy(firsts: Places, seconds: Places, distance: number): Places;
  matcher(index: Index, fields: number[] | null): Matcher;
}

interface Matcher {
  hits(phrase: Phrase): Promise<Hits>;
  /** Of a term, or a variant of one. */
  exactly(term: string): Promise<Places>;
  /** Where it stands just as it was typed, with its marks. */
  literally(phrase: Phrase): Promise<Places>;
  itemsAt(lists: Places[], lastField?: number): ItemSet;
}

/** Where a phrase begins. */
interface Hits {
  typed: Places;
  forms: Form[];
  /** For each of its words, the terms that count as it. */
  spellings: Set<string>[];
}

interface Form {
  places: Places;
  weight: number;
}

// pasted.js

interface Pasted {
  looksPasted(text: string, isQualifier: (piece: string) => boolean): boolean;
  runs(index: Index, matcher: Matcher, text: Phrase): Promise<SharedRun[]>;
}

/** Words in a row that a pasted text shares with some items. */
interface SharedRun extends Sought {
  items: Set<ItemId>;
}

// filters.js

interface Filters {
  union(sets: ItemSet[]): ItemSet;
  intersection(index: Index, sets: ItemSet[]): ItemSet;
  column(index: Index, name: string): Promise<number[]>;
  /** The items that are known to pass. */
  passing(index: Index, filter: Filter): Promise<ItemSet>;
  /** Those that may pass or not, as their dumps lack the data. */
  untold(index: Index, filter: Filter): Promise<ItemSet>;
  pathTest(value: string): (path: string) => boolean;
  /** A sentence about the items that the conditions leave undecided, or "". */
  untoldHint(index: Index, conditions: FilterCondition[], undecided: ItemSet): Promise<string>;
  /** A sentence if no item passes, and otherwise "". */
  hintIfNone(index: Index, condition: FilterCondition): Promise<string>;
  /** Likewise, about the pull requests that `path:` cannot judge for lack of their files. */
  partialPathHint(index: Index, otherwisePassing: ItemSet): Promise<string>;
}

// ranking.js

interface Scores {
  byItem: Float64Array;
  /** For each phrase. */
  sought: Sought[];
}

/** What to mark in a result. */
interface Sought {
  spellings: Set<string>[];
  rarity: number;
}

// answer.js

interface Search {
  index: Index;
  query: Query;
  matcher: Matcher;
}

type Order = (a: ItemId, b: ItemId) => number;

/** The item to which the results should be similar. */
interface Model {
  item: ItemId | undefined;
  title: string;
  words: Phrase[];
}

interface DateColumn {
  name: string;
  seconds: number[];
}

interface Answer {
  /** The best first. */
  items: ItemId[];
  /** How many of them meet the whole query. The rest are near matches. */
  matches: number;
  /** Those that the query's targets name. */
  named: Set<ItemId>;
  /** Those that have the query's line. */
  withLine: Set<ItemId>;
  /** No word is left out, or one of several choices. */
  isPlain: boolean;
  sought: Sought[];
  runs: SharedRun[];
  /** The values of `path:` that are not under a NOT. */
  paths: string[];
  /** The phrases whose last word is in no item. */
  unknown: Phrase[];
  model: Model | null;
  /** Those that the query asks about. */
  dates: DateColumn[];
  hints: string[];
}

// snippets.js and page.js

/** A query whose results are being shown. */
interface Run {
  index: Index;
  query: Query;
  answer: Answer;
}

interface Excerpt {
  passage: Passage;
  /** For each phrase, its places in the passage. */
  places: Stretch[][];
  /** Where in the passage the part worth showing begins. */
  start: number;
}

/** What an entry of the browser's history keeps. */
interface SearchPlace {
  rows: number;
  scrolled: number;
  /** Which of the input and the results' links has the keyboard's focus, or -1. */
  focused: number;
}
