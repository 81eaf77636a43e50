import { useMemo, useState } from "preact/hooks";
import type { BuildProblem, Overview } from "../../tools/review/api.ts";
import { type Loaded, useServices } from "./hooks.ts";
import { branchesOf } from "./project.tsx";
import { Lines, Rows } from "./rows.tsx";
import { Action, Empty, Title, Trouble } from "./widgets.tsx";
import { counted, shortApp } from "./wording.ts";

interface ProblemsProps {
  project: Overview;
  problems: Loaded<BuildProblem[]>;
  apps: string[];
}

const VERDICTS: Record<string, string | undefined> = {
  clean: "The application builds without errors.",
  unknown: "The IDE wrote no message, so it may not have built. Build once in the IDE.",
};

function placeText({ object, part, line, position }: BuildProblem): string {
  const within = line ? `${part === "declaration" ? "declaration, " : ""}line ${line}` : position;
  return [object?.split("/").at(-1), within].filter(Boolean).join(", ");
}

export function Problems({ project, problems, apps }: ProblemsProps) {
  const { data = [], problem } = problems;
  const { client, open } = useServices();
  const ids = useMemo(() => new Map(branchesOf(project.nodes).map(({ path, id }) => [path, id])), [project]);
  const [current, setCurrent] = useState(-1);
  const errors = data.filter(({ severity }) => severity === "error").length;
  const tally = `${counted(errors, "error")}, ${counted(data.length - errors, "warning")}`;
  const jump = ({ object = "", part, line, position }: BuildProblem) => {
    const id = ids.get(object);
    if (id) open({ id, part, line, network: Number(/\d+/.exec(position ?? "")?.[0]) || undefined });
  };
  return (
    <article>
      <Title name={problems.data ? tally : "Problems"} detail="From the IDE's last build">
        {apps.map((app) => (
          <Action key={app} run={async () => VERDICTS[(await client.call("build", { app })).verdict]}>
            Build{apps.length > 1 && ` ${shortApp(app)}`}
          </Action>
        ))}
      </Title>
      <Trouble problem={problem} />
      {data.length === 0 ? (
        <Empty title="No problems listed">Edits since the last build show here after the next one.</Empty>
      ) : (
        <Rows
          label="Problems"
          items={data}
          height={52}
          current={current}
          onPick={(item, how) => (how === "click" ? jump(item) : setCurrent(data.indexOf(item)))}
        >
          {(item) => (
            <>
              <span class={`letter ${item.severity === "error" ? "bad" : "warn"}`} title={item.severity}>
                !
              </span>
              <Lines head={item.message} hint={item.message}>
                {[item.code, placeText(item)].filter(Boolean).join(" · ")} {item.source && <code>{item.source}</code>}
              </Lines>
            </>
          )}
        </Rows>
      )}
    </article>
  );
}
