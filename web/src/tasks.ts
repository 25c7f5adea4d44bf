/** Calls as a page makes them: with a busy state, a failure in words, and repetition while something is running. */
import { message } from 'ant-design-vue'
import { onScopeDispose, ref, shallowRef } from 'vue'
import { Problem } from './api'
import { language, t, type Word, words } from './words'

const POLL_MS = 1000
/** Colleagues add and approve lectures too. */
const IDLE_POLL_MS = 15_000
const TOAST_SECONDS = 6

/** The server explains in English, so in Chinese its words follow a heading for their kind. */
export function explain(error: unknown): string {
  if (!(error instanceof Problem)) return String(error)
  const heading = t((error.kind in words ? error.kind : 'ServiceFault') as Word)
  if (!error.message) return heading
  return language.value === 'en'
    ? error.message[0]!.toUpperCase() + error.message.slice(1)
    : `${heading}：${error.message}`
}

/** Runs one action at a time. Its failure is a toast, unless the form shows `failure` itself. */
export function useTask(options = { toast: true }) {
  const busy = ref(false)
  const failure = ref('')
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (busy.value) return
    busy.value = true
    failure.value = ''
    try {
      await work()
    } catch (error) {
      failure.value = explain(error)
      if (options.toast) message.error(failure.value, TOAST_SECONDS)
    } finally {
      busy.value = false
    }
  }
  return { busy, failure, run }
}

/** Loads at once. With `isMoving` it keeps loading: often while that holds, and seldom otherwise. */
export function useLoaded<T>(load: () => Promise<T>, isMoving?: (value: T) => boolean) {
  const value = shallowRef<T>()
  const error = shallowRef<unknown>()
  let timer: number | undefined
  let latest = 0
  async function reload(): Promise<void> {
    const turn = ++latest
    clearTimeout(timer)
    try {
      const loaded = await load()
      if (turn !== latest) return
      value.value = loaded
      error.value = undefined
    } catch (caught) {
      if (turn !== latest) return
      error.value = caught
    }
    if (isMoving) timer = setTimeout(reload, value.value && isMoving(value.value) ? POLL_MS : IDLE_POLL_MS)
  }
  onScopeDispose(() => {
    latest++
    clearTimeout(timer)
  })
  void reload()
  return { value, error, reload }
}
