// The editor. Jeton's own analysis gives its colours, its diagnostics, its completions and its hovers.

/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { DecorationSet } from "@codemirror/view" */
import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { indentService, indentUnit } from "@codemirror/language";
import { linter } from "@codemirror/lint";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import { byId, html } from "../../web/dom.js";
import { marksOf } from "../../web/listing.js";
import { state, watch } from "../../web/state.js";
import { say } from "../../web/words.js";
import { COMMENT } from "./exercise.js";
import { Queue } from "./workers.js";

/** @typedef {[from: number, to: number]} Span */

const analyst = new Queue();

/** What Jeton's analysis leaves for the page to colour. */
const LITERAL = new RegExp(`(${COMMENT.source})|("[^"\\n]*"?)|\\b\\d+\\b`, COMMENT.flags);

/** Has the diagnostics worded again, since the options may choose their language. */
const reword = StateEffect.define();

/** @type {(question: string, editor: EditorState, place?: number) => Promise<any>} */
const analysed = (question, { doc }, place = 0) =>
  analyst.ask(`editor/${question}`, String(place), {
    ...{ name: "", network: "", file: null, options: state.work.options },
    listing: doc.toString(),
  });

/**
 * Decorations that are given from outside. An edit moves them or, unless they are `lasting`, clears them.
 * @param {boolean} isLasting
 */
function decorations(isLasting) {
  /** @type {import("@codemirror/state").StateEffectType<DecorationSet>} */
  const replace = StateEffect.define();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (old, { effects, changes, docChanged }) =>
      effects.find((effect) => effect.is(replace))?.value ??
      (docChanged && !isLasting ? Decoration.none : old.map(changes)),
    provide: (field) => EditorView.decorations.from(field),
  });
  return { field, replace };
}

const [colours, stepMarks] = [decorations(true), decorations(false)];

/** @param {EditorView} view */
async function colour(view) {
  const before = view.state;
  /** @type {{ span: Span, kind: string }[]} */
  const words = await analysed("highlights", before);
  if (view.state.doc !== before.doc) return;
  for (const { 0: text, 1: comment, 2: quoted, index } of before.doc.toString().matchAll(LITERAL)) {
    const kind = comment ? "comment" : quoted ? "text" : "number";
    words.push({ span: [index, index + text.length], kind });
  }
  const marks = words
    .filter(({ span: [from, to] }) => from < to)
    .map(({ span, kind }) => Decoration.mark({ class: `word-${kind}` }).range(...span));
  view.dispatch({ effects: colours.replace.of(Decoration.set(marks, true)) });
}

/** @param {EditorView} view */
async function diagnostics(view) {
  /** @type {[{ span: Span, severity: "error" | "warning", message: string }[], void]} */
  const [found] = await Promise.all([analysed("diagnostics", view.state), colour(view)]);
  return found.map(({ span: [from, to], severity, message }) => ({ from, to, severity, message }));
}

/** @param {import("@codemirror/view").ViewUpdate} update */
const needsRefresh = ({ transactions }) =>
  transactions.some(({ effects }) => effects.some((effect) => effect.is(reword)));

/** @param {CompletionContext} context */
async function completions(context) {
  const word = context.matchBefore(/\p{L}[\p{L}\p{N}_-]*/u);
  if (!word && !context.explicit) return null;
  /** @type {{ label: string, detail: string }[]} */
  const found = await analysed("completions", context.state, context.pos);
  // Enter must end the line once a word is whole.
  if (found.some(({ label }) => label === word?.text)) return null;
  return {
    from: word?.from ?? context.pos,
    options: found.map(({ label, detail }) => ({ label, info: detail })),
  };
}

/** @type {Parameters<typeof hoverTooltip>[0]} */
async function hover(view, place) {
  const found = await analysed("hover", view.state, place);
  const create = () => ({ dom: html("div", { class: "hover" }, [found.text]) });
  return found && { pos: found.span[0], end: found.span[1], create };
}

/** @param {EditorView} view */
function goToDefinition(view) {
  const before = view.state;
  analysed("definition", before, before.selection.main.head).then((span) => {
    if (!span || view.state.doc !== before.doc) return;
    view.dispatch({ selection: { anchor: span[0], head: span[1] }, scrollIntoView: true });
  });
  return true;
}

/** A new line keeps the indentation of the one above, and gains a level after a colon. */
const indentation = indentService.of((context, place) => {
  const { text, from } = context.lineAt(place, -1);
  return context.lineIndent(from, -1) + (/^[^#]*:\s*(#.*)?$/.test(text) ? context.unit : 0);
});

/** @param {EditorView} view */
function markStep(view) {
  const [{ run, now, isStale }, { doc }] = [state, view.state];
  const step =
    !isStale && run.scene.listing === doc.toString() ? run.scene.steps[now - 1] : undefined;
  const marks = [...marksOf(run.lines, step)].map(([at, classes]) =>
    Decoration.line({ class: classes }).range(doc.line(at + 1).from),
  );
  view.dispatch({ effects: stepMarks.replace.of(Decoration.set(marks, true)) });
  const last = step?.lines?.at(-1);
  if (!last || view.hasFocus) return;
  // Only the editor scrolls, and never the page.
  const [{ top, height }, { scrollDOM }] = [view.lineBlockAt(doc.line(last).from), view];
  const below = top + 4 * height - scrollDOM.scrollTop - scrollDOM.clientHeight;
  if (top < scrollDOM.scrollTop || below > 0)
    scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
}

/**
 * Returns what has the editor show a listing. One that `isAnother` starts with nothing to undo.
 * @type {(onEdit: (listing: string) => void, onCheck: () => unknown) => (listing: string, isAnother: boolean) => void}
 */
export function startEditor(onEdit, onCheck) {
  const extensions = [
    ...[lineNumbers(), history(), indentUnit.of("    "), indentation, EditorView.lineWrapping],
    ...[colours.field, stepMarks.field, linter(diagnostics, { delay: 120, needsRefresh })],
    ...[autocompletion({ override: [completions], icons: false }), hoverTooltip(hover)],
    keymap.of([
      { key: "Mod-Enter", run: () => Boolean(onCheck()) },
      { key: "F12", run: goToDefinition },
      ...[...defaultKeymap, ...historyKeymap, indentWithTab],
    ]),
    EditorView.contentAttributes.of({ "aria-label": say`Listing` }),
    EditorView.updateListener.of(
      ({ docChanged, state }) => docChanged && onEdit(state.doc.toString()),
    ),
  ];
  const view = new EditorView({ parent: byId("editor"), extensions });
  watch(["run", "now", "isStale"], () => markStep(view));
  let { options } = state.work;
  watch(["work"], () => {
    if (options !== state.work.options) view.dispatch({ effects: reword.of(null) });
    ({ options } = state.work);
  });
  return (doc, isAnother) => {
    if (isAnother) view.setState(EditorState.create({ doc, extensions }));
    else if (doc !== view.state.doc.toString())
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: doc } });
  };
}
