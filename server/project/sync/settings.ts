import { Failure } from "../../common/failure.ts";
import { MANIFEST } from "../../iec/folder/write.ts";
import type { Device, ProjectObject } from "../../iec/model.ts";
import { isCode } from "../entry.ts";
import type { Difference } from "./compare.ts";
import type { Piece, Side } from "./side.ts";

const SETTINGS = { task: "task", device: "device", library_manager: "libraries" } as const;
const LOWEST_PRIORITY = 99;

/** Refuses edits of the manifest that the IDE would drop in silence, misread, or turn down without naming the cause. */
export function checkSettings(sending: readonly Difference[], ide: Side): void {
  const frame = new Map([...ide.pieces.values()].map(({ object }) => [object.path.toLowerCase(), object]));
  for (const { ide: old, folder: piece } of sending) {
    if (!piece || piece.files.length > 0) continue;
    const fault = faultOf(piece, old?.object, frame.get(piece.object.path.toLowerCase()));
    if (!fault) continue;
    const remedy = `Correct ${MANIFEST}; pull_source into an empty folder shows the IDE's.`;
    throw new Failure("bad_source", `${MANIFEST}: ${piece.object.path} ${fault}. Nothing was changed.`, remedy);
  }
}

function faultOf({ object, parent }: Piece, old?: ProjectObject, namesake?: ProjectObject): string | undefined {
  const { kind, task, libraries, device } = object;
  if (kind === "folder" && !old && namesake && namesake.kind !== "folder" && !isCode(namesake))
    return `has a directory but no entry, and is no folder in the IDE (${namesake.kind})`;
  if (!old && namesake?.kind === kind) return "is listed twice";
  const field = SETTINGS[kind as keyof typeof SETTINGS];
  if (field && object[field] === undefined && (old ? old[field] !== undefined : kind !== "library_manager"))
    return `lacks its "${field}"`;

  if (object.defines !== old?.defines) return 'has other "defines" than the IDE, where alone they can be set';
  if (task) {
    if (parent?.object.kind !== "task_configuration") return "is a task outside a task configuration";
    const fits = Number.isInteger(task.priority) && task.priority >= 0 && task.priority <= LOWEST_PRIORITY;
    if (!fits && task.priority !== old?.task?.priority) return `needs a priority from 0 to ${LOWEST_PRIORITY}`;
    const wasTimed = old?.task?.kind !== "cyclic" || old.task.intervalMs;
    if (task.kind === "cyclic" && !task.intervalMs && wasTimed) return 'is cyclic, and needs an "intervalMs" above 0';
  }
  const added = libraries?.filter(({ name }) => !old?.libraries?.some((other) => other.name === name));
  const bare = added?.find(({ name }) => !/^#|,/.test(name));
  if (bare) return `names the library ${bare.name} without version and company, as in "Util, 3.5.18.0 (System)"`;
  if (device && old?.device && isSameModel(device, old.device) && layoutOf(device) !== layoutOf(old.device))
    return "has other channels than the device; to unmap one, remove only its variable";
  return undefined;
}

const isSameModel = (a: Device, b: Device): boolean => a.id === b.id && a.type === b.type && a.version === b.version;

const layoutOf = ({ channels }: Device): string =>
  JSON.stringify(channels.map(({ name, direction, type }) => [name, direction, type]));
