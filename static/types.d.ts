// The types of the scripts in this folder. `make lint` checks them; no site gets this file.

/** What site.js offers on every page, and what the search page's scripts add to it. */
declare const pullbook: Shared & { terms: Terms; parseQuery(typed: string): Query; index: SearchIndex };

interface Window {
  pullbook: Shared;
}

// site.js

interface Shared {
  /** The address of the site's top folder. */
  root: URL;
  STATES: Record<string, string>;
  /** The value that the data script at this address passes to `receive`. It is loaded only once. */
  load(url: string): Promise<unknown>;
  receive(data: unknown): void;
  /** An element that the page's template always has. Throws if it is missing or of another kind. */
  required<Kind extends Element>(selector: string, kind: new () => Kind, within?: ParentNode): Kind;
  /** A new element. Strings become text, never markup. */
  element(name: string, attributes: Record<string, string>, ...children: Child[]): HTMLElement;
  /** "1 comment", "1,200 comments". */
  counted(number: number, noun: string): string;
  isolated(text: string): string;
  person(login: string): string;
  row(item: RowItem, options: RowOptions): HTMLElement;
  /** The element that the address's anchor names. */
  linkTarget(): HTMLElement | null;
  /** Opens each closed fold that is or holds the node, and returns those. */
  openFoldsAround(node: Element): Element[];
}

type Child = Node | string;
type ItemType = "pull" | "issue";
type State = "merged" | "closed" | "probably_closed" | "open" | "draft" | "unknown";

interface RowItem {
  /** Its page, from the top of the site. */
  path: string;
  repo: string;
  number: number;
  type: ItemType;
  title: string | null;
  state: State;
  author: string | null;
  /** Only where the author's page is not `_people/LOGIN.html`. Empty if they have none. */
  oddAuthorPath?: string | null;
  /** Like 2025-01-31, or empty. */
  created: string;
  comments: number;
  milestone?: string | null;
}

interface RowOptions {
  showsRepo: boolean;
  labels?: Child[];
  snippets?: Child[];
  highlight?: Highlighter;
}

/** Draws the piece of a title that begins at `start`. */
type Highlighter = (piece: string, start: number) => Child[];

// place.js

/** Where the reader was, as an entry of the browser's history keeps it. */
interface SavedPlace {
  markCount: number;
  /** Which of the page's marks was nearest the top of the screen, and how far below it. */
  mark: number;
  top: number;
  /** For each fold. */
  open: boolean[];
}

/** A node that is kept in view, and where it and the screen were after the last scroll to it. */
interface Hold {
  node: Element;
  scroll(): void;
  scrolled: number;
  topInPage: number;
}

// missing.js

/** `_data/404.js`: Python's `SiteMap`. */
interface SiteMap {
  host: string;
  repos: RepoEntry[];
}

interface RepoEntry {
  name: string;
  host: string;
  /** Every `owner/name` that stands for it in a path, in lower case. */
  spellings: string[];
  /** The path of its `RepoMap`. */
  map: string;
}

interface RepoMap {
  folder: string;
  pulls: number[];
  issues: number[];
  pages: [address: string, path: string][];
}

// lists.js

/** Where the reader was in a filtered list, as an entry of the browser's history keeps it. */
interface ListPlace {
  rows: number;
  /** How far the list's top was below the screen's. */
  top: number;
}

/** An item in `_data/`: the fields of Python's `Row`, in their order. */
type StoredRow = [
  path: string,
  repo: string,
  number: number,
  type: ItemType,
  title: string | null,
  state: State,
  author: string | null,
  created: string,
  updated: string,
  comments: number,
  milestone: string | null,
  labels: [name: string, tint: string][],
  oddAuthorPath?: string | null,
];

interface ListItem extends RowItem {
  /** Its place in the unsorted list, which has the newest first. */
  position: number;
  updated: string;
  labels: Label[];
}

interface Label {
  name: string;
  /** A colour like #aabbcc, or the class of one of the style sheet's. */
  tint: string;
}

/** For each of the form's fields, its value. Empty means "any". */
type Choice = Record<string, string>;

// linked.js

/** The fields of Python's `_Findable`, in their order. */
type LinkedItem = [repo: string, number: number, title: string | null, host: string, listedAt: string];

// people.js

/** The fields of Python's `PersonLine`, in their order. */
type StoredPerson = [
  login: string,
  path: string,
  initials: string,
  hue: number,
  isBot: boolean,
  authored: number,
  reviewed: number,
  waiting: number,
];

// terms.js

