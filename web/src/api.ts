/** The gateway's REST API, typed from its OpenAPI description. */
import createClient from 'openapi-fetch'
import type { components, paths } from './schema'

export type Shapes = components['schemas']
export type Job = Shapes['Job']
export type Course = Shapes['Course']
export type Block = Shapes['BlockView']
export type Box = Shapes['Box']

/** The gateway takes a cookie only with this header, which another site cannot send. */
export const PROOF = { 'X-Requested-With': 'studio' }

export const api = createClient<paths>({ headers: PROOF })

/** Options that send a file as the body itself. */
export const asFile = (file: File) => ({
  body: file as unknown as string,
  bodySerializer: (body: unknown) => body,
  headers: { 'Content-Type': 'application/octet-stream' },
})

export class Problem extends Error {
  constructor(
    readonly kind: string,
    message: string,
  ) {
    super(message)
  }
}

export const isKind = (error: unknown, kind: string) => error instanceof Problem && error.kind === kind

/** From an answer's body, which a proxy's own failure leaves without a kind. */
export function problemOf(status: number, body: unknown): Problem {
  const known = body as Partial<Shapes['Problem']> | null
  if (known?.kind) return new Problem(known.kind, known.message ?? '')
  return new Problem(status === 413 ? 'TooLarge' : 'Unreachable', '')
}

/** A call's data. Its failure is thrown as a `Problem`. */
export async function must<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const answer = await call.catch(() => Promise.reject(new Problem('Unreachable', '')))
  if (!answer.response.ok) throw problemOf(answer.response.status, answer.error)
  return answer.data as T
}

export const ofJob = (job_id: string) => ({ params: { path: { job_id } } })
export const ofCourse = (course_id: string) => ({ params: { path: { course_id } } })

export const isActive = (job: Job) => job.state === 'queued' || job.state === 'running'
export const isRendered = (job: Job) => job.revision > 0 && job.rendered_revision === job.revision

export const pictureUrl = (jobId: string, time: number, which: 'before' | 'after', query = '') =>
  `/api/jobs/${jobId}/keyframes/${time}/pictures/${which}${query && `?${query}`}`

export const mediaUrl = (job: Job, which: 'source' | 'output') =>
  `/api/jobs/${job.id}/media/${which}${which === 'output' ? `?revision=${job.rendered_revision}` : ''}`
