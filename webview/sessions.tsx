import type { JSX } from "preact";
import type { PanelSession, SharedSelection } from "../src/vscode/panel/messages.ts";
import { Button, Empty, Icon, Scroller } from "./controls.tsx";
import { send, useFeed, useLatest } from "./host.ts";
import { clock } from "./words.ts";

const STATE_ICONS = { working: "loading codicon-modifier-spin", waiting: "pass", connected: "plug" };
const SELECTION_NOTES = {
  shared: "",
  none: "Nothing is selected. Put the cursor in a file to share it.",
  paused: "Sharing is paused. No session sees your selection.",
  secret: "This file looks secret, so its text is withheld.",
};

export function Sessions(): JSX.Element | null {
  const latest = useLatest("sessions");
  useFeed("sessions");
  if (!latest) return null;
  return (
    <Scroller label="Sessions and selection">
      <div class="sections">
        <section>
          <h2>Connected</h2>
          {latest.sessions.length === 0 ? (
            <Empty>
              No session is connected. Pi connects by itself when it runs in this window's folder.
              <Button run={() => send({ type: "run", command: "piHub.startPi" })}>Start Pi in a Terminal</Button>
              <Button run={() => send({ type: "run", command: "piHub.doctor" })}>Run Doctor</Button>
            </Empty>
          ) : (
            <ul class="plain">
              {latest.sessions.map((session) => (
                <Session key={session.id} {...session} />
              ))}
            </ul>
          )}
        </section>
        <Selection {...latest.selection} />
      </div>
    </Scroller>
  );
}

function Session({
  label,
  program,
  pid,
  folder,
  state,
  getsSelection,
  prompt,
  lastRequest,
}: PanelSession): JSX.Element {
  const facts = {
    Client: `${program}, pid ${pid}`,
    Folder: folder,
    Prompt: prompt,
    Request: lastRequest && `${lastRequest.method} at ${clock(lastRequest.at)}`,
    Selection: getsSelection ? "follows it live" : "does not follow it",
  };
  return (
    <li>
      <div class="line">
        <Icon name={STATE_ICONS[state]} kind={STATE_ICONS[state]} />
        <span class="text">{label}</span>
        <span class="badge">{state}</span>
      </div>
      <dl class="facts inset">
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt class="note">{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
    </li>
  );
}

function Selection({ state, place, text }: SharedSelection): JSX.Element {
  const isSharing = state !== "paused";
  return (
    <section>
      <h2>Shared selection</h2>
      <button
        type="button"
        class="line checkbox"
        role="switch"
        aria-checked={isSharing}
        onClick={() => send({ type: "run", command: "piHub.toggleSharing" })}
      >
        <Icon name={isSharing ? "check" : "blank"} />
        Share the selection
      </button>
      {place && (
        <div class="line" title={place}>
          <Icon name={state === "secret" ? "lock" : "selection"} />
          <span class="text">{place}</span>
        </div>
      )}
      <p class="summary" role="status">
        {SELECTION_NOTES[state]}
      </p>
      {text && <pre class="padded">{text}</pre>}
    </section>
  );
}
