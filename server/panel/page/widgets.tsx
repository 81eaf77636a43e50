import { type ComponentChildren, h, type VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Problem, TreeNode, XmlElement } from "../../tools/review/api.ts";
import { useServices, useSize } from "./hooks.ts";

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function timeText(time: number | string): string {
  const date = new Date(time);
  const text = date.toLocaleString("sv");
  return date.toDateString() === new Date().toDateString() ? text.slice(11) : text.slice(0, 16);
}

const ICONS = {
  logo: "M0 8h5M5 3v10M11 3v10M11 8h5",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3l8 5l-8 5z",
  check: "M3 8.5l3.5 3.5l6.5 -8",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  refresh: "M13 8a5 5 0 1 1 -1.5 -3.5M12 2v3H9",
  expand: "M9 3h4v4M7 13H3V9M13 3L9 7M3 13l4 -4",
  chevron: "M6 4l4 4l-4 4",
  folder: "M2 4h4l1.5 1.5H14V12.5H2z",
  device: "M3 3h10v10H3zM6 6h4v4H6z",
  application: "M8 2l5.5 3v6L8 14l-5.5 -3V5zM8 8v6M8 8l5.5 -3M8 8L2.5 5",
  task: "M8 2.5a5.5 5.5 0 1 0 0.01 0M8 5v3l2 1.5",
  code: "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5",
  ladder: "M1.5 8H6M6 4v8M10 4v8M10 8h4.5",
  list: "M3 4h10M3 8h10M3 12h6",
  type: "M3.5 4h9M8 4v9",
  trace: "M1.5 11h3V5h4v6h3V8h3",
  other: "M4 2.5h5l3 3v8H4z",
};

export function Icon({ name }: { name: keyof typeof ICONS }) {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

const KIND_ICONS: Partial<Record<TreeNode["kind"], keyof typeof ICONS>> = {
  folder: "folder",
  device: "device",
  plc_logic: "device",
  application: "application",
  task: "task",
  task_configuration: "task",
  gvl: "list",
  persistent_gvl: "list",
  dut: "type",
  interface: "type",
  property: "code",
  trace: "trace",
};

export function KindIcon({ kind, language }: Pick<TreeNode, "kind" | "language">) {
  return <Icon name={language === "ld" ? "ladder" : language ? "code" : (KIND_ICONS[kind] ?? "other")} />;
}

interface ActionProps {
  /** May return a line to show. */
  run(): Promise<string | undefined>;
  look?: string;
  /** Why it cannot be used now. */
  blocked?: string | false;
  children: ComponentChildren;
}

/** A button that waits for its work. */
export function Action({ run, look = "", blocked, children }: ActionProps) {
  const { act } = useServices();
  const [isBusy, setBusy] = useState(false);
  const click = async ({ detail }: MouseEvent) => {
    // The second half of a double click would decide on the change that has just moved up.
    if (detail > 1) return;
    setBusy(true);
    await act(run);
    setBusy(false);
  };
  return (
    <button type="button" class={look} disabled={isBusy || !!blocked} title={blocked || undefined} onClick={click}>
      {children}
    </button>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Trouble({ problem }: { problem: Problem | undefined }) {
  return problem ? (
    <p class="strip bad" role="alert">
      <span>
        <b>{problem.message}</b> {problem.remedy}
      </span>
    </p>
  ) : null;
}

/** Builds elements and text nodes, so that nothing in a picture is ever parsed as markup. */
export function Picture({ of }: { of: XmlElement }) {
  const build = ({ name, attributes, children, text }: XmlElement): VNode<object> =>
    h(name, attributes, ...children.map(build), text || undefined) as VNode<object>;
  // A rung that is a little too wide shrinks; a much wider one scrolls.
  const style = `min-width: ${Number(of.attributes.width) * 0.75}px`;
  return build({ ...of, attributes: { ...of.attributes, style } });
}

interface RowsProps<T> {
  label: string;
  items: readonly T[];
  height: number;
  /** The index of the selected item. */
  current?: number;
  onPick(item: T, how: "click" | "key"): void;
  onSideways?(item: T, right: boolean): void;
  children(item: T): ComponentChildren;
}

const SPARE_ROWS = 8;

/** A list that has only its visible rows in the document. The arrow keys move through it. */
export function Rows<T>({ label, items, height, current = -1, onPick, onSideways, children }: RowsProps<T>) {
  const { ref, height: visible } = useSize();
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    const list = ref.current;
    if (!list || current < 0) return;
    list.scrollTop = Math.min(current * height, Math.max(list.scrollTop, (current + 1) * height - list.clientHeight));
  }, [current, height]);
  const first = Math.max(
    0,
    Math.min(Math.floor(top / height), items.length - Math.ceil(visible / height)) - SPARE_ROWS,
  );
  const shown = items.slice(first, first + Math.ceil(visible / height) + 2 * SPARE_ROWS);
  const onKeyDown = (event: KeyboardEvent) => {
    const index = { ArrowDown: current + 1, ArrowUp: current - 1, Home: 0, End: items.length - 1 }[event.key];
    const item = items[index ?? current];
    if (item === undefined) return;
    if (index !== undefined) onPick(item, "key");
    else if (event.key === "Enter") onPick(item, "click");
    else if (/^Arrow/.test(event.key)) onSideways?.(item, event.key === "ArrowRight");
    else return;
    event.preventDefault();
  };
  return (
    <div
      class="rows"
      role="listbox"
      aria-label={label}
      tabIndex={0}
      ref={ref}
      onKeyDown={onKeyDown}
      onScroll={(event) => setTop(event.currentTarget.scrollTop)}
    >
      <div style={{ height: `${items.length * height}px`, paddingTop: `${first * height}px` }}>
        {shown.map((item, at) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the list handles the keys
          <div
            key={first + at}
            class="row"
            role="option"
            tabIndex={-1}
            aria-selected={first + at === current}
            style={{ height: `${height}px` }}
            onClick={() => onPick(item, "click")}
          >
            {children(item)}
          </div>
        ))}
      </div>
    </div>
  );
}

interface SwitchProps<T extends string> {
  options: readonly T[];
  value: T;
  onChange(value: NoInfer<T>): void;
}

export function Switch<T extends string>({ options, value, onChange }: SwitchProps<T>) {
  return (
    <span class="switch">
      {options.map((option) => (
        <button type="button" key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {option}
        </button>
      ))}
    </span>
  );
}
