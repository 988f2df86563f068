// What the engine sends: src/view/, src/trace/recording.rs and src/simulate/offers.rs.

export type Kind =
  | "start"
  | "request"
  | "release"
  | "transfer"
  | "idle"
  | "broadcast"
  | "read"
  | "write"
  | "input"
  | "recover"
  | "suspect"
  | "trust"
  | "receive"
  | "action"
  | "timer"
  | "round"
  | "lie"
  | "crash"
  | "restart"
  | "lose"
  | "duplicate"
  | "send"
  | "local";

export type Role =
  | "plain"
  | "waiting"
  | "inside"
  | "informed"
  | "decided"
  | "leader"
  | "active"
  | "recorded"
  | "privileged"
  | "done"
  | "committed"
  | "aborted"
  | "liar"
  | "crashed";

export type Verdict = "holds" | "violated" | "incomplete";

export type Point = [x: number, y: number];

export interface Process {
  name: string;
  shown: string;
  id: number | null;
  is_initiator: boolean;
  is_liar?: boolean;
  variables: [string, string][];
}

export interface Step {
  process: number;
  kind: Kind;
  round?: number;
  name?: string;
  text: string;
  unnamed_action?: number;
  announced?: string[];
  announced_keys?: string[];
  remarks?: string[];
  changes?: [string, string][];
  lines?: number[];
  branch_lines?: number[];
  waiting_lines?: number[];
  ran_lines?: number[];
  roles?: [number, Role][];
  parent?: number;
  branches?: number[];
  cut?: "before" | "after";
}

export interface Message {
  id: number;
  from: number;
  to: number;
  text: string;
  sent: number;
  since: number;
  ended: number | null;
  fate: "in-flight" | "received" | "lost" | "overwritten";
}

export interface Property {
  name: string;
  claim: string;
  is_safety: boolean;
  verdict: Verdict | "waived" | null;
  violation: [number, string] | null;
}

export interface Scene {
  title: string;
  processes: Process[];
  links: { ends: [number, number]; weight: string | null }[];
  steps: Step[];
  messages: Message[];
  cycle_from: number | null;
  lockstep?: "round" | "step";
  properties: Property[];
  listing: string | null;
  show?: string[];
  places: Point[];
  lamport: number[];
  is_over: boolean;
  notes: string[];
  schedule: { key: string; header: string; steps: string[] } | null;
  followed?: string;
}

export interface Offer {
  process: number;
  kind: Kind;
  text: string;
  unnamed_action?: number;
  line: string;
  message: number | null;
  is_mistaken: boolean;
  has_more: boolean;
}

export interface Checked {
  verdict: Verdict;
  summary: string;
  scene: Scene | null;
  report: string;
  /** Null if the check spoke another language than this report has. */
  json: string | null;
  worst: string | null;
}
