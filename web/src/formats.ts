/** Times, sizes and languages, as the reader's own language writes them. */
import type { Job } from './api'
import { language } from './words'

export const NANOS = 1e9
export const LANGUAGES =
  'zh zh-Hant en ja ko de fr es pt pt-BR it nl ru uk pl cs sk hu ro bg el tr sv da no fi vi id ms sw'.split(' ')

export function clock(nanos: number): string {
  const seconds = Math.max(0, Math.floor(nanos / NANOS))
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60]
  const two = (value: number) => String(value).padStart(2, '0')
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`
}

export const clockIn = (job: Job, time: number) => clock(time - (job.upload.span?.start ?? 0))

export function bytes(count: number): string {
  const [unit, size] = count >= 1e9 ? ['gigabyte', 1e9] : count >= 1e6 ? ['megabyte', 1e6] : ['kilobyte', 1e3]
  return (count / size).toLocaleString(language.value, { style: 'unit', unit, maximumFractionDigits: 1 })
}

export const day = (time: string) => new Date(time).toLocaleDateString(language.value, { dateStyle: 'medium' })

export const languageName = (tag: string) =>
  new Intl.DisplayNames(language.value, { type: 'language' }).of(tag === 'zh' ? 'zh-Hans' : tag) ?? tag

/** The language that this browser last translated a course into. */
export const usualTarget = {
  of: (courseId: string) => localStorage.getItem(`target:${courseId}`),
  set: (courseId: string, tag: string) => localStorage.setItem(`target:${courseId}`, tag),
}
