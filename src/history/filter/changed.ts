import { identical } from '../../values/equal.ts';
import { MISSING, valueAt, type Path } from '../../values/path.ts';
import { lookUp, placesAt } from '../../values/reach.ts';
import { chanceSlide } from '../chance-slide.ts';
import { INSERT, NUMBER, REMOVE } from '../change-log.ts';
import type { History } from '../history.ts';
import { conditionTest, type Condition } from './condition.ts';

/**
 * Whether a position changed the value at `path`, or something in it. With a condition, the value that it left there
 * must meet that. An element that only slid along its array has not changed, unless that may be a `chanceSlide`.
 */
export function changedTest(history: History, path: Path, condition?: Condition): (position: number) => boolean {
  const keys = history.log.keysOf(path);
  const meets = condition && conditionTest(condition);
  const { changeStarts } = history.stepIndex;

  const written = (change: number): boolean => {
    const { op, path: place, before, after } = history.change(change);
    const rest = path.slice(place.length);
    const then = op === 'insert' ? MISSING : before;
    const now = op === 'remove' ? MISSING : after;
    if (!meets) return !identical(lookUp(then, rest), lookUp(now, rest));
    return placesAt(now, rest).some(({ path: at, value }) => meets(value) && !identical(value, valueAt(then, at)));
  };

  return (position) => {
    const { log } = history;
    let grown = 0;
    let size = NaN;
    const end = changeStarts.at(position + 1);
    for (let change = changeStarts.at(position); (change = log.seek(change, end, keys)) < end; change++) {
      const relation = log.relation(change, keys);
      const slide = chanceSlide(history, change, path, keys);
      if (slide) {
        const now = slide.after[slide.index];
        if (!identical(slide.before[slide.index], now) && (meets?.(now) ?? true)) return true;
      }
      if (relation === 'shift') continue;
      const flags = log.flags.at(change);
      if (relation === 'size') {
        grown += flags & INSERT ? 1 : -1;
        size = log.amounts.at(change);
      } else if (relation !== 'above' && !meets) return true;
      else if (relation === 'at' && flags & NUMBER) {
        if (meets!(log.amounts.at(change))) return true;
      } else if (relation !== 'under' && !(meets && flags & REMOVE) && written(change)) return true;
    }
    return grown !== 0 && (meets?.(size) ?? true);
  };
}
