import type { TreeNode } from "../../tools/review/api.ts";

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
