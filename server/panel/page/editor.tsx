import { unifiedMergeView } from "@codemirror/merge";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useServices } from "./hooks.ts";
import { structuredText } from "./structured-text.ts";

interface EditorProps {
  text: string;
  /** Shows the difference from this text. */
  before?: string;
  /** A line to mark and scroll to. */
  line?: number;
}

const READING: Extension = [
  EditorState.readOnly.of(true),
  lineNumbers(),
  highlightSpecialChars(),
  search({ top: true }),
  keymap.of(searchKeymap),
  structuredText,
  // A reviewer must not miss what lies beyond the right edge.
  EditorView.lineWrapping,
];

const difference = (original: string): Extension =>
  unifiedMergeView({
    original,
    mergeControls: false,
    collapseUnchanged: { margin: 3, minSize: 4 },
    diffConfig: { scanLimit: 5000, timeout: 500 },
  });

export function Editor({ text, before, line }: EditorProps) {
  const { theme } = useServices();
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { doc } = EditorState.create({ doc: text });
    const start = line && doc.line(Math.min(line, doc.lines)).from;
    const mark = start === undefined ? [] : [Decoration.line({ class: "marked-line" }).range(start)];
    const view = new EditorView({
      doc,
      parent: host.current ?? undefined,
      scrollTo: start === undefined ? undefined : EditorView.scrollIntoView(start, { y: "center" }),
      extensions: [
        READING,
        EditorView.darkTheme.of(theme === "dark"),
        EditorView.decorations.of(Decoration.set(mark)),
        before ? difference(before) : [],
      ],
    });
    return () => view.destroy();
  }, [text, before, line, theme]);
  return <div class={before === "" ? "editor all-new" : "editor"} ref={host} />;
}
