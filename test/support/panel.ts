// Drives the panel in a real editor.
import axe from "axe-core";
import type { Workbench } from "./workbench.ts";

/** Clicks a tab, and then one of its views unless the panel is wide enough to show that one anyway. */
export async function showView({ panel }: Workbench, tab: string, view?: string) {
  await panel.getByRole("tab", { name: tab, exact: true }).click();
  if (!view) return;
  const name = { name: view, exact: true };
  await panel.getByRole("tab", name).or(panel.getByRole("heading", name)).click();
}

export async function useTheme(workbench: Workbench, name: string, bodyClass: string) {
  await workbench.run("Preferences: Color Theme");
  await workbench.page.getByPlaceholder(/Select Color Theme/).fill(name);
  await workbench.pick(name);
  await workbench.panel.locator(`body.${bodyClass}`).waitFor();
}

/** What axe finds wrong. The page is transparent, so for that time it gets the colour that the editor puts behind it. */
export async function accessibilityFaults({ panel }: Workbench, background: string): Promise<string[]> {
  const body = panel.locator("body");
  const frame = await (await body.elementHandle()).ownerFrame();
  if (!(await frame.evaluate("'axe' in window"))) await frame.evaluate(axe.source);
  return body.evaluate(async ({ style }, colour) => {
    style.background = `var(--vscode-${colour}-background)`;
    const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
    style.background = "";
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
  }, background);
}
