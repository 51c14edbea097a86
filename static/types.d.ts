// The types of the scripts in this folder. `make lint` checks them; no site gets this file.

/** What site.js offers on every page, and what the search page's scripts add to it. */
declare const pullbook: Shared & SearchScripts;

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
  inflate(text: string): Promise<Uint8Array>;
  /** An element that the page's template always has. Throws if it is missing or of another kind. */
  required<Kind extends Element>(selector: string, kind: new () => Kind, within?: ParentNode): Kind;
  /** A new element. Strings become text, never markup. */
  element(name: string, attributes: Record<string, string>, ...children: Child[]): HTMLElement;
  /** "1 comment", "1,200 comments". */
  counted(number: number, noun: string): string;
  isolated(text: string): string;
  person(login: string): string;
  rowItem(stored: StoredRow): RowItem;
  row(item: RowItem, options: RowOptions): HTMLElement;
  /** A title, with its code spans as elements. */
  drawTitle(title: string, highlight: Highlighter): Child[];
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
  updated: string;
  comments: number;
  milestone: string | null;
  labels: Label[];
}

interface RowOptions {
  showsRepo: boolean;
  /** Shown instead of the day on which it was opened. */
  dates?: { name: string; day: string }[];
  snippets?: Child[];
  highlight?: Highlighter;
}

/** Draws the piece of a title that begins at `start`. */
type Highlighter = (piece: string, start: number) => Child[];

// compare.js

type ComparedLine = [
  section: string, title: string, sources: string[], earlierCommits: number, authors: string[],
  revertedBy: string[], position: number,
];

/** The record of the same name in render/pages/releases/differences.py. */
interface Differences {
  tags: string[];
  sections: string[];
  folded: string[];
  lines: ComparedLine[];
  bundles: [parts: string[], cases: Record<string, number[]>][];
  pages: Record<string, string>;
  pull_url: string;
  commit_url: string;
  doubt: string;
}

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

/** `ShownFile` of render/diff/cutting.py. */
interface DiffFile {
  path: string;
  anchor: string;
  old_anchor: string;
  status: "added" | "removed" | "modified" | "renamed" | "copied";
  additions: number | null;
  deletions: number | null;
  hunks: string | null;
  previous_path?: string;
  is_binary?: boolean;
  modes?: [string, string];
  fold?: "generated" | "removed" | "large";
  lines_cut?: number;
}

interface DiffLine {
  kind: "add" | "del" | "same" | "range";
  text: string;
  /** Its numbers in the old and the new file; 0 where it has none. */
  before: number;
  after: number;
  pieces?: string[];
  row?: HTMLElement;
}

interface DiffThread {
  anchor: string;
  node: HTMLElement;
  line: number;
  isOutdated: boolean;
}

interface DrawnFile {
  file: DiffFile;
  box: HTMLElement;
  /** In the list of files. */
  entry: HTMLElement;
  threads: DiffThread[];
  /** Draws its lines, unless that is done. */
  filled(): DiffLine[];
}

interface DiffLines {
  parse(hunks: string): DiffLine[];
  markWords(lines: DiffLine[]): void;
  findQuoted(lines: DiffLine[], quote: string, number: number): DiffLine | null;
}

declare var diffLines: DiffLines;
