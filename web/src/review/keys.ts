/** The review's keyboard. */
import { onMounted, onUnmounted } from 'vue'
import type { Word } from '../words'
import type { Review } from './review'

export const KEYS: [string[], Word][] = [
  [['←', '→'], 'keyKeyframes'],
  [['↑', '↓'], 'keyBlocks'],
  [['F', 'Shift F'], 'keyFlags'],
  [['Enter'], 'keyEdit'],
  [['Esc'], 'keyLeave'],
  [['A'], 'approveNext'],
  [['Ctrl Z'], 'undo'],
]

const FIELDS = 'textarea, input:not([type=checkbox])'
const OWN_KEYS = '[role=dialog], [role=menu], [role=tooltip]'

export function useKeys(review: Review, escape: () => void): void {
  const actions: Record<string, () => unknown> = {
    ArrowLeft: () => review.stepKeyframe(-1),
    ArrowRight: () => review.stepKeyframe(1),
    ArrowUp: () => review.stepBlock(-1),
    ArrowDown: () => review.stepBlock(1),
    f: () => review.stepFlag(1),
    'Shift f': () => review.stepFlag(-1),
    a: () => review.approveAndGoOn(),
    'Ctrl z': () => review.undo(),
    Enter: () => document.getElementById('translation')?.focus(),
  }

  function press(event: KeyboardEvent): void {
    const target = event.target as HTMLElement
    if (event.isComposing || target.closest(OWN_KEYS)) return
    if (event.key === 'Escape') {
      target.blur()
      return escape()
    }
    const stepsBlock = event.altKey && (event.key === 'ArrowUp' || event.key === 'ArrowDown')
    if (!stepsBlock && (event.altKey || target.matches(FIELDS))) return
    if (event.key === 'Enter' && target.matches('button, a')) return
    // A key that is held down must not approve, or undo, a whole lecture.
    if (event.repeat && !event.key.startsWith('Arrow')) return
    const held = (event.ctrlKey || event.metaKey ? 'Ctrl ' : '') + (event.shiftKey ? 'Shift ' : '')
    const action = actions[held + (event.key.length === 1 ? event.key.toLowerCase() : event.key)]
    if (!action) return
    event.preventDefault()
    action()
  }

  onMounted(() => addEventListener('keydown', press))
  onUnmounted(() => removeEventListener('keydown', press))
}
