// What the page and the shell's worker send each other. The Go types in repl/web say what each field means.

interface ShellRequest {
  kind: string;
  text?: string;
  rest?: string;
  columns?: number;
  progress?: string;
}

interface Update {
  cleared?: boolean;
  output?: Block[];
  frames?: Frame[];
  prompt?: Prompt;
  guide?: Guide;
  progress?: string;
  typing?: Typing;
  lessons?: Lesson[];
  address?: Address;
  link?: string;
  passed?: boolean;
  problem?: string;
}

interface Span { text: string; class?: string }
interface Block { kind: "line" | "heading" | "prose" | "text"; spans: Span[] | null }

interface Prompt { label: string; onEnter: string; unsent: string; recalled?: string[] }
interface Typing { painted?: Span[]; hint?: string; candidates?: Candidate[]; common?: Candidate; partial?: string }
interface Candidate { before: string; after: string; label: string; note: string }

interface Guide { address: string; actions?: Action[]; forward?: string; back?: string; hasLoop?: boolean }
interface Action { label: string; line: string; kind: string }
interface Lesson { number: number; title: string; done: boolean }
interface Address { mode: "prompt" | "lesson" | "present"; lesson: number; step?: number; lines?: string[] }

interface Frame {
  source: "live" | "copy" | "film";
  title: string;
  lanes: Lane[];
  caption: (Span[] | null)[];
  isFinished: boolean;
}

interface Lane {
  order: string;
  size: string;
  calls: number;
  cursor: string;
  swept: number;
  walls: Wall[];
  keys: Key[];
  stacks: number[][];
  legend: Mark[];
  picked?: Key;
  buckets: number;
}

interface Wall { at: number; bucket: string; isHalf: boolean }
interface Key { id: string; label: string; at: number; mark: number; bucket: string }
interface Mark { name: string; count: number }

/** Go's own wasm_exec.js defines this in the shell's worker. */
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** The shell's worker puts the user's code in this function, in the loop's worker. */
declare function userLoop(client: object, pattern: string, key: string): Promise<void>;
