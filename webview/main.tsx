import { type JSX, render } from "preact";
import { useEffect } from "preact/hooks";
import { TABS, type Tab } from "../src/vscode/panel/messages.ts";
import { Diagnostics } from "./diagnostics.tsx";
import { send, useKept } from "./host.ts";
import { IndexTab } from "./index-tab.tsx";
import "./main.css";

const PAGES: Record<Tab, { title: string; Page(): JSX.Element | null }> = {
  diagnostics: { title: "Diagnostics", Page: Diagnostics },
  index: { title: "Index", Page: IndexTab },
};

function Panel(): JSX.Element {
  const [kept, setTab] = useKept<Tab>("tab", "diagnostics");
  const tab = TABS.includes(kept) ? kept : "diagnostics";
  useEffect(() => send({ type: "show", tab }), [tab]);
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    const next = step && TABS.at((TABS.indexOf(tab) + step) % TABS.length);
    if (!next) return;
    setTab(next);
    document.getElementById(next)?.focus();
  };
  const { Page } = PAGES[tab];
  return (
    <main>
      <div class="tabs" role="tablist" aria-label="Pi Hub" onKeyDown={onKeyDown}>
        {TABS.map((name) => (
          <button
            key={name}
            id={name}
            type="button"
            role="tab"
            aria-selected={name === tab}
            tabIndex={name === tab ? 0 : -1}
            onClick={() => setTab(name)}
          >
            {PAGES[name].title}
          </button>
        ))}
      </div>
      <div class="page" role="tabpanel" aria-labelledby={tab}>
        <Page />
      </div>
    </main>
  );
}

render(<Panel />, document.body);
