import { render } from "preact";
import { Diagnostics } from "./diagnostics/diagnostics.tsx";
import { IndexTab } from "./index/index-tab.tsx";
import { Monitor } from "./monitor/monitor.tsx";
import { Sessions } from "./sessions.tsx";
import { Tabs } from "./tabs.tsx";
import "@vscode/codicons/dist/codicon.css";
import "./main.css";
import "./controls.css";
import "./lists.css";
import "./charts.css";

const PANES = [
  { title: "Diagnostics", content: () => <Diagnostics /> },
  { title: "Index", content: () => <IndexTab /> },
  { title: "Sessions", content: () => <Sessions /> },
  { title: "Monitor", content: () => <Monitor /> },
];

render(
  <main>
    <h1 class="unseen">Pi Hub</h1>
    <Tabs label="Pi Hub" panes={PANES} kind="tabs" />
  </main>,
  document.body,
);
