/** For each node, the nodes that it points at. Every one of those is a key too. */
export type Graph = ReadonlyMap<string, readonly string[]>;

/** The groups of nodes that all reach one another, each after all the groups that it points at (Kosaraju's method). */
export function components(graph: Graph): string[][] {
  const reversed = new Map([...graph.keys()].map((node): [string, string[]] => [node, []]));
  for (const [node, targets] of graph) for (const target of targets) reversed.get(target)?.push(node);
  const [ordered, grouped] = [new Set<string>(), new Set<string>()];
  const order = [...graph.keys()].flatMap((node) => postOrder(reversed, node, ordered));
  return order
    .reverse()
    .map((node) => postOrder(graph, node, grouped).sort())
    .filter((group) => group.length > 0);
}

/** The components with more than one node, the largest first. */
export function cyclesOf(graph: Graph): string[][] {
  return components(graph)
    .filter((group) => group.length > 1)
    .sort((a, b) => b.length - a.length);
}

/** Each node's layer: 0 if it points at nothing outside its component, else one above the highest that it does. */
export function layersOf(graph: Graph): Map<string, number> {
  const layers = new Map<string, number>();
  for (const group of components(graph)) {
    const targets = group.flatMap((node) => graph.get(node) ?? []);
    const layer = targets.reduce((highest, target) => Math.max(highest, (layers.get(target) ?? -1) + 1), 0);
    for (const node of group) layers.set(node, layer);
  }
  return layers;
}

/** A shortest way from the first node of a cycle back to it, with that node at both ends. */
export function loopIn(graph: Graph, cycle: readonly string[]): string[] {
  const [start = ""] = cycle;
  const members = new Set(cycle);
  const ways = new Map([[start, [start]]]);
  for (const [node, way] of ways) {
    for (const target of graph.get(node) ?? []) {
      if (target === start) return [...way, start];
      if (members.has(target) && !ways.has(target)) ways.set(target, [...way, target]);
    }
  }
  return [];
}

/** Keeps its own stack, because a chain of imports can be longer than the call stack is deep. */
function postOrder(graph: Graph, start: string, seen: Set<string>): string[] {
  const finished: string[] = [];
  const stack: { node: string; next: number }[] = [];
  const enter = (node: string): void => {
    if (!seen.has(node)) stack.push({ node, next: 0 });
    seen.add(node);
  };
  enter(start);
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const target = graph.get(top.node)?.[top.next++];
    if (target !== undefined) enter(target);
    else {
      finished.push(top.node);
      stack.pop();
    }
  }
  return finished;
}
