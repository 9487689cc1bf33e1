<script lang="ts">
  import { formatValue } from '../../../src/values/format.ts';
  import { useSession } from '../../state/context.ts';
  import { cursorText, shortened } from '../../state/words.ts';
  import ActionButton from '../../widgets/ActionButton.svelte';
  import Capped from '../../widgets/Capped.svelte';
  import Empty from '../../widgets/Empty.svelte';
  import EnlargeButton from '../../widgets/EnlargeButton.svelte';
  import Guarded from '../../widgets/Guarded.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import UndoneNote from '../../widgets/UndoneNote.svelte';
  import Grid from './Grid.svelte';
  import PickBar from './PickBar.svelte';
  import Shapes from './Shapes.svelte';
  import Target from './Target.svelte';
  import Zones from './Zones.svelte';

  const BEFORE = 'The step failed and was undone, so this is the game before it.';
  const session = useSession();
  const { game, storedViews } = $derived(session.info);
  const scene = $derived(session.scene.value);
  const view = $derived(session.board.view);
  /** The moment of the picture on show, which a slow view keeps behind the cursor. */
  const at = $derived(session.scene.args?.[1] ?? session.sceneCursor);
  /** A board that is no wider than it is high leaves room at its side. */
  const upright = $derived(view?.kind === 'grid' && view.rows.every((row) => row.length <= view.rows.length + 2));
  const outcome = $derived(scene?.outcome ?? null);
  const problem = $derived(session.scene.problem ?? scene?.viewProblem);
  const { board } = session;
  let pane: HTMLElement;

  /** Takes the focus to the next thing that a move can go on with, so that Enter picks it. */
  const focusLit = (direction: 1 | -1) => ({
    enabled: () => board.lit.size + board.others.length > 0,
    run() {
      const stops = [...pane.querySelectorAll<HTMLElement>('.others button, .lit')];
      const at = stops.indexOf(document.activeElement as HTMLElement);
      stops.at((at < 0 && direction < 0 ? -1 : at + direction) % stops.length)?.focus({ focusVisible: true });
    },
  });
  session.workspace.actions.provide({ 'next-lit': focusLit(1), 'previous-lit': focusLit(-1) });
</script>

<section class="column grow" aria-label="Game" bind:this={pane}>
  {#if board.moves}<PickBar />{/if}
  <div class="row head">
    <h2 class="caption">Game</h2>
    {#if outcome !== null}
      <p class="outcome small" role="status" aria-label="Outcome">
        <strong>Outcome</strong>
        {typeof outcome === 'string' ? shortened(outcome, 200) : formatValue(outcome, 200)}
      </p>
    {/if}
    <span class="row at dim small">
      {storedViews && at.step > 0 ? 'after' : 'at'}
      {cursorText(at)}<EnlargeButton pane="Game" action="enlarge-game" />
    </span>
  </div>
  <UndoneNote
    inside={storedViews ? BEFORE : 'Undone: the step failed, so the game did not stay like this.'}
    after={BEFORE}
  />
  <ProblemBox problem={scene?.outcomeProblem} />
  <div class="room">
    <div class={['scene', { upright }]}>
      <Guarded>
        {#if !game && !storedViews}
          <Empty title="The view needs the game">
            Opening a {session.fileKind} never runs code by itself.
            {#snippet next()}<ActionButton action="choose-game">Choose the game…</ActionButton>{/snippet}
          </Empty>
        {:else if problem}<ProblemBox {problem} />
        {:else if view?.kind === 'grid'}<Grid {view} />
        {:else if view?.kind === 'zones'}<Zones {view} />
        {:else if view?.kind === 'shapes'}<Shapes {view} />
        {:else if game && !game.hasView}
          <Empty title="This game has no view">
            Add <code>view</code> to the game to see a picture here.
            {#snippet next()}<ActionButton action="show-state" />{/snippet}
          </Empty>
        {/if}
        {#if view?.stats?.length}<div class="row stats small">
            <Capped items={view.stats} first={24} keyOf={({ label }) => label}>
              {#snippet item({ label, value, path })}
                <Target target={{ path }} name="{label} {value}" look="stat">
                  <span class="dim">{label}</span>
                  {value}
                </Target>
              {/snippet}
            </Capped>
          </div>{/if}
      </Guarded>
    </div>
  </div>
</section>

<style>
  section {
    /* Marks on a grid or on shapes, whose ground is dark in both themes. */
    --board-lit: #6ff0a6;
    --board-chosen: #7fb2ff;
    --board-changed: #ffd866;
    position: relative;
  }
  .head {
    flex: none;
    justify-content: space-between;
    min-height: 33px;
    padding: 3px 8px 3px 14px;
  }
  .outcome {
    padding: 2px 8px;
    border-radius: 6px;
    background: var(--selected);
    overflow-wrap: anywhere;
  }
  strong {
    font-weight: 650;
  }
  .at {
    flex: none;
    gap: 4px;
  }
  .room {
    flex: 1;
    container-type: size;
  }
  .scene {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .stats {
    flex-wrap: wrap;
    flex: none;
    max-height: 30%;
    padding: 4px 14px 5px;
    overflow: auto;
    gap: 0 12px;
  }
  .stats :global(.stat) {
    max-width: 220px;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .stats :global(.changed) {
    margin: 0 -4px;
    padding: 0 4px;
    border-radius: 4px;
    outline: 1px dashed var(--warn);
    outline-offset: -1px;
    background: var(--warn-ground);
  }
  .stats :global(button.stat:hover) {
    text-decoration: underline;
  }
  @container (max-height: 240px) and (min-aspect-ratio: 2) {
    .upright {
      flex-direction: row;
      padding-bottom: 4px;
    }
    .upright .stats {
      align-content: start;
      width: 45%;
      max-height: none;
      padding: 0 14px 0 0;
    }
    .upright .stats :global(.stat) {
      flex: 100%;
      white-space: normal;
    }
  }
</style>
