import { useMemo, useState } from "preact/hooks";
import type { Overview, TreeNode } from "../../tools/review/api.ts";
import type { Target } from "./hooks.ts";
import { Icon, KindIcon } from "./icons.tsx";
import { ObjectView } from "./object.tsx";
import { Rows } from "./rows.tsx";
import { Empty } from "./widgets.tsx";

interface Branch extends TreeNode {
  parent?: Branch;
  path: string;
  hasChildren: boolean;
}

export function branchesOf(nodes: readonly TreeNode[]): Branch[] {
  const line: Branch[] = [];
  return nodes.map((node, at) => {
    const parent = line[node.depth - 1];
    const hasChildren = (nodes[at + 1]?.depth ?? 0) > node.depth;
    const branch = { ...node, parent, hasChildren, path: parent ? `${parent.path}/${node.name}` : node.name };
    line[node.depth] = branch;
    return branch;
  });
}

function withAncestors(branches: readonly Branch[]): Set<Branch> {
  const found = new Set<Branch>();
  for (const branch of branches)
    for (let at: Branch | undefined = branch; at && !found.has(at); at = at.parent) found.add(at);
  return found;
}

const OPEN_AT_FIRST = ["device", "plc_logic", "application", "folder"];

interface ProjectProps {
  project: Overview;
  target: Target | undefined;
  onTarget(target: Target): void;
}

export function Project({ project, target, onTarget }: ProjectProps) {
  const [filter, setFilter] = useState("");
  const [folds, setFolds] = useState(new Map<string, boolean>());
  const branches = useMemo(() => branchesOf(project.nodes), [project]);
  const changes = useMemo(() => new Map(project.changes.map(({ id, change }) => [id, change])), [project]);
  const selected = useMemo(() => branches.find(({ id }) => id === target?.id), [branches, target]);
  const wanted = filter.trim().toLowerCase();
  const way = withAncestors(selected?.parent ? [selected.parent] : []);
  const isOpen = (branch: Branch) =>
    wanted !== "" || (folds.get(branch.id) ?? (way.has(branch) || OPEN_AT_FIRST.includes(branch.kind)));
  const shown = useMemo(() => {
    const visible = withAncestors(wanted ? branches.filter(({ name }) => name.toLowerCase().includes(wanted)) : []);
    for (const branch of wanted ? [] : branches)
      if (!branch.parent || (visible.has(branch.parent) && isOpen(branch.parent))) visible.add(branch);
    return branches.filter((branch) => visible.has(branch));
  }, [branches, wanted, folds, selected]);
  const fold = (branch: Branch, open: boolean) => setFolds(new Map(folds).set(branch.id, open));
  const pick = (branch: Branch, how: "click" | "key") => {
    if (how === "click" && branch.hasChildren)
      fold(branch, !isOpen(branch) || (!!branch.language && branch !== selected));
    onTarget({ id: branch.id });
  };

  return (
    <div class="split">
      <div class="side">
        <input
          type="search"
          aria-label="Filter by name"
          placeholder={`Filter ${branches.length.toLocaleString("en")} objects`}
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <Rows
          label="Project tree"
          items={shown}
          height={26}
          current={selected && shown.indexOf(selected)}
          onPick={pick}
          onSideways={fold}
        >
          {(branch) => (
            <>
              <span class={isOpen(branch) ? "twist open" : "twist"} style={{ marginLeft: `${branch.depth * 11}px` }}>
                {branch.hasChildren && <Icon name="chevron" />}
              </span>
              <KindIcon kind={branch.kind} language={branch.language} />
              <span class="name" title={branch.name}>
                {branch.name}
              </span>
              {changes.has(branch.id) && (
                <span class={`pip ${changes.get(branch.id)}`} title={changes.get(branch.id)} />
              )}
            </>
          )}
        </Rows>
      </div>
      {selected && target ? (
        <ObjectView key={selected.id} name={selected.name} target={target} stamp={project.stamp} />
      ) : (
        <Empty title="Choose an object">Ladder is drawn as rungs, with power flow while the IDE is logged in.</Empty>
      )}
    </div>
  );
}
