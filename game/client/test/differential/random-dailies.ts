// Plays each date's daily GAMES times at random, as the page would, and prints each game as a JSON
// line: its board, its record, and this engine's verdict. tests/differential/ reads them.
//
//   tsx test/differential/random-dailies.ts GAMES DATE...

import { makeDaily } from "../../src/engine/daily/board.ts";
import type { Action } from "../../src/engine/rules.ts";
import { certainCells } from "../../src/engine/solver/certain.ts";
import { Stream } from "../../src/engine/streams.ts";
import { Clock } from "../../src/play/clock.ts";
import { DailySession } from "../../src/play/daily/session.ts";
import { verifyRecord } from "../../src/verify/verify.ts";

const [games, ...dates] = process.argv.slice(2);
const stream = new Stream("dailies");
const pick = <T>(items: readonly T[]) => items[stream.below(items.length)];

/** Plays to the win. Each move is a lapse, which may be any move at all, with this chance. */
function play(session: DailySession, lapses: number): void {
  const { field, referee } = session;
  const cells = [...field.open.keys()];
  let ms = 0;
  const make = (action: Action, cell: number) => {
    if (!session.over) session.apply({ ms, action, cell });
    ms += pick([40, 700, 5000]);
  };

  make("dig", session.deal.first);
  while (!session.over) {
    const hidden = cells.filter((cell) => !field.open[cell]);
    const cell = pick(hidden);
    const number = field.neighbours[cell].find((other) => field.open[other]);
    const roll = stream.draw();
    if (stream.draw() >= lapses) {
      const safe = pick(certainCells(referee.position())?.safe ?? hidden);
      make(field.flagged[safe] ? "flag" : "dig", safe);
    } else if (roll < 0.3) make("dig", cell);
    else if (roll < 0.5) make(pick(["flag", "dig"] as const), pick([cell, ...field.exploded]));
    else if (number !== undefined) {
      // Flag as many neighbours as the number shows, rightly or not, and chord.
      const around = field.neighbours[number].filter((other) => !field.open[other]);
      stream.shuffle(around);
      for (const other of around.slice(0, field.numbers[number])) make("flag", other);
      make("chord", number);
    }
  }
}

for (const date of dates) {
  const daily = await makeDaily(date);
  const { seed, first, bbbv, game } = daily;
  const board = { game: game.id, seed, first, bbbv, mines: daily.mines.toSorted((a, b) => a - b) };
  for (let count = 0; count < Number(games); count++) {
    const session = new DailySession(daily, new Clock(Date.parse(date)));
    play(session, [0, 0.1, 0.4, 0.8][count % 4]);
    const { record, field } = session;
    const verdict = await verifyRecord(record, null, new Set());
    console.log(JSON.stringify({ board, record, verdict, minesHit: field.exploded.length }));
  }
}
