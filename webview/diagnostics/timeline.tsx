import type { JSX } from "preact";
import type { CheckEntry } from "../../src/vscode/panel/messages.ts";
import { Disclosure, Empty, Icon, Scroller } from "../controls.tsx";
import { useKept } from "../host.ts";
import { clock, counted, number } from "../words.ts";

const ICONS = {
  clean: "pass",
  issues: "error",
  incomplete: "warning",
  error: "warning",
  skipped: "circle-slash",
  pending: "clock",
};

export function Timeline({ checks }: { checks: CheckEntry[] }): JSX.Element {
  // The newest is open until the user picks another.
  const [picked, pick] = useKept<string | undefined>("openCheck", undefined);
  if (checks.length === 0)
    return (
      <Empty>No checks yet. After each of Pi's edits, this shows what was checked and what the model was told.</Empty>
    );
  const openId = picked === "" || checks.some(({ id }) => id === picked) ? picked : checks[0]?.id;
  return (
    <Scroller label="Timeline of checks">
      <ol class="plain">
        {checks.map((check) => (
          <li key={check.id}>
            <Disclosure
              isOpen={check.id === openId}
              toggle={() => pick(check.id === openId ? "" : check.id)}
              title={<Heading {...check} />}
            >
              <Details {...check} />
            </Disclosure>
          </li>
        ))}
      </ol>
    </Scroller>
  );
}

function Heading({ verdict, problemCount, fileCount, durationMs, time, session }: CheckEntry): JSX.Element {
  const outcome = { issues: counted(problemCount, "problem"), clean: "Clean", incomplete: "Incomplete" }[verdict];
  return (
    <>
      <Icon name={ICONS[verdict]} kind={ICONS[verdict]} />
      <span class="text">
        {outcome}{" "}
        <span class="detail">
          {clock(time)} · {fileCount > 0 ? counted(fileCount, "file") : "late"} · {session}
        </span>
      </span>
      <span class="detail">{number(durationMs)} ms</span>
    </>
  );
}

function Details({ rows, text }: CheckEntry): JSX.Element {
  return (
    <div class="inset">
      <dl class="facts">
        {rows.map(({ name, status, detail }) => (
          <div key={name}>
            <dt>
              <Icon name={ICONS[status]} kind={ICONS[status]} />
              {name}
            </dt>
            <dd>
              {status} <span class="detail">{detail}</span>
            </dd>
          </div>
        ))}
      </dl>
      <p class="note">{text ? "The model was told:" : "The model was told nothing."}</p>
      {text && <pre>{text}</pre>}
    </div>
  );
}
