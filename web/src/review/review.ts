/** The state of one lecture's review, and all that a reviewer can do to it. */
import { message } from 'ant-design-vue'
import { computed, reactive, ref, shallowRef } from 'vue'
import { api, asFile, type Box, isKind, type Job, must, ofCourse, ofJob, pictureUrl, type Shapes } from '../api'
import { useTask } from '../tasks'
import { t } from '../words'
import { shares } from './boxes'
import { begin, changes, type Correction, isChanged } from './corrections'

type View = Shapes['KeyframeView']
export type Review = ReturnType<typeof useReview>

export function useReview(job: Job) {
  const outline = shallowRef<Shapes['Outline']>()
  const regions = shallowRef<Shapes['Region'][]>([])
  /** The keyframe that was asked for. `view` follows once it has loaded. */
  const time = ref<number>()
  const view = shallowRef<View>()
  const trackId = ref<number>()
  const error = shallowRef<unknown>()
  const corrections = reactive(new Map<number, Correction>())
  const { busy, run } = useTask()

  const keyframes = computed(() => outline.value?.keyframes ?? [])
  const index = computed(() => keyframes.value.findIndex((each) => each.time === time.value))
  const block = computed(() => view.value?.blocks.find((each) => each.track_id === trackId.value))
  const correction = computed(() => block.value && (corrections.get(block.value.track_id) ?? begin(block.value)))
  const unapproved = computed(() => keyframes.value.filter((each) => !each.picture_approved || !each.wording_approved))
  const at = (when: number) => ({ job_id: job.id, time: when })
  let latest = 0

  async function loadOutline(): Promise<void> {
    const [loaded, ignored] = await Promise.all([
      must(api.GET('/api/jobs/{job_id}/outline', ofJob(job.id))),
      must(api.GET('/api/courses/{course_id}/regions', ofCourse(job.course_id))),
    ])
    adopt(loaded)
    regions.value = ignored
  }

  /** A slow answer must not replace a later one. */
  function adopt(loaded: Shapes['Outline']): void {
    if (loaded.revision >= (outline.value?.revision ?? 0)) outline.value = loaded
  }

  /** Load everything again, and stay where we are if that place still exists. */
  async function refresh(wanted = time.value): Promise<void> {
    const turn = latest
    try {
      await loadOutline()
      error.value = undefined
    } catch (caught) {
      error.value = caught
      return
    }
    const keyframe = keyframes.value.find((each) => each.time === wanted) ?? keyframes.value[0]
    if (keyframe && turn === latest) await open(keyframe.time, trackId.value)
  }

  async function open(when: number, wanted?: number | 'last'): Promise<void> {
    const turn = ++latest
    time.value = when
    try {
      const loaded = await must(api.GET('/api/jobs/{job_id}/keyframes/{time}', { params: { path: at(when) } }))
      if (turn !== latest) return
      show(loaded, wanted)
      if (isNews(loaded)) await loadOutline()
    } catch (caught) {
      if (turn === latest) error.value = caught
    }
  }

  /** Whether a colleague has edited, or drawing has found a doubt, since the outline was loaded. */
  function isNews(loaded: View): boolean {
    const known = keyframes.value[index.value]
    const flagged = loaded.blocks.filter((each) => each.doubts.length && known?.track_ids.includes(each.track_id))
    return loaded.revision !== outline.value?.revision || flagged.length !== known?.flagged_track_ids.length
  }

  function show(loaded: View, wanted?: number | 'last'): void {
    const shown = loaded.blocks.map((each) => each.track_id)
    const own = keyframes.value[index.value]?.track_ids ?? []
    view.value = loaded
    error.value = undefined
    trackId.value = wanted === 'last' ? shown.at(-1) : wanted && shown.includes(wanted) ? wanted : (own[0] ?? shown[0])
  }

  function preload(): void {
    const [keyframe, revision] = [keyframes.value[index.value + 1], view.value?.revision]
    if (!keyframe) return
    new Image().src = pictureUrl(job.id, keyframe.time, 'before')
    new Image().src = pictureUrl(job.id, keyframe.time, 'after', `revision=${revision}`)
  }

  function stepKeyframe(step: number, wanted?: 'last'): void {
    const keyframe = keyframes.value[index.value + step]
    if (keyframe) void open(keyframe.time, wanted)
  }

  function stepBlock(step: number): void {
    if (!view.value || view.value.time !== time.value) return
    const following = view.value.blocks[view.value.blocks.indexOf(block.value!) + step]
    if (following) trackId.value = following.track_id
    else stepKeyframe(step, step < 0 ? 'last' : undefined)
  }

  /** Round the whole lecture. Each flagged track is met once, in the keyframe that first shows it. */
  function stepFlag(step: 1 | -1): void {
    const own = keyframes.value[index.value]?.track_ids.indexOf(trackId.value ?? 0) ?? -1
    const flags = keyframes.value.flatMap((keyframe, number) =>
      keyframe.flagged_track_ids.map((id) => ({
        time: keyframe.time,
        id,
        ahead: number - index.value || keyframe.track_ids.indexOf(id) - own,
      })),
    )
    const flag =
      step > 0
        ? (flags.find((each) => each.ahead > 0) ?? flags[0])
        : (flags.findLast((each) => each.ahead < 0) ?? flags.at(-1))
    if (flag) void open(flag.time, flag.id)
  }

  function correct(change: Partial<Correction>): void {
    const changed = { ...correction.value!, ...change }
    if (isChanged(changed)) corrections.set(changed.base.track_id, changed)
    else corrections.delete(changed.base.track_id)
  }

  /** Takes an edit's answer, unless the reviewer has moved on meanwhile. */
  function take(answer: { outline: Shapes['Outline']; keyframe: View }, wanted = trackId.value): void {
    adopt(answer.outline)
    if (answer.keyframe.time !== time.value) return
    latest++
    show(answer.keyframe, wanted)
  }

  const save = (extra: Partial<Shapes['BlockEdit']> = {}) =>
    run(async () => {
      const sent = correction.value
      if (!sent || !(isChanged(sent) || Object.keys(extra).length)) return
      const { track_id, version } = sent.base
      const body = { version, everywhere: false, ...changes(sent), ...extra }
      const typed = corrections.get(track_id)
      try {
        const params = { path: { ...at(view.value!.time), track_id } }
        const answer = await must(api.PATCH('/api/jobs/{job_id}/keyframes/{time}/blocks/{track_id}', { params, body }))
        const [since, base] = [
          corrections.get(track_id),
          answer.keyframe.blocks.find((each) => each.track_id === track_id),
        ]
        // What was typed while it was being saved is a new correction, of the saved block.
        if (since && since !== typed && base) corrections.set(track_id, { ...since, base })
        else corrections.delete(track_id)
        take(answer)
      } catch (caught) {
        if (!isKind(caught, 'ConflictError')) throw caught
        await refresh()
        // The editor shows a conflict that has typing at stake.
        if (!typed || block.value?.version === version) throw caught
      }
    })

  const undo = () =>
    run(async () => {
      if (!outline.value?.can_undo) return
      const undone = await must(api.POST('/api/jobs/{job_id}/undo', ofJob(job.id))).catch(afterRefresh)
      adopt(undone.outline)
      await open(undone.time, undone.track_id)
      message.info(t('undone'))
    })

  async function afterRefresh(caught: unknown): Promise<never> {
    await refresh()
    throw caught
  }

  async function approve(seen: { time: number; version: string }[], verdict: { picture?: boolean; wording?: boolean }) {
    const unsaved =
      seen.length > 1 ? corrections.size : view.value?.blocks.some((each) => corrections.has(each.track_id))
    if (unsaved && (verdict.picture || verdict.wording)) throw t('saveFirst')
    const body = { keyframes: seen.map(({ time, version }) => ({ time, version })), ...verdict }
    const answer = await must(api.POST('/api/jobs/{job_id}/approvals', { ...ofJob(job.id), body })).catch(afterRefresh)
    adopt(answer.outline)
    if (answer.learned) message.success(t('learned', { n: answer.learned }))
  }

  const mark = (verdict: { picture?: boolean; wording?: boolean }) =>
    run(() => approve([view.value!], verdict).then(() => open(time.value!, trackId.value)))

  const approveAndGoOn = () =>
    run(async () => {
      const seen = view.value
      // Only what is on the screen can be approved.
      if (!seen || seen.time !== time.value) return
      await approve([seen], { picture: true, wording: true })
      const following = unapproved.value.find((each) => each.time > seen.time) ?? unapproved.value[0]
      await (following ? open(following.time) : open(seen.time, trackId.value))
    })

  const approveAll = () =>
    run(() => approve(unapproved.value, { picture: true, wording: true }).then(() => open(time.value!, trackId.value)))

  async function addBlock(box: Box, source: string): Promise<void> {
    const params = { path: at(view.value!.time) }
    const answer = await must(api.POST('/api/jobs/{job_id}/keyframes/{time}/blocks', { params, body: { box, source } }))
    take(answer, answer.track_id)
  }

  const ignore = (box: Box) =>
    run(async () => {
      await must(
        api.POST('/api/courses/{course_id}/regions', { ...ofCourse(job.course_id), body: shares(box, job.upload) }),
      )
      await refresh()
      message.success(t('regionAdded'))
    })

  const stopIgnoring = (region_id: string) =>
    run(async () => {
      await must(
        api.DELETE('/api/courses/{course_id}/regions/{region_id}', {
          params: { path: { course_id: job.course_id, region_id } },
        }),
      )
      await refresh()
    })

  async function importScript(file: File): Promise<Shapes['ImportScriptResponse']> {
    const params = { path: { job_id: job.id }, query: { name: file.name } }
    const answer = await must(api.POST('/api/jobs/{job_id}/script', { params, ...asFile(file) }))
    await refresh()
    return answer
  }

  const applyMemory = () =>
    run(async () => {
      const { changed } = await must(api.POST('/api/jobs/{job_id}/memory', ofJob(job.id)))
      await refresh()
      message.success(t('imported', { n: changed }))
    })

  return reactive({
    ...{
      job,
      outline,
      regions,
      time,
      view,
      trackId,
      error,
      corrections,
      busy,
      keyframes,
      index,
      block,
      correction,
      unapproved,
    },
    ...{ run, refresh, open, stepKeyframe, stepBlock, stepFlag, correct, save, undo, mark, approveAndGoOn, approveAll },
    ...{ addBlock, ignore, stopIgnoring, importScript, applyMemory, preload },
  })
}