interface Terms {
  /** The text without case or accents. */
  simplify(text: string): string;
  words(text: string): Word[];
  /** A word's terms: itself, and each run of its camel-case humps. */
  parts(word: string): Part[];
  /** Where a phrase stands among a text's words. It may begin and end inside an identifier. */
  find(words: Word[], phrase: Phrase): Place[];
}

/** A stretch of a string, as `slice` takes it. */
interface Place {
  start: number;
  end: number;
}

interface Word {
  word: string;
  term: string;
  start: number;
}

/** A term, and its place in a word. */
interface Part extends Place {
  term: string;
}

// query.js

interface Query {
  phrases: Phrase[];
  filters: Filter[];
  targets: Target[];
  /** Null means by relevance. */
  sort: { by: string; isAscending: boolean } | null;
  /** Sentences about what could not be understood. */
  hints: string[];
}

/** A word, or several that must stand in this order. */
interface Phrase {
  terms: string[];
  /** The last term may still be unfinished. */
  isPrefix: boolean;
  negated: boolean;
  /** The same text is also one of the query's targets. */
  isTarget: boolean;
}

type Filter = ValueFilter | DateFilter;

/** Passes the items that have any of the values. */
interface ValueFilter {
  name: string;
  values: string[];
  negated: boolean;
}

interface DateFilter {
  name: string;
  days: Days;
  negated: boolean;
}

/** Days since 1970. Both ends count. */
interface Days {
  first: number;
  last: number;
}

/** A number, hash or URL that names an item. */
interface Target {
  sha?: string;
  repo?: string;
  number?: number;
  anchor?: string;
}

// index.js

interface SearchIndex {
  search(query: Query): Promise<Answer>;
  text(item: ItemId): Promise<ItemText>;
}

/** An item's place in the index, which has the oldest first. */
type ItemId = number;
/** A segment's place among those of all items. An item's are its title, its description, then comments. */
type SegmentId = number;

/** The files in `_search/`, by name, as render/search/ writes them. */
interface IndexFiles {
  items: StoredItems;
  /** For each date and for `comments`, every item's value. A date is a day since 1970, or 0 for none. */
  dates: Record<string, number[]>;
  [shard: `terms/${string}`]: [term: string, postings: string][];
  /** Each step leads from one ItemId to the next, starting at 0. */
  [qualifier: `by/${string}`]: [value: string, steps: number[]][];
  [item: `text/${string}`]: [
    title: string | null,
    state: State,
    author: string | null,
    created: string,
    comments: number,
    passages: [kind: string, anchor: string, author: string, text: string][],
  ];
}

interface StoredItems {
  repos: [name: string, folder: string][];
  /** Every name that a repository has had, in lower case, with its place in `repos`. */
  formerNames: Record<string, number>;
  /** By ItemId: its place in `repos`. */
  repo: number[];
  /** By ItemId: its number, negative for an issue. */
  number: number[];
  /** By ItemId: how many segments it has. */
  segments: number[];
  /** How many items make a chunk. */
  chunk: number;
  /** Into how many shards the terms of one first letter go. */
  split: number;
  shards: string[];
  oddAuthorPaths: [login: string, path: string][];
}

interface ItemTable extends Omit<StoredItems, "shards"> {
  shards: Set<string>;
  all: ItemId[];
  /** By ItemId. */
  firstSegment: SegmentId[];
  /** By SegmentId. */
  itemOf: Int32Array;
}

/** How many of an item's segments of each sort have a phrase. */
interface Tally {
  title: number;
  description: number;
  comments: number;
}

interface Answer {
  /** The best first. */
  candidates: ItemId[];
  /** The candidates that the query's targets name. */
  named: Set<ItemId>;
  /** Phrases of several words, which only a candidate's text can confirm. */
  doubtful: Phrase[];
  /** Filters that no item passes. */
  unmatched: Filter[];
  unjudged: Unjudged;
  hasManyRepos: boolean;
}

/** How many pull requests `path:` may have missed, because their changed files are unknown. */
interface Unjudged {
  total: number;
  merged: number;
}

interface ItemText extends RowItem {
  passages: Passage[];
}

/** One text of an item, such as a comment. */
interface Passage {
  kind: string;
  anchor: string;
  author: string;
  text: string;
}

// search.js

/** A query whose results are being shown. */
interface Run extends Answer {
  query: Query;
  /** How many candidates have had their text read, and how many of those became results. */
  checked: number;
  shown: number;
}

interface Match {
  passage: Passage;
  /** For each of the query's phrases, its places in the passage. */
  places: Place[][];
}

interface Excerpt extends Match {
  /** Where in the passage the part worth showing begins. */
  start: number;
}
