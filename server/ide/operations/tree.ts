import type {
  Device,
  Exclusion,
  LibraryReference,
  ObjectKind,
  PublishedVariable,
  Task,
  TraceSettings,
} from "../../iec/model.ts";
import type { NoArgs, Operation } from "./operation.ts";

/** What the bridge reads of an object and can write back. Each has a reader and a writer in `model/fields.py`. */
export interface Fields {
  declaration?: string;
  implementation?: string;
  task?: Task;
  libraries?: LibraryReference[];
  device?: Device;
  trace?: TraceSettings;
  published?: PublishedVariable[];
}

export interface Row extends Fields {
  id: string;
  /** Empty at the root. */
  parent: string;
  name: string;
  kind: ObjectKind;
  hash: string;
  /** A device's place among its sibling devices. */
  index?: number;
  /** Set where the body is graphical: the hash of the `xml` that holds it. */
  drawn?: string;
  /** The PLCopenXML of a POU in which any body is graphical. */
  xml?: string;
  problem?: string;
  /** An application's compiler defines. */
  defines?: string;
  excluded?: Exclusion;
}

/** What to look at afresh. */
export interface Look {
  /** Every object; `code` leaves the I/O channels as they were last read. */
  scan?: "code" | "all";
  /** Of the top-level code, the scan checks nothing, the GVLs, those with the DUTs and all names, or every declaration. */
  only?: "frame" | "lists" | "values" | "declarations";
  /** Reads the text only of new objects, and of those that `names` leads to. */
  brief?: boolean;
  /** The objects that each list of names leads to, levels skipped or not, with their owners and members. */
  names?: string[][];
  /** Every application, without its children. */
  applications?: boolean;
}

export interface TreeOperations {
  /** Brings the bridge's mirror of the project up to date, and returns what has changed in it after `since`. */
  "tree.read": Operation<
    Look & { epoch?: string; since?: number },
    { project: string; epoch: string; generation: number; rows: Row[]; gone: string[]; more: boolean }
  >;
  "tree.project": Operation<NoArgs, { project: string }>;
  /** The IDE's own lossless export of each object with its members, as base64. Ends early when a page is full. */
  "tree.export_native": Operation<{ ids: string[] }, { exports: string[] }>;
  "tree.export_xml": Operation<{ ids: string[]; recursive: boolean }, { xml: string }>;
}
