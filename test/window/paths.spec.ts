import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './debugger.ts';

test('a key that is typed in quotes has its writer, and its row in State', async ({ vera }) => {
  const trace = join(vera.folder, 'stock.vera.jsonl');
  writeFileSync(
    trace,
    `{"format":"vera-trace","version":1,"game":"shop","seed":"0","generator":"chacha8","rng":0,"state":{"stock":{"7":0}}}
    {"turn":0,"rng":0,"calls":[],"effects":[{"effect":{"type":"Shop.Stock"},"call":null,"changes":[["set",["stock",7],0,2]]}]}`,
  );
  await vera.open([trace]);
  await vera.goTo('1');
  await vera.tab('Why');
  await vera.add('Why a path', 'stock["7"]');
  await expect(vera.group('Writes, newest first')).toContainText('Shop.Stock');
  await vera.button('Show in State').click();
  await expect(vera.selected('Inspector').filter({ has: vera.button('stock[7] is 2. Why?') })).toBeVisible();
});
