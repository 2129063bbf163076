import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import type { TSchema } from "typebox";
import { Check, Errors } from "typebox/value";
import { replaceFile } from "../platform/atomic-file.ts";
import { fileStamp } from "../platform/stamp.ts";
import { ellipsize, errorMessage, printable } from "../platform/text.ts";
import type { LayerRule } from "./fields.ts";
import { parseSettings, readSettingsText } from "./jsonc.ts";
import { isJsonObject, type JsonObject, type Layer, layersOf, type Scope, type SettingsLocation } from "./layers.ts";
import { SECTIONS, type SectionName, type Settings } from "./schema.ts";

/** Each is a notification. */
const MAX_PROBLEMS_PER_FILE = 5;

type Field = TSchema & LayerRule & { default?: unknown; enum?: unknown[] };
type Draft = Record<SectionName, JsonObject>;

/** The settings in force at one location. Reading them costs a `stat` per file, so changes apply at once. */
export class SettingsStore {
  readonly #layers: Layer[];
  readonly #onProblem: (message: string) => void;
  #cache: { stamp: string; settings: Settings; problems: Set<string> } | undefined;

  /** `onProblem` hears of each bad value once, with its file and key. */
  constructor(location: SettingsLocation, onProblem: (message: string) => void = () => {}) {
    this.#layers = layersOf(location);
    this.#onProblem = onProblem;
  }

  /** The same object for as long as no file changes. */
  get current(): Settings {
    const stamp = this.#layers.map(({ file }) => fileStamp(file)).join();
    if (this.#cache?.stamp !== stamp) {
      const known = this.#cache?.problems;
      this.#cache = { stamp, ...merge(this.#layers) };
      for (const problem of this.#cache.problems) if (!known?.has(problem)) this.#onProblem(problem);
    }
    return this.#cache.settings;
  }

  /** The settings as `scope` leaves them, before any nearer scope. */
  at(scope: Scope): Settings {
    return merge(this.#layers.filter((layer) => scope === "workspace" || layer.scope === "user")).settings;
  }

  /** Sets one key in our own file at `scope`, keeping the rest of the file and its comments. */
  async update(scope: Scope, section: SectionName, key: string, value: unknown): Promise<void> {
    const file = this.#layers.find((layer) => layer.scope === scope && !layer.foreign)?.file;
    if (!file) throw new Error("No workspace is open.");
    const text = readSettingsText(file);
    const { fault } = parseSettings(text);
    if (fault) throw new Error(`${file}: ${fault}. Mend it first; it was not changed.`);
    const edits = modify(text, [section, key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
    await mkdir(dirname(file), { recursive: true });
    await replaceFile(file, applyEdits(text, edits) + (text ? "" : "\n"));
  }
}

function merge(layers: Layer[]): { settings: Settings; problems: Set<string> } {
  const draft = mapValues(SECTIONS, ({ properties }) => mapValues(properties, (field: Field) => field.default));
  const problems = new Set<string>();
  for (const layer of layers) {
    let count = 0;
    const report = (problem: string): void => {
      if (++count <= MAX_PROBLEMS_PER_FILE) problems.add(`${layer.file}: ${ellipsize(printable(problem), 300)}`);
    };
    try {
      const { json, fault } = parseSettings(readSettingsText(layer.file));
      if (fault) report(fault);
      applyLayer(draft, layer, json, report);
    } catch (error) {
      report(`cannot be read: ${errorMessage(error)}`);
    }
    if (count > MAX_PROBLEMS_PER_FILE)
      problems.add(`${layer.file}: and ${count - MAX_PROBLEMS_PER_FILE} more problems`);
  }
  return { settings: draft as Settings, problems };
}

function applyLayer(draft: Draft, layer: Layer, json: JsonObject, report: (problem: string) => void): void {
  const sections = layer.foreign ? { [layer.foreign.section]: layer.foreign.pick(json) } : json;
  for (const [name, values] of Object.entries(sections)) {
    if (name === "$schema") continue;
    if (!Object.hasOwn(SECTIONS, name)) report(`"${name}" is not a section (${Object.keys(SECTIONS).join(", ")})`);
    else if (!isJsonObject(values)) report(`"${name}" must be an object`);
    else applySection(draft, name as SectionName, values, layer, report);
  }
}

function applySection(
  draft: Draft,
  name: SectionName,
  values: JsonObject,
  layer: Layer,
  report: (problem: string) => void,
): void {
  const fields: Record<string, Field> = SECTIONS[name].properties;
  const section = draft[name];
  for (const [key, value] of Object.entries(values)) {
    const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
    // Another tool's file may hold keys that mean nothing here.
    if (value === undefined || (!field && layer.foreign)) continue;
    const label = layer.foreign ? `"${key}"` : `"${name}.${key}"`;
    if (!field) report(`${label} is not a setting`);
    else if (field.layers === "user" && layer.scope !== "user") report(`${label} counts only in user settings`);
    else if (!Check(field, value)) report(`${label} ${expectation(field, value)}`);
    else section[key] = field.layers === "union" ? [...new Set([section[key], value].flat())] : value;
  }
}

function expectation(field: Field, value: unknown): string {
  if (field.enum) return `must be one of ${field.enum.join(", ")}`;
  const [error] = Errors(field, value);
  return error?.instancePath ? `has an item that ${error.message}` : (error?.message ?? "is not valid");
}

function mapValues<T extends object, V>(object: T, map: (value: T[keyof T]) => V): Record<keyof T, V> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)])) as Record<keyof T, V>;
}
