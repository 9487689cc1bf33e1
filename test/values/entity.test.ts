import { describe, expect, it } from 'vitest';
import { followPath, sameEntityElsewhere } from '../../src/values/entity.ts';
import { parsePath } from '../../src/values/parse-path.ts';
import { formatPath } from '../../src/values/path.ts';

function follow(before: unknown, after: unknown, path: string): string | undefined {
  const place = followPath(before, after, parsePath(path));
  return place && formatPath(place);
}

const rat = { id: 1, kind: 'rat', hp: 3 };
const wolf = { id: 2, kind: 'wolf', hp: 9 };

describe('following a path to another state', () => {
  it('follows an id within its list and into another, and loses one that is gone', () => {
    const before = { foes: [rat, wolf], tamed: [] };
    expect(follow(before, { foes: [{ ...wolf, hp: 1 }], tamed: [] }, 'foes[1].hp')).toBe('foes[0].hp');
    expect(follow(before, { foes: [rat], tamed: [{ ...wolf, loyal: true }] }, 'foes[1].hp')).toBe('tamed[0].hp');
    expect(follow(before, { foes: [wolf], tamed: [] }, 'foes[0].hp')).toBeUndefined();
  });

  it('does not take another kind of thing with the same id', () => {
    expect(sameEntityElsewhere(rat, { id: 1, kind: 'potion', hp: 3 })).toBe(false);
    expect(sameEntityElsewhere(rat, { id: 1, weight: 2, price: 4 })).toBe(false);
    const bestiary = [rat];
    expect(follow({ foes: [rat], bestiary }, { foes: [], bestiary }, 'foes[0].hp')).toBeUndefined();
  });

  it('knows an element with no id by its content, and twins by their order', () => {
    const [axe, bow] = [{ name: 'axe' }, { name: 'bow' }];
    expect(follow({ bag: [axe, bow] }, { bag: [bow] }, 'bag[1].name')).toBe('bag[0].name');
    expect(follow({ bag: [axe, bow] }, { bag: [bow] }, 'bag[0].name')).toBeUndefined();
    expect(follow({ bag: [axe, bow, bow] }, { bag: [bow, bow] }, 'bag[2].name')).toBe('bag[1].name');
    expect(follow({ bag: [axe, bow] }, { bag: [axe, { ...bow, worn: 1 }] }, 'bag[1].name')).toBe('bag[1].name');
  });

  it('follows a bare id in a pile, and keeps the index of a cell or a score', () => {
    expect(follow({ hand: ['a', 'b'] }, { hand: ['b', 'c'] }, 'hand[1]')).toBe('hand[0]');
    expect(follow({ hand: [4, 7] }, { hand: [7] }, 'hand[1]')).toBe('hand[0]');
    expect(follow({ scores: [3, 5] }, { scores: [5, 7] }, 'scores[1]')).toBe('scores[1]');
    expect(follow({ row: ['.', 'K', '.'] }, { row: ['K', '.', '.'] }, 'row[1]')).toBe('row[1]');
  });

  it('follows what a field holds only on the way to something inside it', () => {
    const [before, after] = [
      { pet: rat, pen: [] },
      { pet: wolf, pen: [rat] },
    ];
    expect(follow(before, after, 'pet.hp')).toBe('pen[0].hp');
    expect(follow(before, after, 'pet')).toBe('pet');
    expect(follow(before, after, 'score')).toBe('score');
  });
});
