/** How often a hint at a hard moment names a pattern: `npx tsx bench/patterns.ts`. */

import { Field } from "../src/engine/rules.ts";
import { explainSafeCell } from "../src/play/explanation.ts";
import { hardMoments } from "../test/engine/fixtures.ts";

const BOARDS = 60;

for (const id of ["pure-320-62", "hard-160-28-600", "pure-16x14-40", "pure-30x16-99"]) {
  const names = [...hardMoments(id, BOARDS)].map(
    (position) => explainSafeCell(position, new Field(position.neighbours, []), 40).pattern,
  );
  const shares = [...new Set(names)].sort().map((name) => {
    const share = names.filter((other) => other === name).length / names.length;
    return `${name ?? "no name"} ${(100 * share).toFixed(1)}%`;
  });
  console.log(`${id}, ${names.length} hard moments: ${shares.join(", ")}`);
}
