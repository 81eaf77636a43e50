import { useState } from "preact/hooks";
import type { ChangeKey, ChangeSummary, Overview, PartDiff } from "../../tools/review/api.ts";
import { Editor } from "./editor.tsx";
import { pictureWidth, useLoad, useServices, useSize } from "./hooks.ts";
import { Icon } from "./icons.tsx";
import { Lines, Rows } from "./rows.tsx";
import { Action, Empty, Picture, Switch, Title, Trouble } from "./widgets.tsx";
import { counted } from "./wording.ts";

const keyOf = ({ id, revision }: ChangeKey): ChangeKey => ({ id, revision });

function originText({ tools, foreign }: ChangeSummary): string {
  return [...tools, ...(foreign ? ["edited in the IDE"] : [])].join(", ");
}

interface DecisionProps {
  changes: ChangeSummary[];
  all?: boolean;
  /** Why no decision can be made yet. */
  blocked?: string | false;
}

/** Asks once more before it undoes many changes or any that were made in the IDE. */
function Decision({ changes, all, blocked }: DecisionProps) {
  const { client } = useServices();
  // What was on the screen at the first click, so that the second does not revert more.
  const [doubted, setDoubted] = useState<ChangeSummary[]>();
  const decide = (call: "accept" | "revert", chosen: ChangeSummary[]) => async () => {
    const { notes } = await client.decide(call, { changes: chosen.map(keyOf) }).finally(() => setDoubted(undefined));
    return notes.join(" ") || undefined;
  };
  const foreign = (doubted ?? changes).filter((change) => change.foreign).length;
  const ask = async () => void setDoubted(changes);
  if (doubted) {
    const question = all ? `Revert ${counted(doubted.length, "change")}` : "Revert this";
    return (
      <span class="decision asking">
        <span>{foreign > 0 ? `${question}, with the edits made in the IDE?` : `${question}?`}</span>
        <Action look="danger" run={decide("revert", doubted)}>
          Yes, revert
        </Action>
        <button type="button" onClick={() => setDoubted(undefined)}>
          Cancel
        </button>
      </span>
    );
  }
  return (
    <span class="decision">
      <Action run={all || foreign > 0 ? ask : decide("revert", changes)} blocked={blocked}>
        <Icon name="undo" /> {all ? "Revert all" : "Revert"}
      </Action>
      <Action look={all ? "" : "primary"} run={decide("accept", changes)} blocked={blocked}>
        <Icon name="check" /> {all ? "Accept all" : "Accept"}
      </Action>
    </span>
  );
}

function PartView({ part }: { part: PartDiff }) {
  const [form, setForm] = useState<"Rungs" | "Text">("Rungs");
  const { member, field, before, after, rungs, rungsLeftOut } = part;
  return (
    <section class="card">
      <h3 class="caption">
        <span>
          {member && <b>{member} </b>}
          {field}
        </span>
        {rungs && <Switch options={["Rungs", "Text"]} value={form} onChange={setForm} />}
      </h3>
      {rungs && form === "Rungs" ? (
        rungs.map((pair, at) => (
          <div class="rung-pair" key={at}>
            {(["before", "after"] as const).map((side) => {
              const picture = pair[side];
              const word = pair.before && pair.after ? side : side === "before" ? "removed" : "added";
              return (
                picture && (
                  <figure class={side} key={side}>
                    <figcaption>{word}</figcaption>
                    <div class="picture">
                      <Picture of={picture} />
                    </div>
                  </figure>
                )
              );
            })}
          </div>
        ))
      ) : (
        <Editor before={before} text={after} />
      )}
      {!!rungsLeftOut && form === "Rungs" && (
        <p class="strip warn">Text shows {counted(rungsLeftOut, "more network")}.</p>
      )}
    </section>
  );
}

function ChangeView({ change }: { change: ChangeSummary }) {
  const { client, theme, open } = useServices();
  const { ref, width } = useSize();
  const look = { theme, width: pictureWidth(width - 64) };
  const { id, name, path, from, revision } = change;
  const detail = useLoad(width > 0 ? (signal) => client.call("change", { id, ...look }, signal) : undefined, [
    revision,
    look,
  ]);
  const isShown = detail.data?.revision === revision;
  return (
    <article>
      <Title name={name} chip={{ text: change.change, tone: change.change }} detail={from ? `${from} → ${path}` : path}>
        {change.change !== "deleted" && (
          <button type="button" class="plain" onClick={() => open({ id })}>
            Open
          </button>
        )}
        <Decision key={revision} changes={[change]} blocked={!isShown && "Loading the change"} />
      </Title>
      <div class="sheet" ref={ref}>
        <Trouble problem={detail.problem} />
        {detail.data?.parts.map((part) => (
          <PartView key={`${part.member} ${part.field}`} part={part} />
        ))}
        {detail.data?.parts.length === 0 && (
          <Empty title="No text differs">Only its place or existence has changed.</Empty>
        )}
      </div>
    </article>
  );
}

export function Changes({ project: { changes, unreadable } }: { project: Overview }) {
  const [picked, setPicked] = useState({ id: "", index: 0 });
  const found = changes.findIndex(({ id }) => id === picked.id);
  // After a decision, the next change moves up into the same place.
  const index = found >= 0 ? found : Math.min(picked.index, changes.length - 1);
  const change = changes[index];
  if (change && found < 0) setPicked({ id: change.id, index });
  const gap = unreadable.length > 0 && `Not compared, since they cannot be read: ${unreadable.slice(0, 20).join(", ")}`;
  if (!change)
    return <Empty title="Nothing to review">{gap || "Each change to the project appears here as a diff."}</Empty>;
  return (
    <div class="split">
      <div class="side">
        <h2 class="caption">{counted(changes.length, "change")} to review</h2>
        <Rows
          label="Changes"
          items={changes}
          height={46}
          current={index}
          onPick={(item) => setPicked({ id: item.id, index: changes.indexOf(item) })}
        >
          {(item) => (
            <>
              <span class={`letter ${item.change}`} title={item.change}>
                {{ added: "+", deleted: "−", changed: "~", moved: "→" }[item.change]}
              </span>
              <Lines head={item.name} hint={item.path}>
                {originText(item)}
              </Lines>
            </>
          )}
        </Rows>
        {gap && <p class="strip warn">{gap}</p>}
        <footer>
          <Decision all changes={changes} />
        </footer>
      </div>
      <ChangeView key={change.id} change={change} />
    </div>
  );
}
