import { Callees, readLadder } from "../../iec/ladder/index.ts";
import type { Network } from "../../iec/ladder/model.ts";
import { isCode, lineage } from "../../project/entry.ts";
import type { IdeObject, View } from "../../project/view.ts";

interface Parsed {
  callees: Map<string | undefined, Callees>;
  networks: Map<string, Network[]>;
}

// A live rung is drawn twice a second, and parsed once.
const parsed = new WeakMap<View, Parsed>();

/** Undefined unless the object's body is ladder. */
export function networksOf(view: View, object: IdeObject | undefined): Network[] | undefined {
  if (object?.language !== "ld" || object.implementation === undefined) return undefined;
  const known: Parsed = parsed.get(view) ?? { callees: new Map(), networks: new Map() };
  parsed.set(view, known);
  let networks = known.networks.get(object.id);
  if (networks) return networks;
  const application = view.enclosing(object, ({ kind }) => kind === "application");
  // The last of a name counts, so the object's own application wins over another.
  const callees = known.callees.get(application?.id) ?? new Callees(view.project.objects.concat(application ?? []));
  known.callees.set(application?.id, callees);
  const owners = lineage(object.id, view.entries).flatMap(({ id, content }) => (isCode(content) && view.get(id)) || []);
  ({ networks } = readLadder(object.implementation, callees.seenFrom(owners)));
  known.networks.set(object.id, networks);
  return networks;
}
