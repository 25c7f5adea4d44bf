/** Uploads go one after another, and carry on while the user moves between pages. */
import { reactive, ref } from 'vue'
import { api, must, Problem, problemOf, PROOF, type Shapes } from './api'
import { account } from './account'

export type Order = Omit<Shapes['NewJob'], 'upload_id' | 'target_language' | 'idempotency_key'> & { targets: string[] }

export interface Transfer {
  id: number
  courseId: string
  file: File
  order: Order
  /** From 0 to 1. */
  sent: number
  uploadId?: string
  error?: unknown
  abort?: () => void
}

export const transfers = reactive<Transfer[]>([])
/** Counts finished transfers, for lists that must then load again. */
export const finished = ref(0)
let lastId = 0
let sending = false

export function enqueue(courseId: string, files: File[], order: Order): void {
  transfers.push(...files.map((file) => ({ id: ++lastId, courseId, file, order, sent: 0 })))
  void drain()
}

export function retry(transfer: Transfer): void {
  Object.assign(transfer, { error: undefined, sent: 0 })
  void drain()
}

export function dismiss(transfer: Transfer): void {
  transfer.abort?.()
  if (transfers.includes(transfer)) transfers.splice(transfers.indexOf(transfer), 1)
}

async function drain(): Promise<void> {
  if (sending) return
  sending = true
  for (let next; (next = transfers.find((each) => !each.error));) {
    try {
      await complete(next)
      dismiss(next)
      finished.value++
    } catch (error) {
      next.error = error
    }
  }
  sending = false
}

async function complete(transfer: Transfer): Promise<void> {
  const upload_id = (transfer.uploadId ??= await send(transfer))
  const { targets, ...options } = transfer.order
  for (const target_language of targets) {
    // With the key, a retry makes only the jobs that are still missing.
    const body = { ...options, upload_id, target_language, idempotency_key: `${upload_id}:${target_language}` }
    await must(api.POST('/api/jobs', { body }))
  }
}

/** `fetch` cannot tell how much it has sent. */
function send(transfer: Transfer): Promise<string> {
  return new Promise((resolve, reject) => {
    if (transfer.file.size > (account.value?.limits.upload_bytes ?? Infinity)) throw new Problem('TooLarge', '')
    const request = new XMLHttpRequest()
    request.open(
      'POST',
      `/api/courses/${transfer.courseId}/uploads?${new URLSearchParams({ name: transfer.file.name })}`,
    )
    for (const [name, value] of Object.entries(PROOF)) request.setRequestHeader(name, value)
    request.setRequestHeader('Content-Type', 'application/octet-stream')
    request.responseType = 'json'
    request.upload.onprogress = (event) => (transfer.sent = event.loaded / event.total)
    request.onloadend = () =>
      request.status === 201 ? resolve(request.response.id) : reject(problemOf(request.status, request.response))
    transfer.abort = () => request.abort()
    request.send(transfer.file)
  })
}

addEventListener('beforeunload', (event) => transfers.some((each) => !each.error) && event.preventDefault())
